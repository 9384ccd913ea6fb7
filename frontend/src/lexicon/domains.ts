import { api } from "../api/client";
import type { DomainView } from "../api/types";
import { useProject } from "../projects/project";

export const useDomains = () =>
  api.useQuery("get", "/api/projects/{project_id}/domains", useProject().at).data;

export const domainName = (typed: string) => typed.trim().replace(/\s+/g, " ").toUpperCase();

/** The best matches first: by name, and then by description. With no search, the most used. */
export function matching(domains: DomainView[], search: string): DomainView[] {
  const wanted = domainName(search);
  const rank = ({ name, description, former_names }: DomainView) =>
    [
      name === wanted || former_names.includes(wanted),
      name.startsWith(wanted),
      name.includes(wanted),
      description.toUpperCase().includes(wanted),
    ].indexOf(true);
  return domains
    .filter((domain) => rank(domain) >= 0)
    .sort((a, b) => rank(a) - rank(b) || b.uses - a.uses);
}
