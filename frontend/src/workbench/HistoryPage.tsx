import "./workbench.css";
import { keepPreviousData } from "@tanstack/react-query";
import { History, SearchX } from "lucide-react";
import { useMemo } from "react";
import { useTranslation } from "react-i18next";
import { useApi } from "../api/queries";
import { useFormat } from "../i18n";
import { links } from "../shell/route";
import { Input, Select } from "../ui/Form";
import { Empty, ErrorNote } from "../ui/Note";
import { Page } from "../ui/Page";
import { RehearsalBadge, StatusIcon } from "../ui/Status";
import { useDraft } from "../ui/store";
import { Ago, Elapsed } from "../ui/Time";
import { VirtualList } from "../ui/VirtualList";

const limit = 50;
const statuses = ["running", "waiting", "paused", "completed", "failed", "stopped"] as const;

interface Filter {
  text: string;
  status: string;
}

/** The stretch that holds a row. Only those on the screen are kept, so a change costs the same however far down. */
const useStretch = (filter: Filter, index: number) =>
  useApi("History", [{ ...filter, offset: index - (index % limit), limit }], {
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  });

export function HistoryPage() {
  const { t } = useTranslation();
  const [filter, setFilter] = useDraft<Filter>("history", { text: "", status: "" });
  const { data, error } = useStretch(filter, 0);
  const total = data?.total;
  const indexes = useMemo(() => [...Array(total ?? 0).keys()], [total]);
  return (
    <Page
      title={t("nav.executions")}
      detail={<span className="muted fixed">{useFormat().count(total ?? 0)}</span>}
      actions={
        <>
          <Input
            type="search"
            className="history-search"
            aria-label={t("history.search")}
            placeholder={t("history.search")}
            value={filter.text}
            onValue={(text) => setFilter({ ...filter, text })}
          />
          <Select
            aria-label={t("history.status")}
            options={[["", t("history.any")], ...statuses.map((name): [string, string] => [name, t(`status.${name}`)])]}
            value={filter.status}
            onValue={(status) => setFilter({ ...filter, status })}
          />
        </>
      }
    >
      <ErrorNote error={error} />
      {total !== 0 ? (
        <VirtualList
          key={`${filter.status} ${filter.text}`}
          className="history"
          label={t("nav.executions")}
          items={indexes}
          rowHeight={36}
          keyOf={Number}
        >
          {(index) => <Row filter={filter} index={index} />}
        </VirtualList>
      ) : filter.text || filter.status ? (
        <Empty icon={SearchX} title={t("history.noMatch")}>
          {t("history.noMatchHint")}
        </Empty>
      ) : (
        <Empty icon={History} title={t("workbench.noExecutions")}>
          {t("workbench.noExecutionsHint")}
        </Empty>
      )}
    </Page>
  );
}

function Row({ filter, index }: { filter: Filter; index: number }) {
  const { t } = useTranslation();
  const execution = useStretch(filter, index).data?.executions[index % limit];
  if (!execution) return null;
  const { id, status, title, workflow, rehearsal, parent, project, started_at } = execution;
  return (
    <a className="item" href={links.execution(id)} data-testid="execution">
      <StatusIcon status={status} />
      <span className="row grow">
        <span className="clip">{title || workflow}</span>
        {parent && <span className="badge">{t("history.rework")}</span>}
        {rehearsal && <RehearsalBadge />}
      </span>
      <span className="hint clip workflow">{workflow}</span>
      <span className="hint clip project" title={project}>
        {!rehearsal && project.split(/[\\/]/).at(-1)}
      </span>
      <span className="hint when">
        <Elapsed of={execution} />
      </span>
      <span className="hint when">
        <Ago time={started_at} />
      </span>
    </a>
  );
}
