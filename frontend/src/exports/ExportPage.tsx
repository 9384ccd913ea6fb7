import { api } from "../api/client";
import type { ExportRequest, ExportView } from "../api/types";
import { useIsShared, useProject, useRounds } from "../projects/project";
import { WORKER_AWAY } from "../texts/Background";
import { counted, moment } from "../ui/format";
import { Check, Form, Select } from "../ui/forms";
import { Heading, Meter } from "../ui/Page";

const SAMPLINGS = {
  all: "Every judged word",
  content: "Nouns, verbs, adjectives and adverbs",
  verbs: "Verbs only",
  balanced: "As many literal as metaphorical",
};

const isUnfinished = ({ state }: ExportView) => state !== "done" && state !== "failed";

export function ExportPage() {
  const { at } = useProject();
  const rounds = useRounds();
  const route = "/api/projects/{project_id}/exports";
  const start = api.useMutation("post", route);
  const exports = api.useSuspenseQuery("get", route, at, {
    refetchInterval: ({ state }) => (state.data?.some(isUnfinished) ? 300 : false),
  }).data;
  const annotators = [...new Set(rounds.flatMap((round) => round.annotators))];
  return (
    <div className="narrow stack">
      <Heading title="Export" />
      <p>
        A corpus in the format of the Unified Benchmark for Metaphor Identification (UBMI), with a
        row for each judged word, ready for training. Unseen words, and suggestions that nobody
        accepted, are never in it.
      </p>
      <section className="card">
        <Form
          request={start}
          action="Export as UBMI"
          onSubmit={({ text, has }) => {
            const whose = text("whose");
            const body: ExportRequest = {
              round: text("round") || null,
              annotator: whose.startsWith("only ") ? whose.slice("only ".length) : null,
              majority: whose === "majority",
              sampling: text("sampling") as ExportRequest["sampling"],
              jsonl: has("jsonl"),
            };
            start.mutate({ ...at, body });
          }}
        >
          {useIsShared() && (
            <>
              <Select
                label="Round"
                name="round"
                options={[
                  ["", "Each text’s latest"],
                  ...rounds.map(({ name }) => [name, name] as const),
                ]}
              />
              <Select
                label="Whose labels"
                name="whose"
                options={[
                  ["", "Those agreed on; leave open disagreements out"],
                  ["majority", "Those agreed on, and the majority’s elsewhere"],
                  ...annotators.map((name) => [`only ${name}`, `Only those of ${name}`] as const),
                ]}
              />
            </>
          )}
          <Select label="Words" name="sampling" options={Object.entries(SAMPLINGS)} />
          <Check name="jsonl" label="Write JSON Lines files in place of Parquet" />
        </Form>
      </section>
      {exports.map((item) => (
        <ExportCard key={item.id} item={item} />
      ))}
    </div>
  );
}

function ExportCard({ item }: { item: ExportView }) {
  const { path, at } = useProject();
  const cancel = api.useMutation("delete", "/api/projects/{project_id}/exports/{export_id}");
  const background = api.useQuery("get", "/api/projects/{project_id}/background", at, {
    enabled: isUnfinished(item),
    refetchInterval: 2000,
  }).data;
  const { exported } = item;
  return (
    <section className="card stack">
      <div className="row">
        <span className="grow">
          {moment(item.created_at)}
          {exported && `: ${counted(exported.rows, "row")}`}
        </span>
        {isUnfinished(item) && <Meter done={item.done} total={item.total} label="Progress" />}
        {exported ? (
          <a
            className="button primary"
            href={`/api/projects/${path.project_id}/exports/${item.id}/file`}
            download
          >
            Download
          </a>
        ) : (
          <button
            onClick={() => cancel.mutate({ params: { path: { ...path, export_id: item.id } } })}
          >
            {isUnfinished(item) ? "Cancel" : "Dismiss"}
          </button>
        )}
      </div>
      {isUnfinished(item) && background?.worker_is_alive === false && (
        <p className="notice waiting">{WORKER_AWAY}</p>
      )}
      {item.state === "failed" && <p className="notice problem">{item.note}</p>}
      {exported && (
        <>
          {exported.notes.map((note) => (
            <small key={note}>{note}</small>
          ))}
          <small>
            Unzip it, and load it with{" "}
            <code>
              datasets.load_dataset("{exported.name}", "{exported.subsets[1] ?? exported.subsets[0]}
              ")
            </code>
          </small>
        </>
      )}
    </section>
  );
}
