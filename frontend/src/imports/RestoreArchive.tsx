import { useState } from "react";
import { useNavigate } from "react-router";
import { api, filesBody } from "../api/client";
import { Form, Input } from "../ui/forms";

export function RestoreArchive() {
  const navigate = useNavigate();
  const [files, setFiles] = useState<File[]>([]);
  const restore = api.useMutation("post", "/api/archives", {
    onSuccess: ({ id }) => navigate(`/projects/${id}`),
  });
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
