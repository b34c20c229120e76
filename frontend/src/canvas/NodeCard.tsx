import { type Node as FlowNode, Handle, type NodeProps, Position } from "@xyflow/react";
import clsx from "clsx";
import {
  Bot,
  CircleAlert,
  CircleHelp,
  Eye,
  Flag,
  Layers,
  type LucideIcon,
  Play,
  SquareTerminal,
  UserRound,
  Workflow,
} from "lucide-react";
import { memo, use } from "react";
import { useTranslation } from "react-i18next";
import type { Node } from "../api/generated";
import { useBuiltinName } from "../i18n/builtin";
import { StatusIcon } from "../ui/Status";
import { isTerminal } from "./layout";
import { MarksContext } from "./marks";

export const typeIcons: Record<string, LucideIcon> = {
  start: Play,
  end: Flag,
  agent: Bot,
  check: SquareTerminal,
  human_task: UserRound,
  map: Layers,
  subworkflow: Workflow,
};

export type CardNode = FlowNode<{ node: Node; faulty: boolean }, "card">;

export function NodeCard({ id, data }: NodeProps<CardNode>) {
  const { states, selected, onSelect } = use(MarksContext);
  const status = states && (states[id]?.status ?? "pending");
  return (
    <>
      <Handle type="target" position={Position.Left} isConnectable={false} />
      <Card {...data} status={status} selected={selected === id} onSelect={onSelect} />
      <Handle type="source" position={Position.Right} isConnectable={false} />
    </>
  );
}

type CardProps = CardNode["data"] & { status?: string; selected: boolean; onSelect?: (node: string) => void };

export const Card = memo(function Card({ node, faulty, status, selected, onSelect }: CardProps) {
  const { t } = useTranslation();
  const say = useBuiltinName();
  const Icon = typeIcons[node.type] ?? CircleHelp;
  const terminal = isTerminal(node);
  return (
    <button
      type="button"
      className={clsx("node", { terminal, faulty, disabled: node.disabled })}
      data-testid={`node-${node.id}`}
      data-status={status}
      aria-pressed={selected}
      onClick={() => onSelect?.(node.id)}
    >
      <Icon />
      <span className="lines">
        <span>{say(node.name)}</span>
        {!terminal && (
          <span className={clsx("hint", node.type === "check" && "mono")}>
            {node.disabled ? t("workflow.disabled") : say(node.summary)}
          </span>
        )}
      </span>
      {node.review && !status && <Eye role="img" aria-label={t("workflow.reviewed")} />}
      {faulty && <CircleAlert className="status failed" role="img" aria-label={t("workflow.faulty")} />}
      {status && !terminal && <StatusIcon status={status} />}
    </button>
  );
});
