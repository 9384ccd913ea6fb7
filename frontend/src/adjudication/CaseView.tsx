import type { Case, Method, View } from "../api/types";
import { moment } from "../ui/format";
import { Quotation } from "../ui/Quotation";
import { labelOf, pathOf } from "../workspace/model/records";
import { Key } from "../workspace/panel/KeyButton";
import { RecordView } from "../workspace/panel/RecordView";
import { wordsOf } from "./rulings";

interface Props {
  it: Case;
  method: Method;
}

export function CaseView({ it, method, onTake }: Props & { onTake?: (view: View) => void }) {
  const { settlement } = it;
  return (
    <section className="stack" aria-label="The case">
      <p className="card context">
        <Quotation of={it} />
        <small className="line">{it.text}</small>
      </p>
      <div className="views">
        {it.views.map((view, n) => (
          <div key={view.annotator} className="card">
            {onTake ? (
              <button
                className="key-button"
                onMouseDown={(event) => event.preventDefault()}
                onClick={() => onTake(view)}
              >
                {n < 9 && <Key name={String(n + 1)} />} <b>{view.annotator}</b>
              </button>
            ) : (
              <b>{view.annotator}</b>
            )}
            <Units it={it} method={method} view={view} />
          </div>
        ))}
      </div>
      {settlement && (
        <div className="notice">
          <b>Settled by {settlement.annotator}</b>
          {settlement.reason && `: ${settlement.reason}`}
          <Units it={it} method={method} view={settlement} />
        </div>
      )}
      {it.remarks.map(({ author, text, at }, n) => (
        <p key={n} dir="auto">
          {text}{" "}
          <small>
            {author}, {moment(at)}
          </small>
        </p>
      ))}
    </section>
  );
}

function Units({ it, method, view }: Props & { view: View }) {
  if (!view.units.length) return <small className="line">No label here.</small>;
  const earlier = (spans: [number, number][]) => {
    const back = it.start - spans[0]![0];
    const before = [...it.before];
    const length = spans.at(-1)![1] - spans[0]![0];
    return back > 0 && back < before.length
      ? before.slice(-back).slice(0, length).join("")
      : "a word further off";
  };
  return view.units.map(({ spans, record }) => (
    <div key={spans[0]![0]} className="unit">
      <bdi className="quotation">{wordsOf(it, spans)}</bdi>{" "}
      <span className={`label ${record.relation}`}>{labelOf(record)}</span>
      <RecordView record={record} method={method} words={earlier} />
      <small className="line">
        {pathOf(record, method)
          .taken.map(({ step, answer }) => `${step.name}: ${answer}`)
          .join(" · ")}
      </small>
    </div>
  ));
}
