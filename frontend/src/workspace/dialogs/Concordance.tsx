import { useSyncExternalStore } from "react";
import { Link } from "react-router";
import { useVisit } from "../../accounts/session";
import { api } from "../../api/client";
import type { Line } from "../../api/types";
import { useProject } from "../../projects/project";
import { counted } from "../../ui/format";
import { Problem } from "../../ui/forms";
import { Loading } from "../../ui/Page";
import { Quotation } from "../../ui/Quotation";
import type { Desk } from "../model/desk";
import { labelOf } from "../model/records";

/** The server is asked only once it has the latest answers. */
export function useWhenSaved() {
  const { outbox } = useVisit();
  const isReady = () => !outbox.letters.length || !!outbox.obstacle;
  return { enabled: useSyncExternalStore(outbox.subscribe, isReady), gcTime: 0 };
}

export function Concordance({ desk }: { desk: Desk }) {
  const { lemma } = desk.unit.record;
  const params = { path: { assignment_id: desk.workspace.id }, query: { lemma } };
  const found = api.useQuery(
    "get",
    "/api/assignments/{assignment_id}/concordance",
    { params },
    useWhenSaved(),
  );
  if (!found.data) return found.error ? <Problem of={found} /> : <Loading />;
  const { total, lines } = found.data;
  return (
    <>
      <p>
        {counted(total, "use")} of “<bdi>{lemma}</bdi>” in your texts, with your own decisions
        {total > lines.length && `. These are the first ${lines.length}`}.
      </p>
      <Lines desk={desk} lines={lines} />
    </>
  );
}

export function Consistency({ desk }: { desk: Desk }) {
  const params = { path: { assignment_id: desk.workspace.id } };
  const found = api.useQuery(
    "get",
    "/api/assignments/{assignment_id}/consistency",
    { params },
    useWhenSaved(),
  );
  if (!found.data) return found.error ? <Problem of={found} /> : <Loading />;
  if (!found.data.length) {
    return <p>Wherever you picked the same contextual sense, you also judged alike.</p>;
  }
  return found.data.map(({ lemma, gloss, lines }) => (
    <section key={lemma + gloss}>
      <h3>
        {lemma}: {gloss}
      </h3>
      <Lines desk={desk} lines={lines} />
    </section>
  ));
}

function Lines({ desk, lines }: { desk: Desk; lines: Line[] }) {
  const { home } = useProject();
  const goTo = (start: number) =>
    desk.act(() => {
      desk.ask();
      desk.moveTo(start);
    });
  return (
    <table>
      <tbody>
        {lines.map((line) => (
          <tr key={`${line.assignment} ${line.start}`}>
            <td>
              <Quotation of={line} />
            </td>
            <td>
              <span className={`label ${line.record?.relation ?? ""}`}>
                {line.record ? labelOf(line.record) : "unseen"}
              </span>
              {line.record?.contextual && (
                <small className="line">Here: {line.record.contextual.gloss}</small>
              )}
              {line.record?.basic && (
                <small className="line">Basic: {line.record.basic.gloss}</small>
              )}
            </td>
            <td className="actions">
              {line.assignment === desk.workspace.id ? (
                <button className="plain" onClick={() => goTo(line.start)}>
                  Go there
                </button>
              ) : (
                <Link to={`${home}/annotate/${line.assignment}?at=${line.start}`}>{line.text}</Link>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
