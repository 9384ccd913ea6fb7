import { useState } from "react";
import { api } from "../api/client";
import type { Deleted, Purged } from "../api/types";
import { useProject } from "../projects/project";
import { Opener } from "../ui/Dialog";
import { moment } from "../ui/format";
import { Form, Problem, type Request } from "../ui/forms";

export function DeletedProjects() {
  const items = api.useSuspenseQuery("get", "/api/trash").data;
  const back = api.useMutation("put", "/api/trash/{project_id}");
  const purge = api.useMutation("delete", "/api/trash/{project_id}");
  const at = (id: number) => ({ params: { path: { project_id: id } } });
  return (
    <Trash
      {...{ items, back, purge }}
      onBack={(id) => back.mutate(at(id))}
      onPurge={(id) => purge.mutate(at(id))}
      loss="Its texts, judgements, reports and exports are erased from the server."
    />
  );
}

export function DeletedTexts() {
  const project = useProject();
  const route = "/api/projects/{project_id}/trash";
  const items = api.useQuery("get", route, project.at).data ?? [];
  const back = api.useMutation("put", `${route}/{text_id}`);
  const purge = api.useMutation("delete", `${route}/{text_id}`);
  const at = (id: number) => ({ params: { path: { ...project.path, text_id: id } } });
  return (
    <Trash
      {...{ items, back, purge }}
      onBack={(id) => back.mutate(at(id))}
      onPurge={(id) => purge.mutate(at(id))}
      loss="The text and all work on it are erased, with the exports that are stored on the server. Agreement reports lose its words and keep their figures."
    />
  );
}

interface Props {
  items: Deleted[];
  back: Request;
  purge: Request & { data?: Purged };
  onBack: (id: number) => void;
  onPurge: (id: number) => void;
  loss: string;
}

function Trash({ items, back, purge, onBack, onPurge, loss }: Props) {
  const backups = purge.data?.backups;
  if (!items.length && !backups) return null;
  return (
    <section className="stack" aria-label="Trash">
      <h2>Trash</h2>
      <Problem of={back} />
      {items.map(({ id, name, kept_until }) => (
        <div key={id} className="row">
          <span className="grow">
            <bdi>{name}</bdi> <small>kept until {moment(kept_until)}</small>
          </span>
          <button onClick={() => onBack(id)}>Bring back</button>
          <Opener label="Purge" title={`Purge “${name}”?`} className="danger">
            {() => (
              <Form request={purge} action="Purge for good" onSubmit={() => onPurge(id)}>
                <p>{loss} This cannot be undone.</p>
              </Form>
            )}
          </Opener>
        </div>
      ))}
      {backups && (
        <div className="notice" role="status">
          <b>Purged.</b>{" "}
          {backups.length
            ? "These backups on the server still hold it, and its administrator can remove them:"
            : "No backup in the server’s backup folder holds it."}
          {backups.map((name) => (
            <code key={name} className="line">
              {name}
            </code>
          ))}
        </div>
      )}
    </section>
  );
}

export function DeleteProject() {
  const { at } = useProject();
  const [isSure, setSure] = useState(false);
  const remove = api.useMutation("delete", "/api/projects/{project_id}", {
    onSuccess: () => location.assign("/"),
  });
  return (
    <section className="card stack">
      <Problem of={remove} />
      <div className="row">
        <button className="danger" onClick={() => (isSure ? remove.mutate(at) : setSure(true))}>
          {isSure ? "Yes, delete it for everyone" : "Delete this project"}
        </button>
        <small>A manager can bring it back for 30 days.</small>
      </div>
    </section>
  );
}
