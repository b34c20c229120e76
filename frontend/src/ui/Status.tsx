import {
  Circle,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleSlash,
  CircleStop,
  CircleX,
  Clock,
  Drama,
  Hand,
  Unplug,
} from "lucide-react";
import { useTranslation } from "react-i18next";

const icons = {
  pending: CircleDashed,
  queued: Clock,
  running: CircleDot,
  waiting: Hand,
  paused: CirclePause,
  interrupted: Unplug,
  completed: CircleCheck,
  skipped: CircleSlash,
  failed: CircleX,
  stopped: CircleStop,
};

type Known = keyof typeof icons;

/** The status of an execution, a node or an attempt. Each has its own shape as well as its colour. */
export function StatusIcon({ status }: { status: string }) {
  const { t } = useTranslation();
  const Icon = icons[status as Known] ?? Circle;
  return <Icon className={`status ${status}`} role="img" aria-label={t(`status.${status as Known}`)} />;
}

export function StatusBadge({ status, ...rest }: { status: string; "data-testid"?: string }) {
  const { t } = useTranslation();
  const Icon = icons[status as Known] ?? Circle;
  return (
    <span className={`badge status ${status}`} data-status={status} {...rest}>
      <Icon />
      {t(`status.${status as Known}`)}
    </span>
  );
}

export function RehearsalBadge() {
  const { t } = useTranslation();
  return (
    <span className="badge" title={t("run.rehearseHint")} data-testid="rehearsal">
      <Drama />
      {t("execution.rehearsal")}
    </span>
  );
}
