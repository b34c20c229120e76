import { useMemo } from "react";
import { useApi } from "../api/queries";
import { layOut } from "../canvas/layout";

/** Beyond this the picture would be a smudge, and its layout slow. */
const mostNodes = 40;
const narrowest = 900;

/** The shape of a workflow: what runs side by side, what loops, and where a person comes in. */
export function GraphPreview({ workflowRef }: { workflowRef: string }) {
  const workflow = useApi("Workflow", [workflowRef, 0], { refetchOnWindowFocus: false }).data;
  const layout = useMemo(
    () => workflow && workflow.nodes.length <= mostNodes && layOut(workflow, "across"),
    [workflow],
  );
  if (!workflow || !layout) return null;
  const { x, y, width, height } = layout.bounds;
  const margin = Math.max(narrowest - width, 16) / 2; // small graphs share a scale
  return (
    <svg viewBox={`${x - margin} ${y - 8} ${width + 2 * margin} ${height + 16}`} aria-hidden>
      {layout.wires.map(({ index, path, edge, label }) => (
        <g key={index}>
          <path d={path} />
          {edge.review && <circle cx={label.x} cy={label.y} r={13} />}
        </g>
      ))}
      {workflow.nodes.map(({ id, type, review }) => {
        const box = layout.boxes.get(id);
        if (!box) return null;
        return (
          <g key={id} data-type={type}>
            <rect {...box} rx={14} />
            {review && <circle cx={box.x + box.width - 4} cy={box.y + 4} r={13} />}
          </g>
        );
      })}
    </svg>
  );
}
