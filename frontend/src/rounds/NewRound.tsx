import { useState } from "react";
import { api } from "../api/client";
import type { RoundView } from "../api/types";
import { useMembers, useProject, useRounds, useTexts } from "../projects/project";
import { Check, Form, Input, Select } from "../ui/forms";
import { SUGGESTIONS, suggestionsFrom } from "./SuggestionsChoice";

export const PLANS = {
  everyone: "Everyone annotates every text",
  pairs: "Each text goes to two people, in rotating pairs",
  sample: "Each text goes to one person, and a sample to two",
};

export function NewRound({ onMade }: { onMade: () => void }) {
  const { at } = useProject();
  const [texts, rounds] = [useTexts().filter((text) => !text.is_tutorial), useRounds()];
  const people = useMembers().filter((member) => member.has_account && member.role !== "reader");
  const [plan, setPlan] = useState<RoundView["plan"]>("everyone");
  const [chosen, choose] = useState(() => new Set(texts.map(({ id }) => id)));
  const create = api.useMutation("post", "/api/projects/{project_id}/rounds", {
    onSuccess: onMade,
  });
  const toggled = (id: number) =>
    new Set(chosen.has(id) ? [...chosen].filter((other) => other !== id) : [...chosen, id]);
  return (
    <Form
      request={create}
      action="Start the round"
      onSubmit={({ text, all, has }) =>
        create.mutate({
          ...at,
          body: {
            name: text("name"),
            plan,
            texts: [...chosen],
            annotators: all("annotator").map(Number),
            share: Number(text("share") || 20) / 100,
            seed: Number(text("seed") || 1),
            is_blind: has("blind"),
            fixed_units: has("fixed"),
            suggestions: suggestionsFrom(text("suggestions")),
          },
        })
      }
    >
      <Input label="Name" name="name" defaultValue={`Round ${rounds.length + 1}`} required />
      <fieldset>
        <legend>Annotators</legend>
        <div className="columns">
          {people.map(({ id, name, role }) => (
            <Check
              key={id}
              name="annotator"
              value={id}
              label={name}
              defaultChecked={role !== "adjudicator"}
            />
          ))}
        </div>
      </fieldset>
      <fieldset>
        <legend>
          Texts ({chosen.size} of {texts.length}){" "}
          <button
            type="button"
            className="plain"
            onClick={() => choose(new Set(chosen.size ? [] : texts.map(({ id }) => id)))}
          >
            {chosen.size ? "Choose none" : "Choose all"}
          </button>
        </legend>
        <div className="columns scrolling">
          {texts.map(({ id, name }) => (
            <Check
              key={id}
              label={name}
              checked={chosen.has(id)}
              onChange={() => choose(toggled(id))}
            />
          ))}
        </div>
      </fieldset>
      <div className="row">
        <Select
          label="Who gets what"
          options={Object.entries(PLANS)}
          onChange={({ target }) => setPlan(target.value as RoundView["plan"])}
        />
        {plan === "sample" && (
          <Input
            label="Per cent coded twice"
            name="share"
            type="number"
            min={1}
            max={100}
            defaultValue={20}
          />
        )}
        {plan !== "everyone" && (
          <Input label="Seed of the draw" name="seed" type="number" min={0} defaultValue={1} />
        )}
      </div>
      <Select name="suggestions" {...SUGGESTIONS} />
      <Check
        name="blind"
        label="Blind"
        hint="Until it closes, nobody who annotates in it sees another’s work."
        defaultChecked
      />
      <Check
        name="fixed"
        label="Fix the lexical units"
        hint="Everyone judges the proposed units, and cannot join or split them."
      />
    </Form>
  );
}
