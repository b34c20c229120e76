import {
  focusManager,
  type Query,
  QueryClient,
  type UseQueryOptions,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { transport } from "./client";
import { coalesce } from "./coalesce";
import type { Methods } from "./generated";
import { CallError } from "./transport";

type Result<M extends keyof Methods> = Awaited<ReturnType<Methods[M]>>;

export const queryClient = new QueryClient({
  defaultOptions: {
    // Baton is on this machine, so being offline means nothing, and a reconnect reads again.
    queries: { retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

// A file may have been edited in another program meanwhile, with this window in plain sight.
focusManager.setEventListener((onFocus) => {
  const listener = () => onFocus();
  addEventListener("focus", listener);
  return () => removeEventListener("focus", listener);
});

/** The methods whose answers a change can outdate. */
const live = new Set<unknown>([
  "AgentDrafts",
  "Artifacts",
  "Attempt",
  "AttemptArtifacts",
  "Board",
  "Compare",
  "CompareArtifact",
  "Delivery",
  "DeliveryBoard",
  "DeliverySettings",
  "Executions",
  "History",
  "LastResults",
  "Inbox",
  "Permissions",
  "Projects",
  "Review",
  "Reviews",
  "ReworkTree",
  "Task",
  "TaskChanges",
  "TaskDocument",
  "TaskSettings",
  "Timeline",
  "Usage",
  "Workflows",
] satisfies (keyof Methods)[]);

const outdated = {
  predicate: ({ queryKey, state }: Query) =>
    live.has(queryKey[0]) || (!!state.error && !(state.error instanceof CallError)),
};

/** Reads again what a change can outdate, and whatever a lost connection left unanswered. */
export const refreshLive = coalesce(async () => {
  await queryClient.cancelQueries(outdated); // an answer on its way may predate the change
  await queryClient.invalidateQueries(outdated);
});

export function reload(...methods: (keyof Methods)[]) {
  return Promise.all(methods.map((method) => queryClient.invalidateQueries({ queryKey: [method] })));
}

/** The answer of a method that only reads, kept up to date. */
export function useApi<M extends keyof Methods>(
  method: M,
  args: Parameters<Methods[M]>,
  options?: Omit<UseQueryOptions<Result<M>>, "queryKey" | "queryFn">,
) {
  return useQuery({
    queryKey: [method, ...args],
    queryFn: () => transport.call(method, args) as Promise<Result<M>>,
    ...options,
  });
}

/** Something a person does, with its progress and its error. By its name, a page that is opened later finds it. */
export function useAction<Input = void, Output = unknown>(act: (input: Input) => Promise<Output>, name?: string) {
  return useMutation({ mutationKey: name ? [name] : undefined, mutationFn: act, onSettled: refreshLive });
}
