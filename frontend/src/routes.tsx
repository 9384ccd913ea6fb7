import { Suspense } from "react";
import { createBrowserRouter, Outlet, type LoaderFunctionArgs } from "react-router";
import { AccountPage } from "./accounts/AccountPage";
import { JoinPage, ResetPage, SetupPage } from "./accounts/LinkPages";
import { SignedIn } from "./accounts/SignedIn";
import { AdjudicationPage } from "./adjudication/AdjudicationPage";
import { AgreementPage } from "./agreement/AgreementPage";
import { ReportPage } from "./agreement/ReportPage";
import { api, queries } from "./api/client";
import { ExportPage } from "./exports/ExportPage";
import { SheetAgreementPage } from "./imports/SheetAgreementPage";
import { ConcordancePage } from "./findings/ConcordancePage";
import { FindingsPage } from "./findings/FindingsPage";
import { LexiconPage } from "./lexicon/LexiconPage";
import { CodebookPage } from "./projects/CodebookPage";
import { ProjectLog } from "./projects/Log";
import { ProjectLayout } from "./projects/ProjectLayout";
import { ProjectsPage } from "./projects/ProjectsPage";
import { SettingsPage } from "./projects/SettingsPage";
import { TeamPage } from "./projects/TeamPage";
import { RoundsPage } from "./rounds/RoundsPage";
import { SuggestionsPage } from "./suggestions/SuggestionsPage";
import { TextsPage } from "./texts/TextsPage";
import { ErrorPage, Loading } from "./ui/Page";
import { WorkspacePage } from "./workspace/WorkspacePage";

/** All at once, before the page is drawn. Left to the components, each would wait for the last. */
async function prefetch({ params }: LoaderFunctionArgs) {
  const at = { params: { path: { project_id: Number(params.projectId) } } };
  const once = { staleTime: Infinity };
  const lists = params.assignmentId ? [] : (["rounds", "texts", "assignments"] as const);
  const session = await queries.fetchQuery(
    api.queryOptions("get", "/api/session", undefined, once),
  );
  if (!session.account) return null; // or the refusals would be remembered after signing in
  await Promise.all([
    queries.prefetchQuery(api.queryOptions("get", "/api/choices", {}, once)),
    queries.prefetchQuery(api.queryOptions("get", "/api/projects/{project_id}", at, once)),
    ...lists.map((list) =>
      queries.prefetchQuery(
        api.queryOptions("get", `/api/projects/{project_id}/${list}`, at, once),
      ),
    ),
  ]);
  return null;
}

const projectPages = [
  { index: true, element: <TextsPage /> },
  { path: "rounds", element: <RoundsPage /> },
  { path: "agreement", element: <AgreementPage /> },
  { path: "agreement/:reportId", element: <ReportPage /> },
  { path: "adjudication", element: <AdjudicationPage /> },
  { path: "findings", element: <FindingsPage /> },
  { path: "concordance", element: <ConcordancePage /> },
  { path: "lexicon", element: <LexiconPage /> },
  { path: "codebook", element: <CodebookPage /> },
  { path: "suggestions", element: <SuggestionsPage /> },
  { path: "log", element: <ProjectLog /> },
  { path: "export", element: <ExportPage /> },
  { path: "team", element: <TeamPage /> },
  { path: "settings", element: <SettingsPage /> },
];

export const router = createBrowserRouter([
  {
    element: (
      <Suspense fallback={<Loading />}>
        <Outlet />
      </Suspense>
    ),
    hydrateFallbackElement: <Loading />,
    errorElement: <ErrorPage />,
    children: [
      { path: "setup/:token", element: <SetupPage /> },
      { path: "join/:token", element: <JoinPage /> },
      { path: "reset/:token", element: <ResetPage /> },
      {
        element: <SignedIn />,
        children: [
          { index: true, element: <ProjectsPage /> },
          { path: "sheet", element: <SheetAgreementPage /> },
          { path: "account", element: <AccountPage /> },
          {
            path: "projects/:projectId",
            loader: prefetch,
            element: <ProjectLayout />,
            children: projectPages,
          },
          {
            path: "projects/:projectId/annotate/:assignmentId",
            loader: prefetch,
            element: <WorkspacePage />,
          },
        ],
      },
    ],
  },
]);
