import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { heat } from "../agreement/charts";
import { api } from "../api/client";
import type { Profile } from "../api/types";
import { useIsShared, useProject, useRounds } from "../projects/project";
import { Downloads, RESULT_KINDS } from "../ui/Downloads";
import { counted, number, percent } from "../ui/format";
import { Problem, Select } from "../ui/forms";
import { Empty, Heading, Loading } from "../ui/Page";
import { Densities } from "./Densities";

const MOST_LEMMAS = 15;
const MOST_DOMAINS = 10;

export function FindingsPage() {
  const { path, home } = useProject();
  const rounds = useRounds().filter((round) => round.is_visible && !round.feedback);
  const isShared = useIsShared();
  const [round, setRound] = useState("");
  const [whose, setWhose] = useState<string>();
  const query: Record<string, string> = round ? { round } : {};
  const found = api.useQuery(
    "get",
    "/api/projects/{project_id}/findings",
    { params: { path, query } },
    { placeholderData: keepPreviousData, refetchOnWindowFocus: false },
  );
  if (!found.data) return found.error ? <Problem of={found} /> : <Loading />;
  const { profiles, notes, open_disagreements } = found.data;
  const profile = profiles.find(({ annotator }) => annotator === whose) ?? profiles[0];
  return (
    <>
      <Heading title="Findings">
        {profile && (
          <Downloads path={`/api${home}/findings/download`} kinds={RESULT_KINDS} query={query} />
        )}
      </Heading>
      {isShared && (
        <Select
          label="Round"
          onChange={({ target }) => setRound(target.value)}
          options={[["", "Each text’s latest"], ...rounds.map(({ name }) => [name, name] as const)]}
        />
      )}
      {notes.map((note) => (
        <small key={note}>{note}</small>
      ))}
      {open_disagreements > 0 && (
        <div className="notice waiting stack">
          <p>
            {counted(open_disagreements, "disagreement")} still open. Dropping those words would
            bias the figures, so until they are <Link to={`${home}/adjudication`}>settled</Link>{" "}
            each annotator’s own labels are counted.
          </p>
          <div className="facts">
            {profiles.map(({ annotator, density }) => (
              <button
                key={annotator}
                aria-pressed={annotator === profile?.annotator}
                onClick={() => setWhose(annotator!)}
              >
                {annotator}: {percent(density.value)}
              </button>
            ))}
          </div>
        </div>
      )}
      {profile ? (
        <ProfileView profile={profile} />
      ) : (
        <Empty title="Nothing to count yet">
          <p>
            Densities appear here once words are judged, and any round of several people is closed.
          </p>
        </Empty>
      )}
    </>
  );
}

function ProfileView({ profile }: { profile: Profile }) {
  const { home } = useProject();
  const { density, lemmas } = profile;
  const [first, ...others] = profile.groupings;
  return (
    <>
      <section className="card stack" aria-label="Density">
        <h2>
          {percent(density.value)} of {counted(density.units, "lexical unit")} are metaphor-related
          {profile.annotator && `, by ${profile.annotator}`}
        </h2>
        <Densities heading="Kind" groups={[{ name: "all MRWs", density }, ...profile.kinds]} />
        <small>
          Unseen and discarded words are outside every denominator. Intervals resample whole
          sentences.
        </small>
      </section>
      {[...others, first!].map(({ by, groups, association }) => (
        <details key={by} className="card" open={groups.length <= 20}>
          <summary>By {by.toLowerCase()}</summary>
          <Densities heading={by} groups={groups} test={association} />
        </details>
      ))}
      {lemmas.length > 0 && (
        <section className="card stack">
          <h2>The most frequent metaphor-related lemmas</h2>
          <table className="bars">
            <tbody>
              {lemmas.slice(0, MOST_LEMMAS).map(({ lemma, word_class, mrw, uses }) => (
                <tr key={`${lemma} ${word_class}`}>
                  <th scope="row">
                    <Link to={`${home}/concordance?${new URLSearchParams({ lemma })}`}>
                      {lemma}
                    </Link>{" "}
                    <small>{word_class}</small>
                  </th>
                  <td className="figure">
                    {number(mrw)} of {counted(uses, "use")}
                  </td>
                  <td>
                    <div className="bar" style={{ width: `${(100 * mrw) / lemmas[0]!.mrw}%` }} />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      )}
      {profile.domains.length > 0 && <DomainTable pairs={profile.domains} />}
    </>
  );
}

function DomainTable({ pairs }: { pairs: Profile["domains"] }) {
  const { home } = useProject();
  const commonest = (side: "source" | "target") =>
    [...Map.groupBy(pairs, (pair) => pair[side])]
      .map(([name, its]) => [name, its.reduce((sum, { count }) => sum + count, 0)] as const)
      .sort((a, b) => b[1] - a[1])
      .slice(0, MOST_DOMAINS)
      .map(([name]) => name);
  const [sources, targets] = [commonest("source"), commonest("target")];
  const link = (domain: string) => (
    <Link to={`${home}/concordance?${new URLSearchParams({ domain })}`}>
      {domain.toLowerCase()}
    </Link>
  );
  return (
    <section className="card stack">
      <h2>Source and target domains</h2>
      <div className="sideways">
        <table className="heat">
          <caption>
            Rows: the commonest sources. Columns: the commonest targets. The downloads have every
            pair.
          </caption>
          <thead>
            <tr>
              <td />
              {targets.map((target) => (
                <th key={target}>{link(target)}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {sources.map((source) => (
              <tr key={source}>
                <th scope="row">{link(source)}</th>
                {targets.map((target) => {
                  const count = pairs.find(
                    (p) => p.source === source && p.target === target,
                  )?.count;
                  return (
                    <td key={target} style={heat(Math.sqrt((count ?? 0) / pairs[0]!.count))}>
                      {count}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
