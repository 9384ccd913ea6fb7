import type { Desk } from "./model/desk";
import { isFlag } from "./model/records";
import { startOf, type Unit } from "./model/units";

export const SIGNS = {
  indirect: "m",
  direct: "d",
  implicit: "i",
  flag: "f",
  discarded: "",
  none: "",
};

/** How a piece of a unit is drawn. A line and a small letter say what the colour says. */
export function lookOf(desk: Desk, unit: Unit, start: number) {
  const { record, spans } = unit;
  const { relation } = record;
  const hint = desk.hintFor(unit);
  const suggested = hint && hint.label !== "none" ? hint.label : undefined;
  const tokenSpan = desk.text.span(desk.text.tokenAt(start));
  const classes = [
    relation && `judged ${relation}`,
    isFlag(record) && "flag",
    record.borderline && "borderline",
    suggested ? "suggested" : hint?.isPossible && "possible",
    spans.length > 1 && "joined",
    start > tokenSpan[0] && "part",
    !desk.units.isStop(unit) && desk.units.hasWord(unit) && "outside",
  ];
  const signs = [
    relation && SIGNS[relation],
    isFlag(record) && SIGNS.flag,
    record.personification && "p",
    record.borderline && "?",
    record.comment && "*",
    suggested && SIGNS[suggested],
  ];
  const sign = start === startOf(unit) ? signs.filter(Boolean).join("") : "";
  return { classes: classes.filter(Boolean), sign: sign || undefined };
}
