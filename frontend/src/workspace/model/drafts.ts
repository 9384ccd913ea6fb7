import type { Draft, Sense } from "../../api/types";
import { startOf, type Unit } from "./units";

/** The model's ranking of senses and domains. Like a suggested label, it records nothing. */
export class Drafts {
  private byStart = new Map<number, Draft>();
  /** One that came while its word was on show waits, or a number key would change its meaning. */
  private held?: Draft;

  add(drafts: Draft[], cursor: number | null) {
    for (const draft of drafts) {
      if (draft.start !== cursor) this.byStart.set(draft.start, draft);
      else this.held = draft;
    }
  }

  release() {
    if (this.held) this.byStart.set(this.held.start, this.held);
    this.held = undefined;
  }

  /** A unit that has been cut or tagged otherwise has none. */
  of(unit: Unit): Draft | undefined {
    const draft = this.byStart.get(startOf(unit));
    return draft?.lemma === unit.record.lemma && draft.pos === unit.record.pos ? draft : undefined;
  }
}

/** The ranked ones first, and the rest in the dictionary's order. */
export function ranked(senses: Sense[], ids: string[] = []): Sense[] {
  const first = ids.flatMap((id) => senses.find(({ sense }) => sense === id) ?? []);
  return [...first, ...senses.filter((sense) => !first.includes(sense))];
}
