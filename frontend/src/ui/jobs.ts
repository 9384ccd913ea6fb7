import type { JobView } from "../api/types";

export const isAtWork = (job?: Pick<JobView, "state"> | null) =>
  job?.state === "queued" || job?.state === "running" || job?.state === "waiting";
