import { createContext, use } from "react";
import type { DomainView, ProjectView } from "../api/types";

interface Setting {
  project: ProjectView;
  classes: Record<string, string>;
  domains: DomainView[];
}

/** What the panel needs from the server. Asking the query cache with every key takes too long. */
export const SettingContext = createContext<Setting | null>(null);

export const useSetting = () => use(SettingContext)!;
