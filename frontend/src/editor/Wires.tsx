import { useReactFlow, ViewportPortal } from "@xyflow/react";
import clsx from "clsx";
import { memo, type PointerEvent, use, useMemo } from "react";
import type { Edge, Point } from "../api/generated";
import { centreOf, distance } from "../canvas/curve";
import { around, type Box, type Wire } from "../canvas/layout";
import { isLabelled, WireLabel } from "../canvas/WireEdge";
import { DetailContext } from "./EditableNode";
import { overlap, snap } from "./placement";
import { drag, edgeOf } from "./pointer";
import { useSession } from "./session";
import type { DrawnGraph } from "./useGraph";

interface Props {
  graph: DrawnGraph;
  sight: Box;
  /** The edge that is selected, and the one that a node would be dropped on. */
  selected?: string;
  target?: string;
  faulty: Set<string>;
  onBend(edge: string, points: Point[]): void;
}

/** The edges that are in sight. Those that a drag moves are a drawing apart, so that the rest are not painted again. */
export function Wires({ graph, sight, selected, target, faulty, onBend }: Props) {
  const session = useSession();
  const { screenToFlowPosition } = useReactFlow();
  const { settled, moving } = graph;
  const endsOf = ({ from, to }: Edge) => [from, to].map((id) => centreOf(graph.boxes.get(id) as Box)) as [Point, Point];
  const movingNames = moving.map(({ edge }) => edge.name).join(" ");
  const still = useMemo(() => {
    const away = new Set(movingNames.split(" "));
    return settled.wires.filter(({ edge, label }) => {
      const ends = [edge.from, edge.to].map((id) => settled.boxes.get(id) as Box);
      const points = [label, ...(edge.bends ?? [])].map((point) => ({ ...point, width: 0, height: 0 }));
      return !away.has(edge.name) && overlap(around([...ends, ...points]), sight);
    });
  }, [settled, sight, movingNames]);
  const chosen = selected ? [...moving, ...still].find(({ edge }) => edge.name === selected)?.edge : undefined;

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

  return (
    <ViewportPortal>
      <div className="wires nopan" onPointerDown={onPointerDown}>
        <Drawing wires={still} lit={target ?? selected} faulty={faulty} />
        {moving.length > 0 && <Drawing wires={moving} lit={selected} faulty={faulty} corner={moving[0]?.label} />}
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

interface DrawingProps {
  wires: Wire[];
  lit?: string;
  faulty: Set<string>;
  /** A point near the wires. What is painted again when they change reaches from there to them. */
  corner?: Point;
}

/** From afar, all the wires are one path. */
const Drawing = memo(function Drawing({ wires, lit, faulty, corner = { x: 0, y: 0 } }: DrawingProps) {
  const far = use(DetailContext) === "far";
  const marks = (name: string) => clsx({ lit: name === lit, faulty: faulty.has(name) });
  const [left, top] = [Math.round(corner.x), Math.round(corner.y)];
  return (
    <>
      <svg aria-hidden="true" style={{ left, top }} viewBox={`${left} ${top} 1 1`}>
        {far ? (
          <path className="wire far" d={wires.map(({ path }) => path).join("")} />
        ) : (
          wires.map(({ edge, path }) => <Line key={edge.name} edge={edge} path={path} marks={marks(edge.name)} />)
        )}
      </svg>
      {wires.map(
        ({ edge, label }) =>
          !far && isLabelled(edge) && <Label key={edge.name} edge={edge} {...label} className={marks(edge.name)} />,
      )}
    </>
  );
});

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
