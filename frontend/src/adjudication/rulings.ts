import type { Addition, Case, CaseWord, Method, UnitRecord, View } from "../api/types";
import { changed } from "../workspace/model/records";

export const LABELS = {
  none: { key: "Space", name: "Not metaphor", fields: { relation: "none" } },
  indirect: { key: "M", name: "Indirect", fields: { relation: "indirect" } },
  borderline: { key: "B", name: "Borderline", fields: { relation: "indirect", borderline: true } },
  direct: { key: "D", name: "Direct", fields: { relation: "direct" } },
  implicit: { key: "I", name: "Implicit", fields: { relation: "implicit" } },
  flag: { key: "F", name: "Flag", fields: { relation: "none", flag: "lexical" } },
  discarded: { key: "X", name: "Discard", fields: { relation: "discarded" } },
} as const;

export type LabelName = keyof typeof LABELS;

export const labelsOf = ({ rules }: Method) =>
  (Object.keys(LABELS) as LabelName[]).slice(0, rules.procedure === "mip" ? 2 : undefined);

export const keyOf = ({ document, start }: Case) => `${document} ${start}`;

const cutOf = (units: Addition[]) => JSON.stringify(units.map(({ spans }) => spans));

export function wordsOf({ tokens }: Case, spans: Addition["spans"]) {
  const pieces = spans.flatMap(([start, end]) =>
    tokens
      .filter(({ span }) => span[0] < end && start < span[1])
      .map(({ span, form }) =>
        [...form].slice(Math.max(start - span[0], 0), end - span[0]).join(""),
      ),
  );
  return pieces.join(" ");
}

function unitOf(tokens: CaseWord[]): Addition {
  const record = { lemma: tokens.map(({ lemma }) => lemma).join(" "), pos: tokens[0]!.pos };
  return { spans: tokens.map(({ span }) => span), record };
}

/** The ways to cut a case: each annotator's that leaves no word out, then two plain ones. */
export function cutsOf(it: Case): Addition[][] {
  const covers = (units: Addition[]) =>
    it.tokens.every(({ span }) =>
      units.some((unit) => unit.spans.some(([a, b]) => a < span[1] && span[0] < b)),
    );
  const theirs = it.views.map(({ units }) => units).filter(covers);
  const all = [...theirs, it.tokens.map((token) => unitOf([token])), [unitOf(it.tokens)]];
  return [...Map.groupBy(all, cutOf).values()].map(([first]) => first!);
}

/** The unit that everyone has, if they all cut the case as one. */
export function sharedUnit(it: Case): Addition | undefined {
  const judged = it.views.filter(({ units }) => units.length);
  const isShared = judged.every(
    ({ units }) => units.length === 1 && cutOf(units) === cutOf(judged[0]!.units),
  );
  return isShared ? judged[0]?.units[0] : undefined;
}

/** An annotator's units as a decision. Punctuation that they left alone is not metaphor. */
export function taken(it: Case, { units }: View): Addition[] {
  const isLeft = ({ span, pos }: CaseWord) =>
    ["PUNCT", "SYM"].includes(pos) &&
    !units.some((unit) => unit.spans.some(([start]) => start === span[0]));
  const marks = it.tokens.filter(isLeft).map((token) => unitOf([token]));
  return [
    ...units,
    ...marks.map((unit) => ({ ...unit, record: { ...unit.record, relation: "none" as const } })),
  ];
}

/** A label of the adjudicator's own. It keeps the meanings and domains of someone who said so too. */
export function relabelled(it: Case, unit: Addition, label: LabelName, method: Method): Addition {
  const { fields } = LABELS[label];
  const like = it.views
    .flatMap(({ units }) => units)
    .find((other) => cutOf([other]) === cutOf([unit]) && other.record.relation === fields.relation);
  const { lemma, pos, contextual, basic, source_domain, target_domain, antecedent } = (like ?? unit)
    .record;
  const kept = like ? { contextual, basic, source_domain, target_domain, antecedent } : {};
  return { spans: unit.spans, record: changed({ lemma, pos, ...kept }, fields, method) };
}

/** What carries over from one use of a lemma to another. */
export function carriedOver(record: UnitRecord, to: Addition, method: Method): Addition {
  const { lemma, pos } = to.record;
  const ofThisUse = { antecedent: null, comment: "", answers: {}, layers: {}, suggested: null };
  return {
    spans: to.spans,
    record: changed(record, { ...ofThisUse, lemma, pos, manner: "bulk" }, method),
  };
}
