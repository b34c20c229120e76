import { api } from "../api/client";
import type { Project } from "../api/generated";
import { reload, useApi } from "../api/queries";
import { createPreference, useStore } from "../ui/store";

// The page remembers its own choice, so that a command run in another folder does not move it.
const chosen = createPreference("project");

/** The folder being worked in: null if there is none yet, and undefined until that is known. */
export function useProject(): Project | null | undefined {
  const dir = useStore(chosen);
  const projects = useApi("Projects", []).data;
  return projects && (projects.find((project) => project.dir === dir) ?? projects[0] ?? null);
}

export async function openProject(dir: string) {
  chosen.set((await api.OpenProject(dir)).dir);
  await reload("Projects", "ProjectWorkflows");
}
