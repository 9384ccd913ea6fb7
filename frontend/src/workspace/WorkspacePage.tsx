import "./workspace.css";
import "./words.css";

import { useEffect, useSyncExternalStore } from "react";
import { Link, useNavigate, useParams, useSearchParams } from "react-router";
import { useVisit } from "../accounts/session";
import { useDomains } from "../lexicon/domains";
import { useChoices, useProject } from "../projects/project";
import { Feedback } from "../training/Feedback";
import { Loading, Meter } from "../ui/Page";
import { Dialogs } from "./dialogs/Dialogs";
import type { Desk } from "./model/desk";
import { KeyButton } from "./panel/KeyButton";
import { Panel } from "./panel/Panel";
import { Reader } from "./Reader";
import { SaveState } from "./SaveState";
import { SettingContext } from "./setting";
import * as hooks from "./useDesk";

export function WorkspacePage() {
  const assignment = Number(useParams().assignmentId);
  const offset = useSearchParams()[0].get("at");
  const key = `${assignment} ${offset}`;
  return <Opening key={key} assignment={assignment} offset={offset ? Number(offset) : null} />;
}

function Opening({ assignment, offset }: { assignment: number; offset: number | null }) {
  // Fetched now, so that no key has to wait for them.
  useChoices();
  useDomains();
  const desk = hooks.useDesk(assignment, offset);
  return desk ? <Workspace desk={desk} /> : <Loading />;
}

function Workspace({ desk }: { desk: Desk }) {
  const { project, home } = useProject();
  const setting = {
    project,
    classes: useChoices().word_classes,
    domains: useDomains() ?? [],
  };
  const address = project.dictionary_address;
  const navigate = useNavigate();
  hooks.useKeyboard(desk);
  hooks.useFreshness(desk);
  hooks.usePosition(desk);
  hooks.useSuggestions(desk);
  hooks.useDrafts(desk);
  useEffect(() => {
    desk.connect({
      goToNextText() {
        const next = desk.workspace.next_assignment;
        void navigate(next ? `${home}/annotate/${next}` : home);
      },
      openDictionary(lemma) {
        // Dictionaries write a phrase with hyphens in a path, and with spaces in a search.
        const word = /\?.*\{word\}/.test(address) ? lemma : lemma.replaceAll(" ", "-");
        if (address)
          open(address.replaceAll("{word}", encodeURIComponent(word)), "_blank", "noreferrer");
        return !!address;
      },
    });
  }, [desk, address, home, navigate]);
  return (
    <div className="workspace">
      <Bar desk={desk} />
      <Trouble desk={desk} />
      <main>
        <div className="text-side">
          <Reader desk={desk} />
          {desk.workspace.is_training && <Feedback desk={desk} />}
        </div>
        <SettingContext value={setting}>
          <Panel desk={desk} />
        </SettingContext>
      </main>
      <Dialogs desk={desk} />
    </div>
  );
}

function Bar({ desk }: { desk: Desk }) {
  const mode = useSyncExternalStore(desk.subscribe, () => desk.mode);
  const { home, project } = useProject();
  const { name } = desk.workspace;
  return (
    <header className="top-bar">
      <title>{`${name} · ${project.name}`}</title>
      <Link to={home}>← Texts</Link>
      <h1 className="grow clipped" dir="auto">
        {name}
      </h1>
      <SaveState />
      <Progress desk={desk} />
      <KeyButton desk={desk} press="G">
        {mode === "guided" ? "Guided mode" : "Expert mode"}
      </KeyButton>
      <KeyButton desk={desk} press="K">
        Codebook
      </KeyButton>
      <KeyButton desk={desk} press="?">
        Keys
      </KeyButton>
    </header>
  );
}

function Progress({ desk }: { desk: Desk }) {
  hooks.useChanges(desk);
  const { judged, total } = desk.units.progress;
  return <Meter done={judged} total={total} label="Words judged" />;
}

function Trouble({ desk }: { desk: Desk }) {
  const { outbox } = useVisit();
  hooks.useChanges(outbox);
  const returned = outbox.returned.findLast(({ assignment }) => assignment === desk.workspace.id);
  if (returned) {
    return (
      <div className="notice problem row" role="alert">
        <span className="grow">An answer was kept apart. {returned.reason}</span>
        <button onClick={() => desk.act(() => desk.ask({ kind: "apart" }))}>Look at it</button>
      </div>
    );
  }
  if (!outbox.obstacle || !outbox.letters.length) return null;
  return (
    <div className="notice waiting">
      {outbox.obstacle} You can go on: your answers will be sent as soon as they can be.
    </div>
  );
}
