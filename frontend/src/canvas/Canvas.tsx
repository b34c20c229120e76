import "@xyflow/react/base.css";
import "./canvas.css";
import { Background, Panel, ReactFlow } from "@xyflow/react";
import { Network } from "lucide-react";
import { useEffect, useLayoutEffect, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Workflow } from "../api/generated";
import { Empty } from "../ui/Note";
import { minZoom, useCamera, ZoomButtons } from "./camera";
import { type Box, type Direction, layOut, maxNodes } from "./layout";
import { type Marks, MarksContext } from "./marks";
import { type CardNode, NodeCard } from "./NodeCard";
import { Arrowheads, WireEdge, type WireEdgeType } from "./WireEdge";

const nodeTypes = { card: NodeCard };
const edgeTypes = { wire: WireEdge };
const smallZoom = 0.7;

interface Props extends Marks {
  workflow: Workflow;
  direction: Direction;
}

/** A workflow's graph, to look at and to pick nodes from. */
export function Canvas(props: Props) {
  const count = props.workflow.nodes.length;
  return count <= maxNodes ? <Graph {...props} /> : <TooLarge count={count} />;
}

export function TooLarge({ count }: { count: number }) {
  const { t } = useTranslation();
  return (
    <Empty icon={Network} title={t("canvas.tooLarge")}>
      {t("canvas.limit", { nodes: count, most: maxNodes })}
    </Empty>
  );
}

function Graph({ workflow, direction, ...marks }: Props) {
  const { t } = useTranslation();
  const { nodes, edges, boxes, bounds, start } = useMemo(() => toFlow(workflow, direction), [workflow, direction]);
  const [small, setSmall] = useState(false);
  const [focused, setFocused] = useState<string>();
  return (
    <section className={small ? "canvas small" : "canvas"} aria-label={t("canvas.label")}>
      <Arrowheads />
      <MarksContext value={marks}>
        <ReactFlow
          nodes={nodes}
          edges={edges}
          nodeTypes={nodeTypes}
          edgeTypes={edgeTypes}
          minZoom={minZoom}
          maxZoom={1.5}
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
          zoomOnDoubleClick={false}
          panActivationKeyCode={null}
          onlyRenderVisibleElements={nodes.length > 100}
          onFocus={({ target }) => setFocused(target.closest<HTMLElement>(":has(> .node:focus-visible)")?.dataset.id)}
          onMove={(_, { zoom }) => setSmall(zoom < smallZoom)}
          onBlur={() => setFocused(undefined)}
          proOptions={{ hideAttribution: true }}
        >
          <Background gap={18} />
          <Zoom bounds={bounds} start={start} reveal={boxes.get(focused ?? marks.selected ?? "")} />
        </ReactFlow>
      </MarksContext>
    </section>
  );
}

function toFlow(workflow: Workflow, direction: Direction) {
  const { boxes, wires, bounds } = layOut(workflow, direction);
  const faulty = new Set(workflow.problems.map((problem) => problem.node));
  const nodes = workflow.nodes.map((node): CardNode => {
    const { x, y, ...size } = boxes.get(node.id) as Box;
    return { id: node.id, type: "card", position: { x, y }, ...size, data: { node, faulty: faulty.has(node.id) } };
  });
  const edges = wires.map(
    (wire): WireEdgeType => ({
      id: `${wire.index}`,
      type: "wire",
      source: wire.edge.from,
      target: wire.edge.to,
      data: { wire },
    }),
  );
  const start = boxes.get(workflow.nodes.find((node) => node.type === "start")?.id ?? "") ?? bounds;
  return { nodes, edges, boxes, bounds, start };
}

function Zoom({ bounds, start, reveal }: { bounds: Box; start: Box; reveal?: Box }) {
  const camera = useCamera();
  useLayoutEffect(() => camera.open(bounds, start), [camera, bounds, start]);
  useEffect(() => reveal && camera.reveal(reveal), [camera, reveal]);
  return (
    <Panel position="bottom-right" className="zoom">
      <ZoomButtons onFit={() => camera.fit(bounds)} />
    </Panel>
  );
}
