import { Axis, Interval } from "../agreement/charts";
import type { Association, Group } from "../api/types";
import { decimal, number, percent, probability } from "../ui/format";

interface Props {
  heading: string;
  groups: Group[];
  test?: Association | null;
}

export function Densities({ heading, groups, test }: Props) {
  const highest = Math.max(...groups.map(({ density }) => density.ci?.[1] ?? density.value ?? 0));
  const scale: [number, number] = [0, Math.max(Math.ceil(highest * 10), 1) / 10];
  return (
    <>
      <table className="forest">
        <thead>
          <tr>
            <th>{heading}</th>
            <th className="figure">Density</th>
            <th className="figure">95% interval</th>
            <th className="figure">Count</th>
            {test && <th className="figure">Residual</th>}
            <td>
              <Axis scale={scale} format={(tick) => `${Math.round(100 * tick)}%`} />
            </td>
          </tr>
        </thead>
        <tbody>
          {groups.map(({ name, density }, n) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td className="figure">
                <b>{percent(density.value)}</b>
              </td>
              <td className="figure">{density.ci?.map(percent).join(" to ") ?? "–"}</td>
              <td className="figure">
                {number(density.count)} of {number(density.units)}
              </td>
              {test && <td className="figure">{decimal(test.residuals[n]!, 2)}</td>}
              <td>
                <Interval of={density} scale={scale} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {test && (
        <p>
          χ²({test.df}) = {decimal(test.chi_square, 2)}, {probability(test.p)}, Cramér’s V ={" "}
          {decimal(test.cramers_v)}.{" "}
          <small>
            A residual beyond ±1.96 marks a group that differs from the rest.
            {test.has_small_cells &&
              " Some expected counts are below 5, so the test is unreliable."}
          </small>
        </p>
      )}
    </>
  );
}
