import { useState } from "react";
import { api, filesBody } from "../api/client";
import type { AddedTexts, ImportView } from "../api/types";
import { Drop, EncodingChoice } from "../imports/Drop";
import { ImportCard, Receipt } from "../imports/ImportCard";
import { useProject } from "../projects/project";
import { Opener } from "../ui/Dialog";
import { FileButton, Form, Input, Problem, TextArea } from "../ui/forms";

export function AddTexts() {
  const { path, at } = useProject();
  const route = "/api/projects/{project_id}/imports";
  const [pasted, setPasted] = useState<AddedTexts>();
  const [encoding, setEncoding] = useState("");
  // An import leaves the server's list when it ends, and its receipt should stay.
  const earlier = api.useQuery("get", route, at, { staleTime: "static", gcTime: 0 }).data ?? [];
  const [started, setStarted] = useState<ImportView[]>([]);
  const upload = api.useMutation("post", route, {
    onSuccess: (item) => setStarted((all) => [item, ...all.filter(({ added }) => !added)]),
  });
  function send(files: File[]) {
    setPasted(undefined);
    upload.mutate({ params: { path, query: encoding ? { encoding } : {} }, ...filesBody(files) });
  }
  return (
    <>
      <Drop onFiles={send}>
        <FileButton label="Upload texts" className="primary" multiple onFiles={send} />
        <Opener title="Paste a text" isWide>
          {(close) => (
            <Paste
              onAdded={(result) => {
                upload.reset();
                setPasted(result);
                close();
              }}
            />
          )}
        </Opener>
        <span className="grow" role="status">
          {upload.isPending
            ? "Uploading…"
            : "or drop files here: text, Word, PDF, spreadsheets, labelled corpora, or a zip"}
        </span>
        <EncodingChoice value={encoding} onChange={setEncoding} />
      </Drop>
      <Problem
        of={{ error: upload.error && { detail: `${upload.error.detail} Nothing was added.` } }}
      />
      {pasted && (
        <Receipt
          of={{ ...pasted, texts: pasted.texts.length, openings: pasted.texts, label_sets: [] }}
        />
      )}
      {[...new Map([...started, ...earlier].map((item) => [item.id, item])).values()].map(
        (item) => (
          <ImportCard key={item.id} initial={item} />
        ),
      )}
    </>
  );
}

function Paste({ onAdded }: { onAdded: (added: AddedTexts) => void }) {
  const { at } = useProject();
  const paste = api.useMutation("post", "/api/projects/{project_id}/texts", { onSuccess: onAdded });
  return (
    <Form
      request={paste}
      action="Add the text"
      onSubmit={({ text }) =>
        paste.mutate({ ...at, body: { name: text("name"), text: text("text") } })
      }
    >
      <Input label="Title" name="name" maxLength={200} required />
      <TextArea label="Text" name="text" rows={12} required />
    </Form>
  );
}
