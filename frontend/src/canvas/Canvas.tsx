import "@xyflow/react/base.css";
import "./canvas.css";
import { Background, Panel, ReactFlow, useReactFlow, useViewportStore } from "@xyflow/react";
import { Maximize, Minus, Network, Plus } from "lucide-react";
import { useCallback, useEffect, useLayoutEffect, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Workflow } from "../api/generated";
import { IconButton } from "../ui/Button";
import { Empty } from "../ui/Note";
import { type Box, type Direction, layOut } from "./layout";
import { type Marks, MarksContext } from "./marks";
import { type CardNode, NodeCard } from "./NodeCard";
import { Arrowheads, WireEdge, type WireEdgeType } from "./WireEdge";

const nodeTypes = { card: NodeCard };
const edgeTypes = { wire: WireEdge };
const minZoom = 0.1;
/** Smaller than this the names cannot be read, so a large graph opens on its start. */
const readableZoom = 0.55;
const margin = 24;
/** dagre recurses along a chain, and overflows the stack on much longer ones. */
const maxNodes = 1500;

interface Props extends Marks {
  workflow: Workflow;
  direction: Direction;
}

/** A workflow's graph, to look at and to pick nodes from. */
export function Canvas(props: Props) {
  const { t } = useTranslation();
  const count = props.workflow.nodes.length;
  if (count <= maxNodes) return <Graph {...props} />;
  return (
    <Empty icon={Network} title={t("canvas.tooLarge")}>
      {t("canvas.limit", { nodes: count, most: maxNodes })}
    </Empty>
  );
}

function Graph({ workflow, direction, ...marks }: Props) {
  const { t } = useTranslation();
  const { nodes, edges, boxes, bounds, start } = useMemo(() => toFlow(workflow, direction), [workflow, direction]);
  const [focused, setFocused] = useState<string>();
  return (
    <section className="canvas" aria-label={t("canvas.label")}>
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
  const { t } = useTranslation();
  const { getViewport, setViewport, zoomIn, zoomOut } = useReactFlow();
  const width = useViewportStore((viewport) => viewport.width);
  const height = useViewportStore((viewport) => viewport.height);

  const frame = useCallback(
    (least: number) => {
      const zoom = Math.max(
        least,
        Math.min(1, (width - 2 * margin) / bounds.width, (height - 2 * margin) / bounds.height),
      );
      // Along each axis, centre the graph if it fits, and otherwise come as near to centring its start as its ends allow.
      const offset = (room: number, from: number, length: number, focus: number) =>
        length * zoom <= room - margin
          ? room / 2 - (from + length / 2) * zoom
          : Math.min(margin - from * zoom, room / 2 - focus * zoom);
      void setViewport({
        zoom,
        x: offset(width, bounds.x, bounds.width, start.x + start.width / 2),
        y: offset(height, bounds.y, bounds.height, start.y + start.height / 2),
      });
    },
    [bounds, start, width, height, setViewport],
  );
  useLayoutEffect(() => frame(readableZoom), [frame]);

  // Pans no further than it takes to bring a node into view.
  useEffect(() => {
    if (!reveal || width === 0) return;
    const { x, y, zoom } = getViewport();
    const pan = (offset: number, room: number, from: number, length: number) =>
      Math.max(Math.min(offset, room - margin - (from + length) * zoom), margin - from * zoom);
    void setViewport({ zoom, x: pan(x, width, reveal.x, reveal.width), y: pan(y, height, reveal.y, reveal.height) });
  }, [reveal, width, height, getViewport, setViewport]);

  return (
    <Panel position="bottom-right" className="zoom">
      <IconButton icon={Minus} label={t("canvas.zoomOut")} onClick={() => zoomOut()} />
      <IconButton icon={Plus} label={t("canvas.zoomIn")} onClick={() => zoomIn()} />
      <IconButton icon={Maximize} label={t("canvas.fit")} onClick={() => frame(minZoom)} />
    </Panel>
  );
}
