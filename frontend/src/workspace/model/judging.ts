/** Records judgements. Guided answers and single keys both end in `judge`. */

import type { Meaning, Option, Sense, Step, UnitRecord } from "../../api/types";
import type { Desk, MeaningField, Prompt } from "./desk";
import { ranked } from "./drafts";
import { fieldsFor } from "./hints";
import { advance, closePrompt, moveBy } from "./moving";
import * as records from "./records";
import { startOf, type Unit } from "./units";

// "X" is a word whose class is unknown, as in a language without a tagger.
const CONTENT_WORDS = ["NOUN", "PROPN", "VERB", "ADJ", "ADV", "X"];

type Fields = Partial<UnitRecord>;

export function label(desk: Desk, fields: Fields, askDetails = false) {
  const { relation, ...marks } = fields;
  const isOffered =
    (!relation || desk.method.relations.includes(relation)) &&
    Object.keys(marks).every((field) => desk.method.needs[field]?.length !== 0);
  if (!isOffered) desk.notice = "MIP asks only whether a word is metaphorical or not.";
  else if (desk.anchor !== null) labelStretch(desk, fields);
  else if (judge(desk, changed(desk, desk.unit, fields))) conclude(desk, askDetails);
}

/** On an MRW this switches the mark on or off. Any other word becomes an indirect MRW with it. */
export function mark(desk: Desk, field: "borderline" | "personification") {
  const { record } = desk.unit;
  if (desk.anchor === null && records.isMrw(record) && desk.method.needs[field]?.length) {
    edit(desk, { [field]: !record[field] });
  } else label(desk, { relation: "indirect", [field]: true });
}

export function flag(desk: Desk) {
  const { spans, record } = desk.unit;
  const isPart = desk.text.span(desk.text.tokenAt(spans[0]![0])).join() !== spans[0]!.join();
  const kind = desk.anchor !== null || spans.length > 1 ? "phrasal" : "lexical";
  const relation = records.isMrw(record) && desk.anchor === null ? record.relation : "none";
  label(desk, { relation, flag: isPart ? "morphological" : kind });
}

export function cycleFlag(desk: Desk) {
  if (!records.isFlag(desk.unit.record)) return flag(desk);
  const kinds = ["lexical", "morphological", "phrasal", "none"] as const;
  edit(desk, { flag: kinds[kinds.indexOf(desk.unit.record.flag!) + 1] });
}

export function acceptSuggestion(desk: Desk) {
  const hint = desk.hintFor(desk.unit);
  if (hint) label(desk, fieldsFor(hint.label));
  else if (desk.unit.record.relation) advance(desk);
  else desk.notice = "There is no suggestion for this word. Space says that it is not a metaphor.";
}

/** Judges the sentence's unseen words as they look on screen, and records that it was in bulk. */
export function confirmSentence(desk: Desk) {
  const { text, units } = desk;
  const sentence = text.sentence(text.sentenceOf(text.tokenAt(desk.cursor)));
  const inSentence = units.within(sentence);
  const isAllInView = [sentence.first, sentence.end - 1].every(desk.isOnScreen);
  const confirmed = inSentence
    .filter((unit) => units.isUnseen(unit) && !Object.keys(unit.record.answers ?? {}).length)
    .filter((unit) => isAllInView || text.tokensOf(unit.spans).every(desk.isOnScreen))
    .map((unit) => inBulk(desk, unit, fieldsFor(desk.hintFor(unit)?.label ?? "none")))
    .filter(({ record }) => !records.missingMeaning(record, desk.method));
  if (!desk.store(confirmed)) return;
  const left = units.within(sentence).find(units.isUnseen);
  desk.moveTo(startOf(left ?? inSentence.at(-1) ?? desk.unit));
  if (left) desk.notice = "This word was off screen, half answered, or needs its meanings.";
  else advance(desk);
}

export function answer(desk: Desk, step: Step, given: records.Answer, option?: Option) {
  const record = records.answered(desk.unit.record, step, given, option?.sets ?? {}, desk.method);
  if (step.meaning === "basic" && given === "yes") record.basic ??= rememberedBasic(desk, record);
  if (judge(desk, record) && !records.currentStep(record, desk.method)) conclude(desk, true);
}

/** The meaning that a number key would record now. */
export function meaningWanted(desk: Desk): MeaningField | undefined {
  const { record } = desk.unit;
  const step = records.currentStep(record, desk.method);
  if (desk.mode === "guided" && step) return step.meaning ?? undefined;
  return record.contextual ? "basic" : "contextual";
}

export function sensesOffered(desk: Desk): Sense[] {
  const senses = desk.entries.get(desk.unit.record)?.senses ?? [];
  const basic = senses.filter((sense) => sense.can_be_basic);
  const wanted = meaningWanted(desk) ?? "contextual";
  const offered = wanted === "basic" && basic.length ? basic : senses;
  return ranked(offered, desk.drafts.of(desk.unit)?.[wanted]);
}

/** The model's first choices. A basic meaning that the lexicon has takes the place of its own. */
export function draftedMeanings(desk: Desk): Partial<Record<MeaningField, Meaning>> {
  const { unit } = desk;
  const [draft, entry] = [desk.drafts.of(unit), desk.entries.get(unit.record)];
  const first = (field: MeaningField) => {
    const found = entry?.senses.find(({ sense }) => sense === draft?.[field][0]);
    return found && meaningOf(found);
  };
  const contextual = first("contextual");
  return contextual
    ? { contextual, basic: rememberedBasic(desk, unit.record) ?? first("basic") }
    : {};
}

/** Only the meanings. Whether they are distinct and similar is still for the annotator to say. */
export function takeDraft(desk: Desk) {
  const { contextual, basic } = draftedMeanings(desk);
  if (!contextual) desk.notice = "No meanings are suggested for this word.";
  else if (!desk.unit.record.contextual) recordMeaning(desk, "contextual", contextual);
  if (basic && !desk.unit.record.basic) edit(desk, { basic });
}

const meaningOf = ({ dictionary, edition, sense, gloss }: Sense): Meaning => ({
  dictionary,
  edition,
  sense,
  gloss,
});

export function turnSensePage(desk: Desk) {
  const isLast = (desk.sensePage + 1) * desk.sensesAPage >= sensesOffered(desk).length;
  desk.sensePage = isLast ? 0 : desk.sensePage + 1;
}

export function pickSense(desk: Desk, number: number) {
  const picked = sensesOffered(desk)[desk.sensePage * desk.sensesAPage + number - 1];
  const field = meaningWanted(desk);
  if (!picked || !field || number > desk.sensesAPage) return;
  recordMeaning(desk, field, meaningOf(picked));
}

export function takeRemembered(desk: Desk) {
  const remembered = desk.entries.get(desk.unit.record)?.remembered;
  if (remembered) recordMeaning(desk, "basic", remembered.meaning);
}

export function recordMeaning(desk: Desk, field: MeaningField, meaning: Meaning) {
  const { record } = desk.unit;
  const step = records.currentStep(record, desk.method);
  desk.sensePage = 0;
  if (step?.meaning !== field) return edit(desk, { [field]: meaning });
  judge(desk, records.answered(record, step, "yes", { [field]: meaning }, desk.method));
}

export function edit(desk: Desk, fields: Fields) {
  const record = records.changed(desk.unit.record, fields, desk.method);
  if (records.missingMeaning(record, desk.method) || !desk.units.covers(record)) {
    if (record.relation) desk.notice = "By this project’s rules, the word is now unseen again.";
    desk.storeRecord(records.changed(record, { relation: null }, desk.method));
  } else desk.storeRecord(record);
}

export function stepBack(desk: Desk) {
  const record = records.steppedBack(desk.unit.record, desk.method);
  if (record) desk.storeRecord(record);
  else moveBy(desk, -1);
}

/** Back to unseen. The unit keeps its cut and its comment. */
export function clear(desk: Desk) {
  const stored = desk.selection.filter((unit) => unit.version);
  desk.store(
    stored.map(({ spans, record: { lemma, pos, comment } }) => ({
      spans,
      record: records.changed({ lemma, pos }, { comment }, desk.method),
    })),
  );
}

export function askDetails(desk: Desk) {
  const { record } = desk.unit;
  desk.ask(...detailPrompts(desk, record, true));
  if (record.relation && record.relation !== "indirect" && record.relation !== "discarded") {
    desk.prompts.push({ kind: "reason" });
  }
  if (!desk.prompt) desk.notice = "Judge the word first. Domains are for metaphor-related words.";
}

export function setAntecedent(desk: Desk, at: number) {
  const antecedent = desk.units.at(at);
  if (startOf(antecedent) === startOf(desk.unit)) {
    desk.notice = "Choose the word that this one stands for.";
    return;
  }
  edit(desk, { antecedent: antecedent.spans });
  closePrompt(desk);
}

function changed(desk: Desk, unit: Unit, fields: Fields): UnitRecord {
  // A label replaces the whole of the last one. A flag stays only on an MRW.
  const isSame = fields.relation === unit.record.relation;
  const cleared = fields.relation === "none" ? { flag: "none" as const } : {};
  const marks = isSame && !fields.flag ? { borderline: false, personification: false } : {};
  const record = records.changed(unit.record, { ...cleared, ...marks, ...fields }, desk.method);
  if (record.relation !== "indirect" || record.basic) return record;
  return records.changed(record, { basic: rememberedBasic(desk, record) }, desk.method);
}

/** A colleague's decision is shown where it may be, but is never taken over unasked. */
function rememberedBasic(desk: Desk, record: UnitRecord): Meaning | undefined {
  const remembered = desk.entries.get(record)?.remembered;
  return remembered?.source === "colleague" ? undefined : remembered?.meaning;
}

function withProvenance(desk: Desk, unit: Unit, record: UnitRecord, manner: "single" | "bulk") {
  const suggested = desk.hintFor(unit)?.label ?? record.suggested;
  return { spans: unit.spans, record: records.changed(record, { manner, suggested }, desk.method) };
}

function inBulk(desk: Desk, unit: Unit, fields: Fields) {
  return withProvenance(desk, unit, changed(desk, unit, fields), "bulk");
}

function judge(desk: Desk, record: UnitRecord): boolean {
  const { unit } = desk;
  const missing = records.missingMeaning(record, desk.method);
  if (!desk.units.covers(record)) {
    desk.notice = "This project leaves this word out. If its lemma or class is wrong, press E.";
  } else if (missing) {
    desk.notice = `This project requires both meanings. Record the ${missing} one first.`;
    const answers = { ...unit.record.answers };
    delete answers[missing];
    desk.storeRecord(records.changed(unit.record, { answers, relation: null }, desk.method));
  } else if (!desk.units.hasWord(unit) && record.relation === "none" && !records.isFlag(record)) {
    return desk.store([], [unit]); // punctuation is a unit only while it is an MRW or a flag
  } else return desk.store([withProvenance(desk, unit, record, "single")]);
  return false;
}

function labelStretch(desk: Desk, fields: Fields) {
  const { units, selection } = desk;
  const wanted = selection.filter(
    (unit) =>
      units.isStop(unit) &&
      units.covers(unit.record) &&
      (fields.relation !== "direct" || CONTENT_WORDS.includes(unit.record.pos)),
  );
  const labelled = wanted.map((unit) => inBulk(desk, unit, fields));
  if (labelled.some(({ record }) => records.missingMeaning(record, desk.method))) {
    desk.notice = "This project requires both meanings, so judge these words one by one.";
  } else if (desk.store(labelled)) {
    const left = desk.selection.find(units.isUnseen);
    desk.moveTo(startOf(left ?? selection.at(-1) ?? desk.unit));
    if (!left) advance(desk);
  }
}

function detailPrompts(desk: Desk, record: UnitRecord, withDomains: boolean): Prompt[] {
  const domains = (["source_domain", "target_domain"] as const)
    .filter(() => withDomains && records.isMrw(record))
    .map((field) => ({ kind: "domain" as const, field }));
  const layers = record.relation ? desk.method.layers : [];
  return [...domains, ...layers.map(({ key }) => ({ kind: "layer" as const, key }))];
}

/** After a label: asks for what else an MRW needs, and goes on. */
function conclude(desk: Desk, askDetails: boolean) {
  const { record } = desk.unit;
  const prompts: Prompt[] = [];
  if (record.relation === "implicit") {
    const earlier = desk.units.find(startOf(desk.unit), -1, (unit) => records.isMrw(unit.record));
    const at = record.antecedent?.[0]?.[0] ?? startOf(earlier ?? desk.unit);
    prompts.push({ kind: "pick", purpose: "antecedent", at });
  }
  if (records.isMrw(record) && (askDetails || desk.mode === "guided")) {
    const withDomains = desk.mode === "expert" || desk.method.rules.ask_domains;
    prompts.push(...detailPrompts(desk, record, withDomains));
  }
  desk.ask(...prompts);
  if (prompts.length) desk.advanceAfter = true;
  else advance(desk);
}
