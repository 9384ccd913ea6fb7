/** Choices that belong to this browser. Where its storage is switched off, defaults apply. */

export function preference(name: string): string | null {
  try {
    return localStorage.getItem(`mipvu.${name}`);
  } catch {
    return null;
  }
}

export function setPreference(name: string, value: string) {
  try {
    localStorage.setItem(`mipvu.${name}`, value);
  } catch {
    // It then holds until the page is closed.
  }
}

export function applyTheme(theme = preference("theme") ?? "system") {
  document.documentElement.dataset.theme = theme;
}
