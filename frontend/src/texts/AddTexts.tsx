import { useState } from "react";
import { api, filesBody } from "../api/client";
import type { AddedTexts } from "../api/types";
import { useProject } from "../projects/project";
import { Opener } from "../ui/Dialog";
import { counted } from "../ui/format";
import { FileButton, Form, Input, Options, Problem, TextArea } from "../ui/forms";

const ENCODINGS = {
  "": "Recognise the encoding",
  "utf-8": "UTF-8",
  "utf-16": "UTF-16",
  cp1252: "Western (Windows)",
  mac_roman: "Western (old Mac)",
  cp1250: "Central European (Windows)",
  iso8859_2: "Central European (ISO)",
  cp1251: "Cyrillic (Windows)",
  koi8_r: "Cyrillic (KOI8-R)",
  gb18030: "Chinese (GB)",
  big5: "Chinese (Big5)",
};

export function AddTexts() {
  const { path } = useProject();
  const [added, setAdded] = useState<AddedTexts>();
  const [encoding, setEncoding] = useState("");
  const [isOver, setOver] = useState(false);
  const upload = api.useMutation("post", "/api/projects/{project_id}/texts/upload", {
    onSettled: setAdded,
  });
  const send = (files: File[]) =>
    upload.mutate({ params: { path, query: encoding ? { encoding } : {} }, ...filesBody(files) });
  return (
    <>
      <div
        className={`drop row ${isOver ? "over" : ""}`}
        onDragOver={(event) => {
          event.preventDefault();
          setOver(true);
        }}
        onDragLeave={() => setOver(false)}
        onDrop={(event) => {
          event.preventDefault();
          setOver(false);
          send([...event.dataTransfer.files]);
        }}
      >
        <FileButton label="Upload texts" className="primary" multiple onFiles={send} />
        <Opener title="Paste a text" isWide>
          {(close) => (
            <Paste
              onAdded={(result) => {
                upload.reset();
                setAdded(result);
                close();
              }}
            />
          )}
        </Opener>
        <span className="grow" role="status">
          {upload.isPending ? "Uploading…" : "or drop plain text files here, up to 20 MB each"}
        </span>
        <select aria-label="Encoding" onChange={({ target }) => setEncoding(target.value)}>
          <Options of={Object.entries(ENCODINGS)} />
        </select>
      </div>
      <Problem
        of={{ error: upload.error && { detail: `${upload.error.detail} Nothing was added.` } }}
      />
      {added && <Receipt added={added} />}
    </>
  );
}

function Receipt({ added }: { added: AddedTexts }) {
  return (
    <div className="notice" role="status">
      <strong>Added {counted(added.texts.length, "text")}.</strong> {added.notes.join(" ")}
      {added.texts.slice(0, 3).map(({ id, opening }) => (
        <p key={id} className="quotation clipped" dir="auto">
          {opening}
        </p>
      ))}
    </div>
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
