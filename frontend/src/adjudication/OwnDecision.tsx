import { useState } from "react";
import type { Addition, Case, Method } from "../api/types";
import { domainName } from "../lexicon/domains";
import { Form, Input, Select, type Values } from "../ui/forms";
import { changed } from "../workspace/model/records";
import { cutsOf, LABELS, labelsOf, relabelled, wordsOf, type LabelName } from "./rulings";

interface Props {
  it: Case;
  method: Method;
  onDecide: (units: Addition[]) => void;
}

const FIELDS = {
  contextual: "Contextual meaning",
  basic: "Basic meaning",
  source: "Source domain",
  target: "Target domain",
};

export function OwnDecision({ it, method, onDecide }: Props) {
  const cuts = cutsOf(it);
  const [cut, setCut] = useState(0);
  const units = cuts[cut]!;

  function decided(unit: Addition, n: number, { all }: Values): Addition {
    const typed = (name: string) => all(name)[n]!.trim();
    const { spans, record } = relabelled(it, unit, typed("label") as LabelName, method);
    const meaning = (name: "contextual" | "basic") =>
      typed(name) ? { gloss: typed(name) } : record[name];
    const fields = {
      contextual: meaning("contextual"),
      basic: meaning("basic"),
      source_domain: domainName(typed("source")) || record.source_domain,
      target_domain: domainName(typed("target")) || record.target_domain,
    };
    return { spans, record: changed(record, fields, method) };
  }

  return (
    <Form
      request={{ isPending: false, error: null }}
      action="Decide"
      onSubmit={(values) => onDecide(units.map((unit, n) => decided(unit, n, values)))}
    >
      {cuts.length > 1 && (
        <Select
          label="Lexical units"
          options={cuts.map((its, n) => [
            n,
            its.map(({ spans }) => wordsOf(it, spans)).join("  |  "),
          ])}
          onChange={({ target }) => setCut(Number(target.value))}
        />
      )}
      {units.map(({ spans, record }) => (
        <div key={`${cut} ${spans[0]![0]}`} className="row">
          <Select
            label={`Label of “${wordsOf(it, spans)}”`}
            name="label"
            defaultValue={record.relation ?? "none"}
            options={labelsOf(method).map((name) => [name, LABELS[name].name])}
          />
          {Object.entries(FIELDS).map(([name, label]) => (
            <Input key={name} label={label} name={name} size={14} maxLength={200} />
          ))}
        </div>
      ))}
      <small>A field left empty keeps what an annotator with the same label recorded.</small>
    </Form>
  );
}
