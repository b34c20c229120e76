import "../board/board.css";
import { useTranslation } from "react-i18next";
import type { Delivery, NodeState } from "../api/generated";
import { useBuiltin } from "../i18n/builtin";
import { useDeliveryName } from "./names";

const marks: Record<string, string> = { completed: "done", skipped: "skipped", running: "current", waiting: "current" };

/** The stages of a plan and, given its execution's nodes, how far it has got. */
export function StageTrack({ stages, nodes }: { stages: string[]; nodes?: Record<string, NodeState> }) {
  const { t } = useTranslation();
  const name = useDeliveryName();
  return (
    <ol className="stage-track delivery-stages" aria-label={t("board.stages")}>
      {stages.map((stage) => {
        const mark = marks[nodes?.[stage]?.status ?? ""];
        return (
          <li key={stage} className="clip" data-stage={mark} aria-current={mark === "current" && "step"}>
            {name("stage", stage)}
          </li>
        );
      })}
    </ol>
  );
}

export function Reasons({ delivery }: { delivery: Delivery }) {
  const say = useBuiltin();
  const reasons = [...new Set(delivery.plan.reasons)];
  return (
    reasons.length > 0 && (
      <ul className="bullets" data-testid="reasons">
        {reasons.map((reason) => (
          <li key={reason}>{say(reason)}</li>
        ))}
      </ul>
    )
  );
}
