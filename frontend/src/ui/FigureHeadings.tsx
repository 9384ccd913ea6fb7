export function FigureHeadings({ names }: { names: string[] }) {
  return names.map((name) => (
    <th key={name} className="figure">
      {name}
    </th>
  ));
}
