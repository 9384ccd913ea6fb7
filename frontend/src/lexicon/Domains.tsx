import { useState } from "react";
import { api, filesBody } from "../api/client";
import type { DomainView } from "../api/types";
import { useProject } from "../projects/project";
import { Opener } from "../ui/Dialog";
import { counted } from "../ui/format";
import { FileButton, Form, Input, Problem } from "../ui/forms";
import { Pager } from "../ui/Pager";
import { matching, useDomains } from "./domains";

const PAGE = 15;

export function Domains() {
  const { at, isManager } = useProject();
  const all = useDomains() ?? [];
  const upload = api.useMutation("post", "/api/projects/{project_id}/domains/upload");
  const [{ search, page }, setView] = useState({ search: "", page: 0 });
  const found = matching(all, search);
  return (
    <section className="card stack">
      <div className="heading">
        <h2>Domains</h2>
        {isManager && (
          <div className="row">
            <Opener title="Add a domain">{(close) => <AddDomain onDone={close} />}</Opener>
            <FileButton
              label="Load from a table"
              onFiles={(files) => upload.mutate({ ...at, ...filesBody(files) })}
            />
          </div>
        )}
      </div>
      <Problem of={upload} />
      {upload.data && <p role="status">Added {counted(upload.data.added, "domain")}.</p>}
      <Input
        label="Find a domain"
        type="search"
        onChange={({ target }) => setView({ search: target.value, page: 0 })}
      />
      <table>
        <tbody>
          {found.slice(page * PAGE, (page + 1) * PAGE).map((domain) => (
            <tr key={domain.name}>
              <th scope="row" className="domain">
                {domain.name}
              </th>
              <td>
                {domain.description}{" "}
                {domain.former_names.length > 0 && (
                  <small>was {domain.former_names.join(", ")}</small>
                )}
              </td>
              <td className="figure">{domain.uses ? counted(domain.uses, "use") : ""}</td>
              <td className="actions">
                {isManager && (
                  <Opener label="Change" title={domain.name} className="plain">
                    {(close) => <ChangeDomain domain={domain} all={all} onDone={close} />}
                  </Opener>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <Pager
        page={page}
        size={PAGE}
        total={found.length}
        onPage={(page) => setView({ search, page })}
      />
    </section>
  );
}

function AddDomain({ onDone }: { onDone: () => void }) {
  const { at } = useProject();
  const add = api.useMutation("post", "/api/projects/{project_id}/domains", { onSuccess: onDone });
  return (
    <Form
      request={add}
      action="Add for everyone"
      onSubmit={({ text }) =>
        add.mutate({ ...at, body: { name: text("name"), description: text("description") } })
      }
    >
      <Input label="Name" name="name" required />
      <Input label="Description" name="description" />
    </Form>
  );
}

function ChangeDomain({
  domain,
  all,
  onDone,
}: {
  domain: DomainView;
  all: DomainView[];
  onDone: () => void;
}) {
  const { at } = useProject();
  const { name } = domain;
  const options = { onSuccess: onDone };
  const rename = api.useMutation("post", "/api/projects/{project_id}/domains/rename", options);
  const retire = api.useMutation("post", "/api/projects/{project_id}/domains/retire", options);
  return (
    <>
      <Form
        request={rename}
        action="Rename or merge"
        onSubmit={({ text }) => rename.mutate({ ...at, body: { name, new_name: text("name") } })}
      >
        <Input
          label="New name"
          hint="The name of another domain merges the two. Judgements follow in exports and findings."
          name="name"
          list="domain-names"
          required
        />
        <datalist id="domain-names">
          {all.map(({ name }) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </Form>
      <hr />
      <Form
        request={retire}
        action="Stop offering it"
        onSubmit={() => retire.mutate({ ...at, body: { name } })}
      >
        <small>Judgements that use it keep it.</small>
      </Form>
    </>
  );
}
