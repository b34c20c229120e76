import { useReactFlow, useViewportStore, ViewportPortal } from "@xyflow/react";
import clsx from "clsx";
import { memo, type PointerEvent, use } from "react";
import type { Edge, Point } from "../api/generated";
import { centreOf, distance } from "../canvas/curve";
import type { Box, Wire } from "../canvas/layout";
import { isLabelled, WireLabel } from "../canvas/WireEdge";
import { FarContext } from "./EditableNode";
import { snap } from "./placement";
import { drag, edgeOf } from "./pointer";
import { useSession } from "./session";
import type { DrawnGraph } from "./useGraph";

/** The view is rounded outwards to this many pixels, so that most frames of a pan draw nothing anew. */
const tile = 256;

interface Props {
  graph: DrawnGraph;
  /** The edge that is selected, and the one that a node would be dropped on. */
  selected?: string;
  target?: string;
  faulty: Set<string>;
  onBend(edge: string, points: Point[]): void;
}

function useSight() {
  const sight = useViewportStore(({ transform: [x, y, zoom], width, height }) => {
    const size = tile * 2 ** Math.round(-Math.log2(zoom));
    const [near, far] = [(at: number) => Math.floor(at / zoom / size), (at: number) => Math.ceil(at / zoom / size)];
    return [near(-x), near(-y), far(width - x), far(height - y)].map((tiles) => tiles * size).join();
  });
  return sight.split(",").map(Number) as [left: number, top: number, right: number, bottom: number];
}

/** The edges that are in sight, in one drawing. From afar they are one path. */
export function Wires({ graph, selected, target, faulty, onBend }: Props) {
  const session = useSession();
  const { screenToFlowPosition } = useReactFlow();
  const far = use(FarContext);
  const [left, top, right, bottom] = useSight();
  const endsOf = ({ from, to }: Edge) => [from, to].map((id) => centreOf(graph.boxes.get(id) as Box)) as [Point, Point];
  const wires = graph.wires.filter(({ edge, label }) => {
    const points = [...endsOf(edge), label, ...(edge.bends ?? [])];
    const beyond = (outside: (point: Point) => boolean) => points.every(outside);
    return !(
      beyond((p) => p.x < left) ||
      beyond((p) => p.x > right) ||
      beyond((p) => p.y < top) ||
      beyond((p) => p.y > bottom)
    );
  });
  const chosen = wires.find(({ edge }) => edge.name === selected)?.edge;

  /** Dragging a bend moves it, and dragging any other part of an edge adds one there. */
  function onPointerDown(press: PointerEvent) {
    const edge = graph.edges.find(({ name }) => name === edgeOf(press.target));
    if (!edge) return;
    session.selection.set({ nodes: [], edge: edge.name });
    const bends = edge.bends ?? [];
    const held = (press.target as Element).getAttribute("data-bend");
    const [from, to] = endsOf(edge);
    const pressed = screenToFlowPosition({ x: press.clientX, y: press.clientY });
    const index = held ? Number(held) : nearestLeg([from, ...bends, to], pressed);
    const bent = (at: Point) => bends.toSpliced(index, held ? 1 : 0, snap(screenToFlowPosition(at)));
    drag(press, {
      move: (at) => graph.setMoved({ bends: [edge.name, bent(at)] }),
      end: (at) => (at ? onBend(edge.name, bent(at)) : graph.setMoved({})),
    });
  }

  const marks = (name: string) => clsx({ lit: name === selected || name === target, faulty: faulty.has(name) });
  return (
    <ViewportPortal>
      <div className="wires nopan" onPointerDown={onPointerDown}>
        <svg aria-hidden="true">
          {far ? (
            <path className="wire far" d={wires.map(({ path }) => path).join("")} />
          ) : (
            wires.map(({ edge, path }) => <Line key={edge.name} edge={edge} path={path} marks={marks(edge.name)} />)
          )}
        </svg>
        {!far &&
          wires.map(
            ({ edge, label }) =>
              isLabelled(edge) && (
                <Label key={edge.name} edge={edge} x={label.x} y={label.y} className={marks(edge.name)} />
              ),
          )}
        {chosen?.bends?.map(({ x, y }, index, bends) => (
          // biome-ignore lint/a11y/noStaticElementInteractions: the edge's menu straightens it by keyboard
          <div
            // biome-ignore lint/suspicious/noArrayIndexKey: a bend has no identity but its place
            key={index}
            className="bend"
            data-edge={chosen.name}
            data-bend={index}
            style={{ left: x, top: y }}
            onDoubleClick={() => onBend(chosen.name, bends.toSpliced(index, 1))}
          />
        ))}
      </div>
    </ViewportPortal>
  );
}

/** The leg of a line that a point would lengthen least. */
function nearestLeg(line: Point[], point: Point) {
  const costs = line.slice(1).map((to, leg) => {
    const from = line[leg] as Point;
    return distance(from, point) + distance(point, to) - distance(from, to);
  });
  return costs.indexOf(Math.min(...costs));
}

const Label = memo(WireLabel);

const Line = memo(function Line({ edge, path, marks }: Pick<Wire, "edge" | "path"> & { marks: string }) {
  return (
    <g>
      <path className="reach" d={path} data-edge={edge.name} />
      <path
        className={clsx("wire", marks, { loop: edge.max_iterations > 0 })}
        d={path}
        markerEnd={marks.includes("lit") ? "url(#arrow-taken)" : "url(#arrow)"}
      />
    </g>
  );
});
