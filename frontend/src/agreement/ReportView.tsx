import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import type { ItemPage, operations, Parting, RoundReport } from "../api/types";
import { counted, listed, number } from "../ui/format";
import { Problem } from "../ui/forms";
import { Pager } from "../ui/Pager";
import { Quotation } from "../ui/Quotation";
import { BORDERLINE } from "./AgreementPage";
import { Confusion, Forest, PairMap } from "./charts";
import { Figures } from "./Figures";

type AboutRound = "project" | "round" | "rules" | "was_open" | "was_blind" | "fixed_units";
export type Report = Omit<
  RoundReport,
  AboutRound | "saw_suggestions" | "model_labelled" | "methods"
>;
export type Filter = NonNullable<operations["list_items"]["parameters"]["query"]>;
type View = { title: string; filter: Filter };

const EVERY_DISAGREEMENT: View = { title: "Disagreements", filter: {} };
const LEFT_OUT = {
  punctuation: "punctuation marks",
  skipped: "skipped words",
  discarded: "words that someone discarded",
  borderline: "borderline cases",
  judged_once: "words judged by one person only",
  unseen: "words that nobody judged",
};

interface Props {
  report: Report;
  /** Tells this report's pages of items from another's. */
  reportKey: string;
  loadItems: (filter: Filter) => Promise<ItemPage>;
}

export function ReportView({ report, reportKey, loadItems }: Props) {
  const [view, setView] = useState(EVERY_DISAGREEMENT);
  const list = useRef<HTMLElement>(null);
  function show(title: string, filter: Filter) {
    setView({ title, filter });
    list.current?.scrollIntoView();
  }
  const { annotators: names, categories, options } = report;
  const sides: [string, string] =
    names.length > 2 ? ["the first of each pair", "the second"] : [names[0]!, names[1]!];
  const leftOut = Object.entries(LEFT_OUT).flatMap(([key, name]) => {
    const count = report.left_out[key as keyof typeof LEFT_OUT];
    return count ? `${name} (${number(count)})` : [];
  });
  return (
    <>
      <p>
        {listed(names)} judged {counted(report.items, "word")} in {counted(report.texts, "text")}.
        Borderline cases {BORDERLINE[options.borderline!]}. Intervals come from{" "}
        {number(options.resamples!)} resamples of whole sentences (seed {options.seed}).
        {leftOut.length > 0 && ` Left out: ${listed(leftOut)}.`}
      </p>
      {report.notes.map((note) => (
        <p key={note} className="notice waiting">
          {note}
        </p>
      ))}
      <section className="card stack" aria-label="Unit boundaries">
        <h2>Where the lexical units begin and end</h2>
        {report.boundaries.observed === 1 ? (
          <p>Everyone cut every word alike (N = {number(report.boundaries.items)}).</p>
        ) : (
          <Figures of={report.boundaries} />
        )}
      </section>
      <section className="card stack" aria-label="Word by word">
        <h2>Metaphor-related or not, word by word</h2>
        <Figures of={report} />
        <div className="charts">
          <Confusion
            table={report.confusion!}
            {...{ categories, sides }}
            onCell={(a_says, b_says) =>
              show(`${categories[a_says]}, and ${categories[b_says]}`, { a_says, b_says })
            }
          />
          {names.length > 2 && (
            <PairMap
              of={report}
              onPair={(a, b) => show(`${names[a]} against ${names[b]}`, { a, b })}
            />
          )}
        </div>
      </section>
      <details className="card">
        <summary>The same, on the units that everyone cut alike</summary>
        <Figures of={report.same_units} />
      </details>
      {report.aspects.map(({ name, level, agreement }) => (
        <details key={name} className="card">
          <summary>{name}</summary>
          <Figures of={agreement} alpha={`Krippendorff’s α (${level})`} />
          {agreement.confusion && (
            <Confusion
              table={agreement.confusion}
              categories={agreement.categories}
              sides={sides}
            />
          )}
        </details>
      ))}
      {report.breakdowns.map(({ by, groups }) => (
        <details key={by} className="card">
          <summary>Fleiss’ κ by {by.toLowerCase()}</summary>
          <Forest
            heading={by}
            rows={groups.map(({ name, agreement }) => [name, agreement.fleiss])}
          />
        </details>
      ))}
      {report.parted && (
        <Parted of={report.parted} onStep={(name, step) => show(`Parted at “${name}”`, { step })} />
      )}
      <section className="card stack" ref={list} aria-label="Words">
        <Items {...{ report, reportKey, loadItems, view }} onView={setView} />
      </section>
    </>
  );
}

function Parted({ of, onStep }: { of: Parting; onStep: (name: string, step: number) => void }) {
  const steps = Object.entries(of.by_step);
  const most = Math.max(...Object.values(of.by_step));
  if (!most) return null;
  return (
    <section className="card stack" aria-label="Where annotators parted">
      <h2>Where the annotators parted</h2>
      <small>
        The first step at which their answers differed: this is where the codebook needs work.
        {of.not_recorded > 0 &&
          ` In ${counted(of.not_recorded, "other case")} someone went straight to a label.`}
      </small>
      <div className="charts">
        <table className="bars">
          <tbody>
            {steps.map(([name, count], step) => (
              <tr key={name}>
                <th scope="row">
                  {count ? (
                    <button className="plain" onClick={() => onStep(name, step)}>
                      {name}
                    </button>
                  ) : (
                    name
                  )}
                </th>
                <td className="figure">{number(count)}</td>
                <td>
                  <div className="bar" style={{ width: `${(100 * count) / most}%` }} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
        <table>
          <caption>The lemmas with the most</caption>
          <tbody>
            {of.by_lemma.slice(0, 8).map(({ lemma, by_step }) => (
              <tr key={lemma}>
                <th scope="row">{lemma}</th>
                <td>
                  {Object.entries(by_step)
                    .map(([name, count]) => `${name} (${count})`)
                    .join(", ")}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

function Items(props: Props & { view: View; onView: (view: View) => void }) {
  const { report, view, onView } = props;
  const found = useQuery({
    queryKey: ["items", props.reportKey, view.filter],
    queryFn: () => props.loadItems(view.filter),
    placeholderData: keepPreviousData,
  });
  if (!found.data)
    return <Problem of={{ error: found.error && { detail: found.error.message } }} />;
  const { total, page_size, items } = found.data;
  return (
    <>
      <div className="heading">
        <h2>
          {view.title}: {number(total)}
        </h2>
        {view.title !== EVERY_DISAGREEMENT.title && (
          <button onClick={() => onView(EVERY_DISAGREEMENT)}>Show every disagreement</button>
        )}
      </div>
      <div className="sideways" tabIndex={0}>
        <table hidden={!total}>
          <thead>
            <tr>
              <th>Word in context</th>
              {report.annotators.map((name) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {items.map((item) => (
              <tr key={`${item.text} ${item.start}`}>
                <td>
                  <Quotation of={item} />
                  <small className="line">
                    {item.text}
                    {item.parted_at && ` · parted at “${item.parted_at}”`}
                  </small>
                </td>
                {report.annotators.map((name) => (
                  <td key={name}>
                    <span className={`label ${item.labels[name]!.split(" ")[0]}`}>
                      {item.labels[name] === "none" ? "not MRW" : item.labels[name]}
                    </span>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Pager
        page={view.filter.page ?? 0}
        size={page_size}
        total={total}
        onPage={(page) => onView({ ...view, filter: { ...view.filter, page } })}
      />
    </>
  );
}
