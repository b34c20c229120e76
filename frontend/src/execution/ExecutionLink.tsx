import { useTranslation } from "react-i18next";
import type { ExecutionSummary } from "../api/generated";
import { useBuiltinName } from "../i18n/builtin";
import { links } from "../shell/route";
import { StatusIcon } from "../ui/Status";
import { Ago } from "../ui/Time";

/** What tells an execution apart in a list, as the inside of an item. */
export function ExecutionLine({ execution }: { execution: ExecutionSummary }) {
  const { t } = useTranslation();
  const { status, title, rehearsal, parent, started_at } = execution;
  const workflow = useBuiltinName()(execution.workflow);
  const about = [rehearsal && t("execution.rehearsal"), parent && t("rework.at", { node: parent.node }), workflow];
  return (
    <>
      <StatusIcon status={status} />
      <span className="lines">
        <span>{title || workflow}</span>
        <span className="hint">{about.filter(Boolean).join(" · ")}</span>
      </span>
      <span className="hint fixed">
        <Ago time={started_at} />
      </span>
    </>
  );
}

export function ExecutionLink({ execution, current }: { execution: ExecutionSummary; current?: boolean }) {
  return (
    <a
      className="item tall"
      href={links.execution(execution.id)}
      aria-current={current && "page"}
      data-testid="execution"
    >
      <ExecutionLine execution={execution} />
    </a>
  );
}
