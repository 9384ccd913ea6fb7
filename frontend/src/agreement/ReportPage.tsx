import { useParams } from "react-router";
import { api, client, dataOf } from "../api/client";
import { useProject } from "../projects/project";
import { Heading } from "../ui/Page";
import { ReportView } from "./ReportView";

const ROUTE = "/api/projects/{project_id}/reports/{report_id}";

export function ReportPage() {
  const path = { ...useProject().path, report_id: Number(useParams().reportId) };
  const report = api.useSuspenseQuery(
    "get",
    ROUTE,
    { params: { path } },
    { staleTime: Infinity },
  ).data;
  return (
    <>
      <Heading title={`Agreement in “${report.round}”`} />
      <ReportView
        report={report}
        reportKey={`stored ${path.report_id}`}
        loadItems={(query) => dataOf(client.GET(`${ROUTE}/items`, { params: { path, query } }))}
      />
    </>
  );
}
