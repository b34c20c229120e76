import "./costs.css";
import { keepPreviousData } from "@tanstack/react-query";
import { Coins, Download } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api, inWindow } from "../api/client";
import type { Usage, UsageRow } from "../api/generated";
import { useAction, useApi } from "../api/queries";
import { download } from "../artifacts/outside";
import { useFormat } from "../i18n";
import { useCommands } from "../shell/commands";
import { links } from "../shell/route";
import { Button } from "../ui/Button";
import { Empty, ErrorNote, Loaded } from "../ui/Note";
import { Page } from "../ui/Page";
import { useDraft } from "../ui/store";
import { DayChart } from "./DayChart";
import { Filters, folderNames, lastMonth, requestOf } from "./Filters";
import { fresh, type Measure, measures } from "./measures";
import { UsageTable } from "./UsageTable";
import { useFigures } from "./useFigures";

export function CostsPage() {
  const { t } = useTranslation();
  const [filter, setFilter] = useDraft("costs filter", lastMonth);
  const request = requestOf(filter);
  const query = useApi("Usage", [request], { placeholderData: keepPreviousData });
  const spenders = query.data?.projects.map((project) => project.name) ?? [];
  const exporting = useAction(async () =>
    inWindow ? api.SaveUsage(t("costs.export"), request) : download(await api.DownloadUsage(request)),
  );
  useCommands([spenders.length > 0 && { title: t("costs.export"), icon: Download, run: exporting.mutate }]);

  return (
    <Page
      title={t("costs.title")}
      actions={
        <Button
          icon={Download}
          busy={exporting.isPending}
          disabled={!spenders.length}
          onClick={() => exporting.mutate()}
        >
          {t("costs.export")}
        </Button>
      }
    >
      <ErrorNote error={exporting.error} />
      <div className="scroll">
        <div className="sections costs">
          <Filters filter={filter} onFilter={setFilter} spenders={spenders} />
          <Loaded query={query}>
            {(usage) =>
              spenders.length > 0 ? (
                <Figures usage={usage} onProject={(dir) => setFilter({ ...filter, dir })} />
              ) : (
                <Empty icon={Coins} title={t("costs.none")}>
                  {t("costs.noneHint")}
                </Empty>
              )
            }
          </Loaded>
        </div>
      </div>
    </Page>
  );
}

function Figures({ usage, onProject }: { usage: Usage; onProject: (dir: string) => void }) {
  const [measure, setMeasure] = useDraft<Measure>("costs measure", "tokens");
  const folders = folderNames(usage.projects.map((project) => project.name));
  const project = ({ name }: UsageRow) => (
    <button type="button" className="link" onClick={() => onProject(name)}>
      {folders.get(name)}
    </button>
  );
  const execution = ({ name, title }: UsageRow) => <a href={links.execution(name)}>{title}</a>;
  return (
    <>
      <Totals usage={usage} measure={measure} onMeasure={setMeasure} />
      <DayChart usage={usage} measure={measure} />
      <UsageTable
        usage={usage}
        measure={measure}
        groups={[
          { by: "stage", rows: usage.stages },
          { by: "role", rows: usage.roles },
          { by: "project", rows: usage.projects, label: project },
          { by: "model", rows: usage.models },
          { by: "execution", rows: usage.executions, label: execution },
        ]}
      />
    </>
  );
}

/** The four totals, of which the chosen one is what the charts draw. */
function Totals({ usage, measure, onMeasure }: { usage: Usage; measure: Measure; onMeasure: (to: Measure) => void }) {
  const { t } = useTranslation();
  const format = useFormat();
  const figures = useFigures(usage.currency);
  const { total } = usage;
  const details = {
    tokens: total.tokens && t("costs.freshTotal", { tokens: format.compact(fresh(total)) }),
    hitRate: total.tokens && t("costs.cachedTotal", { tokens: format.compact(total.tokens.cache_read) }),
    time: t("costs.attempts", { number: format.count(total.attempts) }),
    cost:
      total.tokens &&
      (total.cost === null ? t("costs.noPrice") : t("costs.calls", { number: format.count(total.calls) })),
  };
  return (
    <fieldset className="columns cost-totals" aria-label={t("costs.charted")}>
      {measures.map((one) => (
        <label key={one} className="card" data-testid={`total-${one}`}>
          <input type="radio" name="measure" checked={one === measure} onChange={() => onMeasure(one)} />
          <span className="hint">{t(`costs.measure.${one}`)}</span>
          <strong className="clip">{figures.of(total, one)}</strong>
          <span className="hint clip">{details[one]}</span>
        </label>
      ))}
    </fieldset>
  );
}
