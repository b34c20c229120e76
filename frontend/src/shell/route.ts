import { useSyncExternalStore } from "react";

export type Route =
  | { page: "workbench" | "documents" | "costs" | "unknown" }
  | { page: "workflows" | "executions" | "reviews" | "settings" | "board"; id: string };

export const links = {
  workbench: "#/",
  reviews: "#/reviews",
  executions: "#/executions",
  settings: "#/settings",
  documents: "#/documents",
  costs: "#/costs",
  board: "#/board",
  task: (id: string) => `#/board/${encodeURIComponent(id)}`,
  card: (delivery: string, key: string) =>
    `#/board/delivery/${encodeURIComponent(delivery)}/${encodeURIComponent(key)}`,
  workflow: (ref: string) => `#/workflows/${encodeURIComponent(ref)}`,
  execution: (id: string) => `#/executions/${encodeURIComponent(id)}`,
  review: (id: string) => `#/reviews/${encodeURIComponent(id)}`,
};

export function parseRoute(hash: string): Route {
  const [page = "", ...rest] = hash.replace(/^#?\/?/, "").split("/");
  if (page === "") return { page: "workbench" };
  if (page === "documents" || page === "costs") return { page };
  try {
    const id = decodeURIComponent(rest.join("/"));
    if (
      page === "reviews" ||
      page === "executions" ||
      page === "settings" ||
      page === "board" ||
      (id && page === "workflows")
    )
      return { page, id };
  } catch {
    // A broken escape names no page.
  }
  return { page: "unknown" };
}

export function navigate(link: string) {
  location.hash = link;
}

function subscribe(listener: () => void) {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

export function useRoute(): Route {
  return parseRoute(useSyncExternalStore(subscribe, () => location.hash));
}
