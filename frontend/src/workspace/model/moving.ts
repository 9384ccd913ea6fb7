/** Moves the cursor. */

import type { Desk } from "./desk";
import { startOf, type Unit } from "./units";

export type Step = 1 | -1;

export function moveBy(desk: Desk, step: Step, test = desk.units.isStop): boolean {
  const found = desk.units.find(startOf(desk.unit), step, test);
  if (found) desk.moveTo(startOf(found));
  return !!found;
}

export function extendBy(desk: Desk, step: Step) {
  const anchor = desk.anchor ?? startOf(desk.unit);
  moveBy(desk, step, (unit) => desk.units.hasWord(unit));
  desk.anchor = anchor === desk.cursor ? null : anchor;
}

export function moveBySentence(desk: Desk, step: Step) {
  const { text, units } = desk;
  const sentenceOf = (unit: Unit) => text.sentenceOf(text.tokenAt(startOf(unit)));
  const here = sentenceOf(desk.unit);
  if (moveBy(desk, step, (unit) => units.isStop(unit) && sentenceOf(unit) !== here)) {
    const { first } = text.sentence(sentenceOf(desk.unit));
    desk.moveTo(startOf(units.find(text.span(first)[0] - 1, 1, units.isStop)!));
  }
}

/** To the next unit that passes the test, going round the end of the text. */
export function jump(desk: Desk, test: (unit: Unit) => boolean, otherwise: string, step: Step = 1) {
  if (moveBy(desk, step, test)) return;
  const found = desk.units.find(step > 0 ? -1 : Infinity, step, test);
  if (found) desk.moveTo(startOf(found));
  else desk.notice = otherwise;
}

export function search(desk: Desk, words: string, step: Step) {
  desk.searched = words;
  const wanted = words.trim().toLowerCase();
  const length = [...wanted].length;
  const matches = (unit: Unit) =>
    unit.record.lemma === wanted ||
    unit.spans.some(([start]) => desk.text.slice(start, start + length).toLowerCase() === wanted);
  if (wanted) jump(desk, matches, `“${words.trim()}” is not in this text.`, step);
}

/** After a judgement: to an unseen word close by, or else simply on. */
export function advance(desk: Desk) {
  const { text, units } = desk;
  const from = startOf(desk.unit);
  const number = text.sentenceOf(text.tokenAt(from));
  const next =
    units.find(from, 1, units.isUnseen, text.sentence(number).end) ??
    // Correcting a sentence's last word must not leave the next sentence to be confirmed unread.
    units.within(text.sentence(number)).find((unit) => desk.hintFor(unit)) ??
    units.find(from, 1, units.isUnseen, text.sentence(number + 1).end) ??
    units.find(from, 1, units.isStop) ??
    units.find(-1, 1, units.isUnseen);
  desk.moveTo(next ? startOf(next) : from);
}

/** Ends the first prompt, or all of them. */
export function closePrompt(desk: Desk, all = false) {
  desk.prompts = all ? [] : desk.prompts.slice(1);
  if (!desk.prompts.length && desk.advanceAfter) {
    desk.advanceAfter = false;
    advance(desk);
  }
}
