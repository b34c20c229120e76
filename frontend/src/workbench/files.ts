import { api } from "../api/client";
import { beginImport } from "../moving/importing";
import { links, navigate } from "../shell/route";

/** Opens a file where it is. */
export const openWorkflow = async (path: string) => navigate(links.workflow((await api.Workflow(path, 0)).ref));

/** Saves a copy of a file among Baton's own workflows, and opens that. What dsh-workflow saved gets a dialog first. */
export async function importWorkflow(path: string) {
  if (!(await beginImport(path))) navigate(links.workflow((await api.Import(path)).id));
}
