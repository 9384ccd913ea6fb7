import type { Line } from "../api/types";

export function Quotation({ of }: { of: Pick<Line, "before" | "words" | "after"> }) {
  return (
    <span className="quotation" dir="auto">
      {of.before}
      <mark>{of.words}</mark>
      {of.after}
    </span>
  );
}
