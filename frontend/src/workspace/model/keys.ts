/** Every shortcut. The sheet of keys and the panel's buttons are drawn from this list. */

import * as cutting from "./cutting";
import type { Desk, Prompt } from "./desk";
import * as judging from "./judging";
import * as moving from "./moving";
import { currentStep, type Answer } from "./records";
import { startOf } from "./units";

export interface Shortcut {
  keys: string[];
  does: string;
  run: (desk: Desk, key: string) => void;
}

type KeyPress = Pick<KeyboardEvent, "key" | "code" | "shiftKey" | "ctrlKey" | "metaKey" | "altKey">;

const shortcut = (keys: string, does: string, run: Shortcut["run"]) => ({
  keys: keys.split(" "),
  does,
  run,
});
const asking = (prompt: Prompt) => (desk: Desk) => desk.ask(prompt);
const stepOf = (key: string) => (/Left|Up|Shift\+W/.test(key) ? -1 : 1);

export const SHORTCUTS = {
  Judging: [
    shortcut("Space", "Not metaphor-related", (d) => judging.label(d, { relation: "none" })),
    shortcut("M", "Indirect metaphor", (d) => judging.label(d, { relation: "indirect" })),
    shortcut("D", "Direct metaphor", (d) => judging.label(d, { relation: "direct" })),
    shortcut("I", "Implicit metaphor", (d) => judging.label(d, { relation: "implicit" })),
    shortcut("F", "Metaphor flag", judging.flag),
    shortcut("X", "Discard", (d) => judging.label(d, { relation: "discarded" })),
    shortcut("B", "Borderline", (d) => judging.mark(d, "borderline")),
    shortcut("P", "Possible personification", (d) => judging.mark(d, "personification")),
    shortcut("Shift+M", "Indirect, then ask for domains", (d) =>
      judging.label(d, { relation: "indirect" }, true),
    ),
    shortcut("Shift+F", "Another kind of flag, or none", judging.cycleFlag),
    shortcut("Enter", "Accept the suggestion", judging.acceptSuggestion),
    shortcut("Shift+Enter", "Confirm the sentence as it looks", judging.confirmSentence),
  ],
  "Meanings and details": [
    shortcut("1 2 3 4 5 6 7 8 9", "Pick the contextual sense, then the basic", (d, key) =>
      judging.pickSense(d, Number(key)),
    ),
    shortcut("0", "More senses", judging.turnSensePage),
    shortcut("R", "The basic meaning from the lexicon", judging.takeRemembered),
    shortcut("Shift+R", "Take the two suggested meanings", judging.takeDraft),
    shortcut("T", "Type a meaning", (d) => askMeaning(d, false)),
    shortcut("O", "Open the outside dictionary", (d) => askMeaning(d, true)),
    shortcut("A", "Domains, further layers, and the reason for a no", judging.askDetails),
    shortcut("C", "Comment", asking({ kind: "comment" })),
  ],
  "Lexical units": [
    shortcut("J", "Join to another word", cutting.startJoining),
    shortcut("S", "Split into words, or a word into parts", cutting.startSplitting),
    shortcut("E", "Correct the lemma or word class", asking({ kind: "lemma" })),
    shortcut("Shift+E", "Correct a word or sentence boundary", asking({ kind: "correct" })),
  ],
  Moving: [
    shortcut("Left Right", "Previous or next word", (d, key) => moving.moveBy(d, stepOf(key))),
    shortcut("Up Down", "Previous or next sentence", (d, key) =>
      moving.moveBySentence(d, stepOf(key)),
    ),
    shortcut("Shift+Left Shift+Right", "Select a stretch", (d, key) =>
      moving.extendBy(d, stepOf(key)),
    ),
    shortcut("Shift+W W", "Step onto punctuation and skipped words too", (d, key) =>
      moving.moveBy(d, stepOf(key), () => true),
    ),
    shortcut("Q", "Next word that may be a metaphor", (d) =>
      moving.jump(d, (unit) => !!d.hintFor(unit)?.isPossible, "No suggestions are left."),
    ),
    shortcut("U", "Next unseen word", (d) => moving.jump(d, d.units.isUnseen, "None is unseen.")),
    shortcut("Shift+B", "Next borderline word", (d) =>
      moving.jump(d, ({ record }) => !!record.borderline, "No word is borderline."),
    ),
    shortcut("Shift+C", "Next comment", (d) =>
      moving.jump(d, ({ record }) => !!record.comment, "There are no comments."),
    ),
    shortcut("Shift+N", "Next text", (d) => d.goToNextText()),
    shortcut("/", "Search", asking({ kind: "search" })),
  ],
  "Taking back": [
    shortcut("Backspace", "Back one step", judging.stepBack),
    shortcut("Delete Shift+Backspace", "Make unseen again", judging.clear),
    shortcut("Z Ctrl+Z", "Undo", (d) => d.undo()),
    shortcut("Shift+Z Ctrl+Y Ctrl+Shift+Z", "Redo", (d) => d.redo()),
    shortcut("Escape", "Drop the selection", (d) => d.moveTo(d.cursor)),
  ],
  "Looking things up": [
    shortcut("L", "The lemma’s other uses", asking({ kind: "concordance" })),
    shortcut("V", "Where you judged one sense differently", asking({ kind: "consistency" })),
    shortcut("K", "The codebook", asking({ kind: "codebook" })),
    shortcut("G", "Guided or expert mode", (d) => {
      d.mode = d.mode === "guided" ? "expert" : "guided";
    }),
    shortcut("? H", "These keys", asking({ kind: "keys" })),
  ],
} satisfies Record<string, Shortcut[]>;

const BY_KEY = new Map(
  Object.values(SHORTCUTS)
    .flat()
    .flatMap((entry) => entry.keys.map((key) => [key, entry] as const)),
);
const WHILE_READING = ["?", "H", "K", "G"];

/** Holding one of these down repeats it. Holding any other would judge words unread. */
export const repeats = (key: string) => /Left|Right|Up|Down|^(Shift\+)?W$/.test(key);

/** A letter goes by what is printed on the key, or by its place where the alphabet is not Latin. */
export function keyName(press: KeyPress): string {
  const { key, code } = press;
  const isControl = (press.ctrlKey || press.metaKey) && !press.altKey;
  if (press.altKey) return "";
  if ((key === "?" || key === "/") && !isControl) return key;
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
  if (digit && !isControl && (key.length === 1 || key === "Dead")) return digit; // AZERTY shifts them
  const isOtherAlphabet = /^[^ -~]{1,2}$/u.test(key);
  const letter = isOtherAlphabet ? (/^Key(\w)$/.exec(code)?.[1] ?? key) : key;
  const name = key === " " ? "Space" : letter.length === 1 ? letter.toUpperCase() : letter;
  return `${isControl ? "Ctrl+" : ""}${press.shiftKey ? "Shift+" : ""}${name.replace("Arrow", "")}`;
}

/** What a key does now, if anything. */
export function actionFor(desk: Desk, pressed: string): ((desk: Desk) => void) | undefined {
  const block = desk.text.blocks[desk.text.blockOf(desk.text.tokenAt(desk.cursor))];
  const mirrored = (side: string) => (side === "Left" ? "Right" : "Left");
  const key = block?.direction === "rtl" ? pressed.replace(/Left|Right/, mirrored) : pressed;
  if (desk.prompt) return promptAction(desk.prompt, key);
  if (!desk.hasRead && key === "Enter") return () => void (desk.hasRead = true);
  if (!desk.hasRead && !WHILE_READING.includes(key)) return undefined;

  const isGuided = desk.mode === "guided" && desk.anchor === null;
  const step = isGuided ? currentStep(desk.unit.record, desk.method) : undefined;
  for (const [answer, branch] of Object.entries(step?.branches ?? {})) {
    const option = branch.options.find(({ shortcut }) => shortcut.toUpperCase() === key);
    if (option) return () => judging.answer(desk, step!, answer as Answer, option);
  }
  const found = BY_KEY.get(key);
  return found && (() => found.run(desk, key));
}

export function completePick(desk: Desk, purpose: "join" | "antecedent", at: number) {
  if (purpose === "join") cutting.join(desk, [desk.unit, desk.units.at(at)]);
  else judging.setAntecedent(desk, at);
}

function promptAction(prompt: Prompt, key: string): ((desk: Desk) => void) | undefined {
  if (key === "Escape") return (desk) => moving.closePrompt(desk, true);
  if (prompt.kind === "recut" && key === "Enter") {
    return (desk) => cutting.completeRecut(desk, prompt.units, prompt.lost);
  }
  if (prompt.kind !== "pick") return undefined;
  if (key === "Enter" || key === "J")
    return (desk) => completePick(desk, prompt.purpose, prompt.at);
  if (key !== "Left" && key !== "Right") return undefined;
  return (desk) => {
    const next = desk.units.find(prompt.at, stepOf(key), () => true);
    if (next) desk.prompts = [{ ...prompt, at: startOf(next) }, ...desk.prompts.slice(1)];
  };
}

function askMeaning(desk: Desk, isOutside: boolean) {
  if (isOutside && !desk.openDictionary(desk.unit.record.lemma)) {
    desk.notice = "This project has no outside dictionary. A manager can choose one in Settings.";
  } else desk.ask({ kind: "meaning", field: judging.meaningWanted(desk) ?? "basic", isOutside });
}
