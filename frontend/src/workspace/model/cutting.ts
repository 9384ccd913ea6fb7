/** Joins and splits lexical units. A unit that is cut anew is a new unit, and starts unseen. */

import type { Addition, Span } from "../../api/types";
import type { Desk } from "./desk";
import { changed, labelOf } from "./records";
import { startOf, type Unit } from "./units";

const MOST_SPANS = 50;

export function startJoining(desk: Desk) {
  if (isFixed(desk)) return;
  if (desk.anchor !== null) return join(desk, desk.selection);
  const next = desk.units.find(startOf(desk.unit), 1, () => true);
  desk.ask({ kind: "pick", purpose: "join", at: startOf(next ?? desk.unit) });
}

export function join(desk: Desk, units: Unit[]) {
  const distinct = [...new Map(units.map((unit) => [startOf(unit), unit])).values()];
  const spans: Span[] = [];
  for (const span of distinct.flatMap((unit) => unit.spans).sort((a, b) => a[0] - b[0])) {
    const last = spans.at(-1);
    // Parts of one word close up again, with the hyphen between them.
    const closesUp =
      last &&
      desk.text.tokenAt(last[0]) === desk.text.tokenAt(span[0]) &&
      !/[\p{L}\p{N}]/u.test(desk.text.slice(last[1], span[0]));
    if (closesUp) last[1] = span[1];
    else spans.push([...span]);
  }
  if (distinct.length < 2) desk.notice = "Choose another word to join this one to.";
  else if (spans.length > MOST_SPANS) desk.notice = `A unit has at most ${MOST_SPANS} words.`;
  else recut(desk, [desk.units.fresh(spans)], distinct);
}

export function startSplitting(desk: Desk) {
  const { unit } = desk;
  if (isFixed(desk)) return;
  if (unit.spans.length === 1) return desk.ask({ kind: "split" });
  const words = unit.spans.map((span) => desk.units.fresh([span]));
  recut(desk, words, [unit]);
}

/** `written` is the word with a space at each cut. A hyphen at a cut may be left out. */
export function split(desk: Desk, written: string) {
  const { unit } = desk;
  const [first, end] = unit.spans[0]!;
  const parts: Span[] = [];
  let at = first;
  for (const part of written.trim().split(/\s+/)) {
    const length = [...part].length;
    const isHere = () => desk.text.slice(at, at + length) === part;
    if (parts.length && !isHere() && !/[\p{L}\p{N}]/u.test(desk.text.slice(at, at + 1))) at += 1;
    if (!isHere()) break;
    parts.push([at, (at += length)]);
  }
  if (at !== end || parts.length < 2) {
    desk.notice = "Put a space where the word is to be cut, and leave its letters as they are.";
  } else {
    const units = parts.map((span) => desk.units.fresh([span]));
    recut(desk, units, [unit]);
  }
}

export function completeRecut(desk: Desk, units: Addition[], old: Unit[]) {
  desk.ask();
  if (!desk.store(units, old)) return;
  desk.moveTo(startOf(units[0]!));
  const judged = old.filter(({ record }) => record.relation);
  const were = judged.map((unit) => `“${desk.text.words(unit.spans)}” was ${labelOf(unit.record)}`);
  if (were.length) desk.notice = `${were.join("; ")}. Judge again, or press Z to undo.`;
}

function recut(desk: Desk, units: Addition[], old: Unit[]) {
  const comment = old.flatMap(({ record }) => record.comment ?? []).join("\n");
  units[0]!.record = changed(units[0]!.record, { comment: comment.slice(0, 10_000) }, desk.method);
  const hasMuch = ({ record }: Unit) =>
    (record.relation && record.relation !== "none") || record.flag || record.contextual;
  if (old.some(hasMuch)) desk.ask({ kind: "recut", units, lost: old });
  else completeRecut(desk, units, old);
}

function isFixed(desk: Desk): boolean {
  if (desk.workspace.fixed_units) desk.notice = "In this round the units are fixed for everyone.";
  return desk.workspace.fixed_units;
}
