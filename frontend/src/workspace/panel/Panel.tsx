import { useEffect, useRef, useState } from "react";
import { BackgroundWork } from "../../texts/Background";
import { preference, setPreference } from "../../ui/preferences";
import type { Desk } from "../model/desk";
import { fieldsFor } from "../model/hints";
import { currentStep, isMrw, labelOf } from "../model/records";
import { startOf } from "../model/units";
import { useChanges } from "../useDesk";
import { useSetting } from "../setting";
import { DraftedMeanings, LikeCases } from "./Evidence";
import { KeyButton } from "./KeyButton";
import { isInPanel, PromptView } from "./Prompts";
import { Question } from "./Question";
import { RecordView } from "./RecordView";
import { Senses } from "./Senses";

const LABEL_KEYS = [
  ["Space", "Not metaphor", "mip"],
  ["M", "Indirect", "mip"],
  ["D", "Direct"],
  ["I", "Implicit"],
  ["F", "Flag"],
  ["B", "Borderline"],
  ["P", "Personified"],
  ["X", "Discard"],
] as const;

export function Panel({ desk }: { desk: Desk }) {
  useChanges(desk);
  const background = desk.hints.view?.background;
  return (
    <aside className="panel" aria-label="The word and its judgement">
      {desk.hasRead ? <Judging desk={desk} /> : <Reading desk={desk} />}
      {background && <BackgroundWork of={background} />}
    </aside>
  );
}

function Reading({ desk }: { desk: Desk }) {
  return (
    <div className="panel-body stack">
      <h2>First, read the whole text</h2>
      <p>
        A word’s meaning in context can be judged only with the whole in mind. When you have read
        it, you will be taken through it word by word.
      </p>
      <KeyButton desk={desk} press="Enter" className="primary">
        I have read it
      </KeyButton>
    </div>
  );
}

function Judging({ desk }: { desk: Desk }) {
  const { classes, domains } = useSetting();
  const [hasHelp, showHelp] = useState(() => preference("help") !== "false");
  function setHelp(isShown: boolean) {
    showHelp(isShown);
    setPreference("help", String(isShown));
  }
  const { unit, prompt } = desk;
  const { record } = unit;
  const hint = desk.hintFor(unit);
  const isInDoubt = hint?.isPossible || (isMrw(record) && desk.hints.view?.are_on);
  const body = useRef<HTMLDivElement>(null);
  const start = startOf(unit);
  useEffect(() => {
    const frame = requestAnimationFrame(() => body.current?.scrollTo(0, 0));
    return () => cancelAnimationFrame(frame);
  }, [start, desk.sensePage]);
  const isGuided = desk.mode === "guided" && desk.anchor === null;
  const step = isGuided && !desk.workspace.is_closed && currentStep(record, desk.method);
  return (
    <>
      <div className="panel-head" aria-live="polite">
        <div className="row">
          <h2 dir="auto">{desk.text.words(unit.spans)}</h2>
          <small className="grow">
            <bdi>{record.lemma}</bdi> · {classes[record.pos]}
          </small>
          {hint && hint.label !== "none" ? (
            <KeyButton desk={desk} press="Enter" className="suggestion">
              Suggested: {labelOf({ ...record, ...fieldsFor(hint.label) }).replace(" metaphor", "")}
            </KeyButton>
          ) : (
            <span className={`label ${record.relation ?? ""}`}>{labelOf(record)}</span>
          )}
        </div>
        <RecordView
          domains={domains}
          record={record}
          method={desk.method}
          words={(spans) => desk.text.words(spans)}
        />
      </div>
      {desk.notice && (
        <p className="notice waiting" role="alert">
          {desk.notice}
        </p>
      )}
      <Ending desk={desk} />
      <div className="panel-body" tabIndex={0} ref={body}>
        {prompt && isInPanel(prompt) ? (
          <PromptView key={JSON.stringify({ ...prompt, at: 0 })} desk={desk} prompt={prompt} />
        ) : (
          <>
            {step && <Question {...{ desk, step, hasHelp }} onHelp={setHelp} />}
            {!step && <LabelKeys desk={desk} />}
            {isInDoubt && <DraftedMeanings desk={desk} />}
            <Senses desk={desk} />
            {isInDoubt && <LikeCases key={start} desk={desk} />}
          </>
        )}
      </div>
      <div className="panel-foot">
        {step && (
          <KeyButton desk={desk} press="Space">
            Not metaphor
          </KeyButton>
        )}
        {!step && (
          <KeyButton desk={desk} press="Shift+Enter">
            Confirm sentence
          </KeyButton>
        )}
        {[
          ["Backspace", "Back"],
          ["J", "Join"],
          ["S", "Split"],
          ["A", "Domains"],
          ["C", "Comment"],
          ["L", "Other uses"],
          ["Z", "Undo"],
        ].map(([key, name]) => (
          <KeyButton key={key} desk={desk} press={key!}>
            {name}
          </KeyButton>
        ))}
      </div>
    </>
  );
}

function LabelKeys({ desk }: { desk: Desk }) {
  const isMip = desk.method.rules.procedure === "mip";
  if (desk.workspace.is_closed) return null;
  return (
    <div className="label-keys">
      {LABEL_KEYS.filter(([, , inMip]) => inMip || !isMip).map(([key, name]) => (
        <KeyButton key={key} desk={desk} press={key}>
          {isMip && key === "M" ? "Metaphor" : name}
        </KeyButton>
      ))}
    </div>
  );
}

function Ending({ desk }: { desk: Desk }) {
  const { is_closed, next_assignment } = desk.workspace;
  const { judged, total } = desk.units.progress;
  if (is_closed)
    return <p className="notice">This text is closed. You can read your judgements.</p>;
  if (judged < total || desk.prompt || desk.units.find(-1, 1, desk.units.isUnseen)) return null;
  return (
    <p className="notice finished" role="status">
      Every word is judged.{" "}
      <KeyButton desk={desk} press="Shift+N">
        {next_assignment ? "Go to the next text" : "Back to the texts"}
      </KeyButton>
    </p>
  );
}
