import { useParams } from "react-router";
import { api, client, dataOf } from "../api/client";
import { useProject } from "../projects/project";
import { Downloads, RESULT_KINDS } from "../ui/Downloads";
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
      <Heading title={`Agreement in “${report.round}”`}>
        <Downloads
          path={`/api/projects/${path.project_id}/reports/${path.report_id}/download`}
          kinds={{ ...RESULT_KINDS, ratings: "Ratings and R script" }}
        />
      </Heading>
      <details className="card">
        <summary>A methods paragraph for your paper</summary>
        {report.methods.map((paragraph) => (
          <p key={paragraph} className="quotation">
            {paragraph}
          </p>
        ))}
      </details>
      <ReportView
        report={report}
        reportKey={`stored ${path.report_id}`}
        loadItems={(query) => dataOf(client.GET(`${ROUTE}/items`, { params: { path, query } }))}
      />
    </>
  );
}
