import { useState } from "react";
import { api } from "../api/client";
import type { TextView } from "../api/types";
import { useProject, useTexts } from "../projects/project";
import { Form, Input, Problem } from "../ui/forms";
import { TextChoice } from "./TextChoice";

export function EditText({ text, onDone }: { text: TextView; onDone: () => void }) {
  const params = { path: { ...useProject().path, text_id: text.id } };
  const route = "/api/projects/{project_id}/texts/{text_id}";
  const save = api.useMutation("put", route, { onSuccess: onDone });
  const remove = api.useMutation("delete", route);
  const [isSure, setSure] = useState(false);
  const keys = [...new Set(["genre", ...useTexts().flatMap((t) => Object.keys(t.metadata))])];
  return (
    <>
      <Form
        request={save}
        action="Save"
        onSubmit={({ text: field, all }) => {
          const values = all("value").map((value) => value.trim());
          const pairs = [...keys, field("key").trim()].map((key, n) => [key, values[n]!] as const);
          const metadata = Object.fromEntries(pairs.filter(([key, value]) => key && value));
          save.mutate({ params, body: { name: field("name"), metadata } });
        }}
      >
        <Input label="Title" name="name" defaultValue={text.name} required />
        {keys.map((key) => (
          <Input key={key} label={key} name="value" defaultValue={text.metadata[key]} />
        ))}
        <div className="row">
          <Input label="Another thing to compare texts by" name="key" placeholder="year" />
          <Input label="Its value" name="value" />
        </div>
      </Form>
      <hr />
      <Problem of={remove} />
      <div className="row">
        <button
          className="danger"
          onClick={() => (isSure ? remove.mutate({ params }) : setSure(true))}
        >
          {isSure ? "Yes, delete it" : "Delete this text"}
        </button>
        <small>
          It goes to the trash with all the work on it, and can be brought back for 30 days.
        </small>
      </div>
    </>
  );
}

export function DescribeTexts({ onDone }: { onDone: () => void }) {
  const { at } = useProject();
  const save = api.useMutation("put", "/api/projects/{project_id}/texts", { onSuccess: onDone });
  const [chosen, choose] = useState(new Set<number>());
  return (
    <Form
      request={save}
      action="Save"
      onSubmit={({ text }) =>
        save.mutate({ ...at, body: { texts: [...chosen], key: text("key"), value: text("value") } })
      }
    >
      <div className="row">
        <Input label="What to compare texts by" name="key" defaultValue="genre" required />
        <Input label="Its value for these texts" name="value" placeholder="news" />
      </div>
      <TextChoice texts={useTexts()} chosen={chosen} onChoose={choose} />
    </Form>
  );
}
