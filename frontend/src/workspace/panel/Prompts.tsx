/** The small questions that take the place of the senses while they are being answered. */

import { useState, type ReactNode } from "react";
import type { UnitRecord } from "../../api/types";
import { Check, Input, Select, TextArea, valuesOf, type Values } from "../../ui/forms";
import { split } from "../model/cutting";
import type { Desk, Prompt } from "../model/desk";
import { edit, recordMeaning } from "../model/judging";
import { closePrompt, search } from "../model/moving";
import { labelOf } from "../model/records";
import { useSetting } from "../setting";
import { ChoiceList, DomainPicker } from "./Choosers";
import { Key, KeyButton } from "./KeyButton";

const IN_DIALOGS = ["keys", "codebook", "concordance", "consistency", "apart", "correct"];

export const isInPanel = ({ kind }: Prompt) => !IN_DIALOGS.includes(kind);

type Of<Kind> = { desk: Desk; prompt: Prompt & { kind: Kind } };

/** The server takes neither of these. */
const clean = (typed: string) => typed.replaceAll("\0", "").toWellFormed().trim();

export function finish(desk: Desk, fields: Partial<UnitRecord>) {
  desk.act(() => {
    edit(desk, fields);
    closePrompt(desk);
  });
}

export function PromptView({ desk, prompt }: { desk: Desk; prompt: Prompt }) {
  const { record, spans } = desk.unit;
  switch (prompt.kind) {
    case "pick":
      return <Pick desk={desk} prompt={prompt} />;
    case "recut":
      return <Recut desk={desk} prompt={prompt} />;
    case "domain":
      return (
        <DomainPicker
          desk={desk}
          field={prompt.field}
          onPick={(name) => finish(desk, { [prompt.field]: clean(name) })}
        />
      );
    case "layer":
      return <LayerPrompt desk={desk} prompt={prompt} />;
    case "meaning":
      return <MeaningPrompt desk={desk} prompt={prompt} />;
    case "lemma":
      return <LemmaPrompt desk={desk} />;
    case "search":
      return <Search desk={desk} />;
    case "reason":
      return (
        <ChoiceList
          title="If it has a more basic meaning, why is it not an indirect metaphor?"
          choices={["metonymy", "generalisation", "hyperbole", "unrelated"].map((value) => ({
            value,
            label: value,
          }))}
          chosen={record.reason ?? ""}
          onPick={(reason) => finish(desk, { reason: reason as UnitRecord["reason"] })}
        />
      );
    case "comment":
      return (
        <Ask desk={desk} onAnswer={({ text }) => finish(desk, { comment: clean(text("comment")) })}>
          <TextArea
            label="Comment"
            name="comment"
            rows={4}
            maxLength={10_000}
            defaultValue={record.comment}
            autoFocus
          />
        </Ask>
      );
    case "split":
      return (
        <Ask desk={desk} onAnswer={({ text }) => desk.act(() => split(desk, text("parts")))}>
          <Input
            label="Put a space at each cut"
            name="parts"
            defaultValue={desk.text.words(spans).replace(/(?<=.)[-‐/](?=.)/g, " ")}
            autoFocus
          />
        </Ask>
      );
  }
}

function Ask(props: { desk: Desk; onAnswer: (values: Values) => void; children: ReactNode }) {
  return (
    <form
      className="stack"
      autoComplete="off"
      onSubmit={(event) => {
        event.preventDefault();
        props.onAnswer(valuesOf(event.currentTarget));
      }}
      onKeyDown={(event) => {
        const isButton = event.target instanceof HTMLButtonElement;
        if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing || isButton)
          return;
        event.preventDefault();
        event.currentTarget.requestSubmit();
      }}
    >
      {props.children}
      <div className="row">
        <button className="key-button">
          <Key name="Enter" /> Save
        </button>
        <Cancel desk={props.desk} />
      </div>
    </form>
  );
}

function Cancel({ desk }: { desk: Desk }) {
  return (
    <KeyButton desk={desk} press="Escape">
      {desk.advanceAfter ? "Skip the rest" : "Cancel"}
    </KeyButton>
  );
}

function Pick({ desk, prompt }: Of<"pick">) {
  const words = desk.text.words(desk.units.at(prompt.at).spans);
  const isJoining = prompt.purpose === "join";
  return (
    <div className="stack">
      <h3>{isJoining ? "Join it to which word?" : "Which word does it stand for?"}</h3>
      <p>
        Move with <Key name="Left" /> <Key name="Right" />, or click a word.
      </p>
      <div className="row">
        <KeyButton desk={desk} press="Enter">
          {isJoining ? "Join to" : "It stands for"} “<bdi>{words}</bdi>”
        </KeyButton>
        <Cancel desk={desk} />
      </div>
    </div>
  );
}

function Recut({ desk, prompt }: Of<"recut">) {
  const judged = prompt.lost.map(
    (unit) => `“${desk.text.words(unit.spans)}” (${labelOf(unit.record)})`,
  );
  return (
    <div className="stack">
      <h3>Cut it anew?</h3>
      <p>
        A new unit starts unseen. What you recorded for {judged.join(" and ")} is taken back;{" "}
        <Key name="Z" /> restores it.
      </p>
      <div className="row">
        <KeyButton desk={desk} press="Enter">
          Go ahead
        </KeyButton>
        <Cancel desk={desk} />
      </div>
    </div>
  );
}

function LayerPrompt({ desk, prompt }: Of<"layer">) {
  const layer = desk.method.layers.find(({ key }) => key === prompt.key);
  const { [prompt.key]: chosen = "", ...others } = desk.unit.record.layers ?? {};
  const save = (value: string) =>
    finish(desk, { layers: value ? { ...others, [prompt.key]: value } : others });
  if (layer?.choices.length) {
    return (
      <ChoiceList
        title={layer.name}
        help={layer.help}
        choices={layer.choices}
        chosen={chosen}
        onPick={save}
      />
    );
  }
  return (
    <Ask desk={desk} onAnswer={({ text }) => save(clean(text("value")))}>
      <Input
        label={layer?.name ?? ""}
        hint={layer?.help}
        name="value"
        maxLength={10_000}
        defaultValue={chosen}
        autoFocus
      />
    </Ask>
  );
}

function MeaningPrompt({ desk, prompt }: Of<"meaning">) {
  const { dictionary_name } = useSetting().project;
  function save({ text }: Values) {
    const edition = `online, ${new Date().toISOString().slice(0, 10)}`;
    const source = prompt.isOutside && {
      dictionary: dictionary_name,
      edition,
      sense: clean(text("sense")),
    };
    const gloss = clean(text("gloss"));
    desk.act(() => {
      if (gloss) recordMeaning(desk, text("field") as typeof prompt.field, { ...source, gloss });
      closePrompt(desk);
    });
  }
  return (
    <Ask desk={desk} onAnswer={save}>
      {prompt.isOutside && (
        <Input label={`Sense number in ${dictionary_name}`} name="sense" maxLength={20} autoFocus />
      )}
      <TextArea
        label={prompt.isOutside ? "Its wording" : "The meaning, in your own words"}
        name="gloss"
        rows={3}
        maxLength={10_000}
        required
        autoFocus={!prompt.isOutside}
      />
      <div className="row">
        {["contextual", "basic"].map((field) => (
          <Check
            key={field}
            type="radio"
            name="field"
            value={field}
            label={`${field} meaning`}
            defaultChecked={field === prompt.field}
          />
        ))}
      </div>
    </Ask>
  );
}

function LemmaPrompt({ desk }: { desk: Desk }) {
  const { lemma, pos } = desk.unit.record;
  return (
    <Ask
      desk={desk}
      onAnswer={({ text }) =>
        finish(desk, { lemma: clean(text("lemma")).toLowerCase() || lemma, pos: text("pos") })
      }
    >
      <Input
        label="Lemma"
        name="lemma"
        maxLength={200}
        defaultValue={lemma}
        autoFocus
        onFocus={(e) => e.target.select()}
      />
      <Select
        label="Word class"
        name="pos"
        defaultValue={pos}
        options={Object.entries(useSetting().classes)}
      />
    </Ask>
  );
}

function Search({ desk }: { desk: Desk }) {
  const [words, setWords] = useState(desk.searched);
  return (
    <div className="stack">
      <Input
        label="Find a word or lemma"
        hint="Enter finds the next, and Shift+Enter the one before."
        value={words}
        autoFocus
        onChange={({ target }) => setWords(target.value)}
        onKeyDown={({ key, shiftKey }) =>
          key === "Enter" && desk.act(() => search(desk, words, shiftKey ? -1 : 1))
        }
      />
      <KeyButton desk={desk} press="Escape">
        Back to the word
      </KeyButton>
    </div>
  );
}
