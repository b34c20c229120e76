import { useInfiniteQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import { ExecutionLink } from "../execution/ExecutionLink";
import { Empty, ErrorNote } from "../ui/Note";
import { VirtualList } from "../ui/VirtualList";

const limit = 50;

export function RecentExecutions() {
  const { t } = useTranslation();
  const { data, error, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: ["Executions"],
    queryFn: ({ pageParam }) => api.Executions({ limit, before: pageParam }),
    initialPageParam: "",
    getNextPageParam: (page) => page[limit - 1]?.id,
    gcTime: 0, // every page that is kept is read again on a change
  });
  const executions = data?.pages.flat();
  return (
    <aside className="side right executions" aria-label={t("workbench.executions")}>
      <h2 className="caption">{t("workbench.executions")}</h2>
      {!executions ? (
        <ErrorNote error={error} />
      ) : executions.length === 0 ? (
        <Empty icon={History} title={t("workbench.noExecutions")}>
          {t("workbench.noExecutionsHint")}
        </Empty>
      ) : (
        <VirtualList
          label={t("workbench.executions")}
          items={executions}
          rowHeight={48}
          keyOf={({ id }) => id}
          onNearEnd={hasNextPage && !isFetching && !error ? fetchNextPage : undefined}
        >
          {(execution) => <ExecutionLink execution={execution} />}
        </VirtualList>
      )}
    </aside>
  );
}
