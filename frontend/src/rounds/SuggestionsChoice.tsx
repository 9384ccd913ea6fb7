import { api } from "../api/client";
import type { RoundView } from "../api/types";
import { useProject } from "../projects/project";
import { Problem, Select } from "../ui/forms";

export const SUGGESTIONS = {
  label: "Suggestions",
  hint: "Shared hints raise agreement, so a report says when they were in view.",
  options: [
    ["null", "Only while one person works alone"],
    ["true", "On"],
    ["false", "Off"],
  ] as const,
};

export const suggestionsFrom = (value: string) => JSON.parse(value) as boolean | null;

export function SuggestionsChoice({ round }: { round: RoundView }) {
  const { path } = useProject();
  const save = api.useMutation("put", "/api/projects/{project_id}/rounds/{round_id}");
  return (
    <>
      <Select
        {...SUGGESTIONS}
        value={String(round.suggestions)}
        onChange={({ target }) =>
          save.mutate({
            params: { path: { ...path, round_id: round.id } },
            body: { name: round.name, suggestions: suggestionsFrom(target.value) },
          })
        }
      />
      <Problem of={save} />
    </>
  );
}
