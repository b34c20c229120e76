import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { queryClient } from "../api/queries";

/** The parts of the bundle that the first screen can do without. */
const modules = {
  preview: () => import("../workbench/GraphPreview"),
  board: () => import("../board/BoardPage"),
  checklist: () => import("../board/Checklist"),
  execution: () => import("../execution/ExecutionPage"),
  workflow: () => import("../workflow/WorkflowPage"),
  reviews: () => import("../reviews/ReviewsPage"),
  settings: () => import("../settings/SettingsPage"),
  costs: () => import("../usage/CostsPage"),
  documents: () => import("../documents/DocumentsPage"),
};

type Name = keyof typeof modules;
type Module<N extends Name> = Awaited<ReturnType<(typeof modules)[N]>>;

const query = <N extends Name>(name: N) => ({
  queryKey: ["module", name],
  queryFn: modules[name] as () => Promise<Module<N>>,
  staleTime: Infinity,
  gcTime: Infinity,
  structuralSharing: false,
});

/** A module, once it has loaded. React's own lazy() would hold each page back for 300 ms. */
export const useModule = <N extends Name>(name: N) => useQuery({ ...query(name), throwOnError: true }).data;

/** Loads them all, one at a time, so that no page keeps a person waiting. */
export async function preloadModules() {
  for (const name of Object.keys(modules) as Name[]) await queryClient.prefetchQuery(query(name));
}

export function Deferred<N extends Name>({ name, children }: { name: N; children: (module: Module<N>) => ReactNode }) {
  const module = useModule(name);
  return module && children(module);
}
