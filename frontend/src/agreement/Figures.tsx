import type { Agreement, Figure } from "../api/types";
import { decimal, number, percent, probability } from "../ui/format";
import { Forest } from "./charts";

const MOST_PAIRS = 10;

/** The coefficients of one rating matrix, with the figures that keep κ from misleading. */
export function Figures({ of, alpha = "Krippendorff’s α" }: { of: Agreement; alpha?: string }) {
  const pairs = of.cohen.map((pair): [string, Figure] => [
    `Cohen’s κ: ${pair.a} and ${pair.b}`,
    pair,
  ]);
  const pooled: [string, Figure][] = [
    ["Fleiss’ κ", of.fleiss],
    [alpha, of.alpha],
    ["Gwet’s AC1", of.ac1],
  ];
  const isLong = pairs.length > MOST_PAIRS;
  const { cochran_q: q, unanimous } = of;
  const companions = [
    ["Raw agreement", percent(of.observed)],
    of.observed_on_mrws !== null && [
      `Agreement on “${of.categories[1]}” alone`,
      percent(of.observed_on_mrws),
    ],
    unanimous && [
      "Unanimous",
      `${percent(unanimous.share)} (${percent(unanimous.mrw)} ${of.categories[1]}, ${percent(unanimous.not_mrw)} not)`,
    ],
    ...of.rates.map(({ annotator, rate, n }) => [
      `Marked by ${annotator}`,
      `${percent(rate)} of ${number(n)}`,
    ]),
    q && [
      "Cochran’s Q (does someone mark more?)",
      q.value === null
        ? `Undefined. ${q.reason}`
        : `${decimal(q.value, 2)}, df = ${q.df}, ${probability(q.p!)}, N = ${number(q.n)}`,
    ],
  ].filter((row) => !!row);
  return (
    <>
      <Forest heading="Coefficient" rows={isLong ? pooled : [...pairs, ...pooled]} />
      {isLong && (
        <details>
          <summary>Each pair</summary>
          <Forest heading="Pair" rows={pairs} />
        </details>
      )}
      <dl className="facts">
        {companions.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
