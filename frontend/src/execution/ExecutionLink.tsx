import { useTranslation } from "react-i18next";
import type { ExecutionSummary } from "../api/generated";
import { links } from "../shell/route";
import { StatusIcon } from "../ui/Status";
import { Ago } from "../ui/Time";

export function ExecutionLink({ execution, current }: { execution: ExecutionSummary; current?: boolean }) {
  const { t } = useTranslation();
  const { id, status, title, workflow, rehearsal, parent, started_at } = execution;
  const about = [rehearsal && t("execution.rehearsal"), parent && t("rework.at", { node: parent.node }), workflow];
  return (
    <a className="item tall" href={links.execution(id)} aria-current={current && "page"} data-testid="execution">
      <StatusIcon status={status} />
      <span className="lines">
        <span>{title || workflow}</span>
        <span className="hint">{about.filter(Boolean).join(" · ")}</span>
      </span>
      <span className="hint fixed">
        <Ago time={started_at} />
      </span>
    </a>
  );
}
