export const RESULT_KINDS = {
  html: "Web page",
  xlsx: "Excel",
  latex: "LaTeX tables",
  charts: "SVG charts",
};

interface Props {
  path: string;
  kinds: Record<string, string>;
  query?: Record<string, string>;
}

export function Downloads({ path, kinds, query }: Props) {
  return (
    <div className="row">
      <small>Download:</small>
      {Object.entries(kinds).map(([kind, name]) => (
        <a key={kind} href={`${path}?${new URLSearchParams({ ...query, kind })}`} download>
          {name}
        </a>
      ))}
    </div>
  );
}
