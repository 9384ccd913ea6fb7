import { useEffect, useState } from "react";
import { api, filesBody, queries } from "../api/client";
import { Form, Input, Problem } from "../ui/forms";
import { isAtWork } from "../ui/jobs";
import { Meter } from "../ui/Page";

/** Those under way, and those that failed. One that is done is among the projects. */
export function Restorations() {
  const all = api.useSuspenseQuery("get", "/api/archives", undefined, {
    refetchInterval: ({ state }) => (state.data?.some(isAtWork) ? 400 : false),
  }).data;
  const cancel = api.useMutation("delete", "/api/archives/{restoration_id}");
  const unsettled = all.filter(({ state }) => state !== "done");
  const done = all.length - unsettled.length;
  useEffect(() => {
    if (done) void queries.invalidateQueries({ queryKey: ["get", "/api/projects"] });
  }, [done]);
  return unsettled.map((job) => (
    <section key={job.id} className="card stack">
      <div className="row">
        <span className="grow">Restoring “{job.name}”</span>
        {isAtWork(job) && <Meter done={job.done} total={job.total} label="Progress" />}
        <button onClick={() => cancel.mutate({ params: { path: { restoration_id: job.id } } })}>
          {isAtWork(job) ? "Cancel" : "Dismiss"}
        </button>
      </div>
      <Problem of={job.state === "failed" ? { error: { detail: job.note } } : cancel} />
    </section>
  ));
}

export function RestoreArchive({ onStarted }: { onStarted: () => void }) {
  const [files, setFiles] = useState<File[]>([]);
  const restore = api.useMutation("post", "/api/archives", { onSuccess: onStarted });
  return (
    <Form
      request={restore}
      action="Restore"
      onSubmit={({ text }) => {
        const name = text("name").trim();
        restore.mutate({ params: { query: name ? { name } : {} }, ...filesBody(files) });
      }}
    >
      <Input
        label="Archive"
        hint="It becomes a new project, which you manage."
        type="file"
        required
        onChange={({ target }) => setFiles([...(target.files ?? [])])}
      />
      <Input
        label="Name"
        hint="Leave it empty to keep the archive’s."
        name="name"
        maxLength={200}
      />
    </Form>
  );
}
