import { useState } from "react";
import { api } from "../api/client";
import type { LogPage } from "../api/types";
import { moment } from "../ui/format";
import { Heading } from "../ui/Page";
import { Pager } from "../ui/Pager";
import { useProject } from "./project";

export function ProjectLog() {
  const [page, setPage] = useState(0);
  const params = { path: useProject().path, query: { page } };
  const log = api.useSuspenseQuery("get", "/api/projects/{project_id}/log", { params }).data;
  return (
    <>
      <Heading title="Log" />
      <Events {...{ log, page }} onPage={setPage} />
    </>
  );
}

export function ServerLog() {
  const [page, setPage] = useState(0);
  const log = api.useSuspenseQuery("get", "/api/log", { params: { query: { page } } }).data;
  if (!log.total) return null;
  return (
    <section className="card stack">
      <h2>The server’s log</h2>
      <Events {...{ log, page }} onPage={setPage} />
    </section>
  );
}

function Events(props: { log: LogPage; page: number; onPage: (page: number) => void }) {
  const { log, page, onPage } = props;
  return (
    <>
      <table>
        <thead>
          <tr>
            <th>When</th>
            <th>Who</th>
            <th>What</th>
          </tr>
        </thead>
        <tbody>
          {log.events.map(({ at, who, action, about }, n) => (
            <tr key={n}>
              <td>{moment(at)}</td>
              <td>{who}</td>
              <td>
                {action} <bdi className="quiet">{about}</bdi>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <Pager size={log.page_size} total={log.total} {...{ page, onPage }} />
    </>
  );
}
