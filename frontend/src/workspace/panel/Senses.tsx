import type { Desk } from "../model/desk";
import { meaningWanted, sensesOffered } from "../model/judging";
import { useSetting } from "../setting";
import { KeyButton } from "./KeyButton";

const WHOSE = {
  published: "The project’s basic meaning",
  own: "Your basic meaning",
  colleague: "A colleague’s basic meaning",
};

export function Senses({ desk }: { desk: Desk }) {
  const { dictionary_name, dictionary_address } = useSetting().project;
  const classes = useSetting().classes;
  const { record } = desk.unit;
  const entry = desk.entries.get(record);
  const wanted = meaningWanted(desk);
  if (!wanted) return null;
  const all = sensesOffered(desk);
  const first = desk.sensePage * desk.sensesAPage;
  const senses = all.slice(first, first + desk.sensesAPage);
  const sources = [...new Set(senses.map(({ dictionary }) => dictionary))];
  const remembered = entry?.remembered;
  return (
    <section className="senses" aria-label="Senses">
      <div className="row">
        <h3 className="grow">Pick the {wanted} meaning</h3>
        <KeyButton desk={desk} press="T">
          Type
        </KeyButton>
        {dictionary_address && (
          <KeyButton desk={desk} press="O">
            {dictionary_name}
          </KeyButton>
        )}
        {all.length > desk.sensesAPage && (
          <KeyButton desk={desk} press="0">
            More ({first + senses.length}/{all.length})
          </KeyButton>
        )}
      </div>
      {remembered && remembered.meaning.gloss !== record.basic?.gloss && (
        <KeyButton desk={desk} press="R" className="sense remembered">
          <small>{WHOSE[remembered.source]}:</small> {remembered.meaning.gloss}
        </KeyButton>
      )}
      {senses.map((sense, n) => {
        const chosen = (["contextual", "basic"] as const).filter(
          (field) => record[field]?.sense === sense.sense && record[field].gloss === sense.gloss,
        );
        return (
          <KeyButton
            key={n}
            desk={desk}
            press={String(n + 1)}
            className={`sense ${chosen.length ? "chosen" : ""}`}
          >
            {chosen.length > 0 && <b>{chosen.join(" and ")}: </b>}
            {sense.pos && sense.pos !== record.pos && <small>{classes[sense.pos]} </small>}
            <bdi>{sense.gloss}</bdi> <i>{sense.examples[0]}</i>
          </KeyButton>
        );
      })}
      <small>
        {!entry
          ? "Looking the word up…"
          : sources.length
            ? `From ${sources.join(" and ")}${desk.drafts.of(desk.unit) ? ", the likeliest first" : ""}`
            : "No senses are listed for this word."}
      </small>
    </section>
  );
}
