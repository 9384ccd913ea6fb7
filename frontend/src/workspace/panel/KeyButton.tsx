import { memo, type ReactNode } from "react";
import type { Desk } from "../model/desk";
import { actionFor } from "../model/keys";

const SHOWN: Record<string, string> = { Left: "←", Right: "→", Up: "↑", Down: "↓", Escape: "Esc" };

export function Key({ name }: { name: string }) {
  return <kbd>{name.replace(/\w+$/, (last) => SHOWN[last] ?? last)}</kbd>;
}

interface Props {
  desk: Desk;
  press: string;
  className?: string;
  children: ReactNode;
}

/** Does what its key does. It leaves the focus alone, so that the next key still works. */
export const KeyButton = memo(function KeyButton({ desk, press, className = "", children }: Props) {
  return (
    <button
      type="button"
      className={`key-button ${className}`}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => desk.act(() => actionFor(desk, press)?.(desk))}
    >
      <Key name={press} />
      <span>{children}</span>
    </button>
  );
});
