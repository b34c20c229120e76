import { api } from "../api/client";
import type { ImportSurvey } from "../api/generated";
import { createStore } from "../ui/store";

/** What the import dialog is open for. */
export const importing = createStore<ImportSurvey | null>(null);

/** Opens the dialog for a data directory or a workflow of dsh-workflow's, and gives false for any other path. */
export async function beginImport(path: string) {
  importing.set(await api.SurveyImport(path));
  return importing.get() !== null;
}
