import { useTranslation } from "react-i18next";
import type { Execution } from "../api/generated";
import { useFormat } from "../i18n";
import { useBuiltin } from "../i18n/builtin";
import { links } from "../shell/route";
import { Note } from "../ui/Note";
import { Facts, Section } from "../ui/Page";
import { PlainText } from "../ui/PlainText";
import { Ago, Elapsed } from "../ui/Time";
import type { Chart } from "./chart";
import { Decisions } from "./Decisions";
import type { Focus } from "./focus";
import { Result } from "./Result";
import { ReworkTree } from "./ReworkTree";
import { useNodeName } from "./revision";
import { Scroll } from "./Scroll";
import { WorkingDirectory } from "./WorkingDirectory";

interface Props {
  execution: Execution;
  chart: Chart;
  onPick: (focus: Focus) => void;
  onCompare: (other: string) => void;
}

export function Overview({ execution, chart, onPick, onCompare }: Props) {
  const { t } = useTranslation();
  const format = useFormat();
  const say = useBuiltin();
  const nameOf = useNodeName(execution);
  const notices = execution.attempts.flatMap(({ node, notices }) =>
    notices.map((text) => `${nameOf(node)}: ${say(text)}`),
  );
  return (
    <Scroll className="grow">
      <div className="sections">
        <WorkingDirectory execution={execution} />
        {notices.length > 0 && (
          <Note>
            <div className="prose" data-testid="notices">
              <PlainText text={[...new Set(notices)].join("\n")} />
            </div>
          </Note>
        )}
        {execution.ended_at && <Result execution={execution} onPick={onPick} />}
        {execution.request && (
          <Section title={t("run.request")}>
            <div className="prose">
              <PlainText text={execution.request} />
            </div>
          </Section>
        )}
        {(execution.parent || execution.reworks.length > 0) && (
          <Section title={t("rework.tree")}>
            <ReworkTree current={execution} onCompare={onCompare} />
          </Section>
        )}
        {execution.decided.length > 0 && (
          <Section title={t("execution.decisions")}>
            <Decisions reviews={execution.decided} nameOf={nameOf} onPick={onPick} />
          </Section>
        )}
        <Section title={t("execution.details")}>
          <Facts
            facts={[
              [
                t("common.workflow"),
                <a key="link" href={links.workflow(execution.workflow_id)}>
                  {execution.workflow} · {t("workflow.revision", { revision: execution.revision })}
                </a>,
              ],
              [t("common.folder"), execution.dir],
              [t("common.agent"), execution.agent],
              [t("execution.started"), <Ago key="ago" time={execution.started_at} />],
              [t("execution.duration"), <Elapsed key="elapsed" of={execution} />],
              [t("timeline.worked"), chart.worked > 0 && format.duration(chart.worked)],
              [t("timeline.waited"), chart.waited > 0 && format.duration(chart.waited)],
              [t("execution.id"), execution.id],
            ]}
          />
        </Section>
      </div>
    </Scroll>
  );
}
