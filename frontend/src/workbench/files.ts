import { api } from "../api/client";
import { links, navigate } from "../shell/route";

/** Opens a file where it is. */
export const openWorkflow = async (path: string) => navigate(links.workflow((await api.Workflow(path, 0)).ref));

/** Saves a copy of a file among Baton's own workflows, and opens that. */
export const importWorkflow = async (path: string) => navigate(links.workflow((await api.Import(path)).id));
