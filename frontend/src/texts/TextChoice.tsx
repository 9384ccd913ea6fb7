import type { ReactNode } from "react";
import type { TextView } from "../api/types";
import { Check } from "../ui/forms";

interface Props {
  texts: TextView[];
  chosen: Set<number>;
  onChoose: (chosen: Set<number>) => void;
  children?: ReactNode;
}

export const idsOf = (texts: TextView[]) => new Set(texts.map(({ id }) => id));

/** Texts to tick. `children` are further ways to choose them. */
export function TextChoice({ texts, chosen, onChoose, children }: Props) {
  const matching = (typed: string) =>
    texts.filter(({ name, metadata }) =>
      [name, ...Object.values(metadata)].join("\n").toLowerCase().includes(typed.toLowerCase()),
    );
  return (
    <fieldset>
      <legend>
        Texts ({chosen.size} of {texts.length})
      </legend>
      <div className="row">
        <input
          type="search"
          aria-label="Choose those with these letters"
          placeholder="Choose by name or genre"
          onChange={({ target }) => onChoose(idsOf(matching(target.value)))}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
        <button
          type="button"
          className="plain"
          onClick={() => onChoose(idsOf(chosen.size ? [] : texts))}
        >
          {chosen.size ? "Choose none" : "Choose all"}
        </button>
        {children}
      </div>
      <div className="columns scrolling">
        {texts.map(({ id, name }) => (
          <Check
            key={id}
            label={name}
            checked={chosen.has(id)}
            onChange={() =>
              onChoose(idsOf(texts.filter((text) => chosen.has(text.id) !== (text.id === id))))
            }
          />
        ))}
      </div>
    </fieldset>
  );
}
