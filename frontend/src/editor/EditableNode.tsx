import { type Node as FlowNode, Handle, type NodeProps, Position } from "@xyflow/react";
import clsx from "clsx";
import { createContext, memo, use } from "react";
import type { Node } from "../api/generated";
import type { Direction } from "../canvas/layout";
import { Card } from "../canvas/NodeCard";
import type { Detail } from "./sight";

export type EditableNodeType = FlowNode<{ node: Node; problem?: string; direction: Direction }, "editable">;

export const DetailContext = createContext<Detail>("full");

export function EditableNode({ data, selected }: NodeProps<EditableNodeType>) {
  return <Face {...data} selected={!!selected} />;
}

const Face = memo(function Face({
  node,
  problem,
  direction,
  selected,
}: EditableNodeType["data"] & { selected: boolean }) {
  if (use(DetailContext) === "far") return <div className={clsx("far-node", { selected, faulty: problem })} />;
  return (
    <>
      <Card node={node} faulty={!!problem} selected={selected} />
      {node.type !== "end" && (
        <Handle
          type="source"
          position={direction === "down" ? Position.Bottom : Position.Right}
          data-testid={`port-${node.id}`}
        />
      )}
      {problem && (
        <p className="node-problem">
          <span>{problem}</span>
        </p>
      )}
    </>
  );
});
