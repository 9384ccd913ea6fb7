import type { DomainView, Meaning, Method, Span, UnitRecord } from "../../api/types";

interface Props {
  record: UnitRecord;
  method: Method;
  domains?: DomainView[];
  words: (spans: Span[]) => string;
}

function described(meaning?: Meaning | null) {
  // A built-in sense's id means nothing to a reader. A printed dictionary's number does.
  const number =
    meaning?.sense && !/[%.]\w/.test(meaning.sense.replace(/\d\.\d/g, "")) && meaning.sense;
  return meaning && `${meaning.gloss}${number ? ` (${meaning.dictionary} ${number})` : ""}`;
}

/** What a record holds beyond its label. */
export function RecordView({ record, method, words, domains = [] }: Props) {
  const named = (name?: string) =>
    domains.find(({ former_names }) => name && former_names.includes(name))?.name ?? name;
  const layers = Object.entries(record.layers ?? {}).map(([key, value]) => {
    const layer = method.layers.find((layer) => layer.key === key);
    const label = layer?.choices.find((choice) => choice.value === value)?.label;
    return [layer?.name ?? key, label || value];
  });
  const rows = [
    ["Here", described(record.contextual)],
    ["Basic", described(record.basic)],
    ["Stands for", record.antecedent && words(record.antecedent)],
    ["Source", named(record.source_domain)],
    ["Target", named(record.target_domain)],
    ...layers,
    ["Comment", record.comment],
  ].filter(([, value]) => value);
  if (!rows.length) return null;
  return (
    <dl className="record">
      {rows.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd dir="auto">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
