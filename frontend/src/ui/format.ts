const languages = new Intl.DisplayNames("en", { type: "language", fallback: "code" });

export const languageName = (code: string) =>
  code === "xx" ? "Another language" : (languages.of(code) ?? code);

export const number = (value: number) => value.toLocaleString("en");

export const counted = (count: number, one: string, many = `${one}s`) =>
  `${number(count)} ${count === 1 ? one : many}`;

export const percent = (share: number | null) =>
  share === null ? "–" : `${(100 * share).toFixed(1)}%`;

export const decimal = (value: number, places = 3) => value.toFixed(places).replace("-", "−");

export const probability = (p: number) => (p < 0.001 ? "p < 0.001" : `p = ${decimal(p)}`);

export const moment = (iso: string) =>
  new Date(iso).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

export const listed = (names: string[]) => new Intl.ListFormat("en-GB").format(names);
