import { BaseEdge, type Edge, EdgeLabelRenderer, type EdgeProps } from "@xyflow/react";
import clsx from "clsx";
import { Eye, Repeat } from "lucide-react";
import { use } from "react";
import { useTranslation } from "react-i18next";
import type { Wire } from "./layout";
import { MarksContext } from "./marks";

export type WireEdgeType = Edge<{ wire: Wire }, "wire"> & { data: { wire: Wire } };

export function WireEdge({ data }: EdgeProps<WireEdgeType>) {
  const { t } = useTranslation();
  const { index, edge, path, label } = data.wire;
  const taken = use(MarksContext).states?.[edge.from]?.taken.includes(index);
  const text = [edge.route, edge.when].filter(Boolean).join(" · ");
  const bound = edge.max_iterations > 0 && t("workflow.rounds", { count: edge.max_iterations });
  return (
    <>
      <BaseEdge
        path={path}
        interactionWidth={0}
        className={clsx("wire", { taken, loop: bound })}
        markerEnd={taken ? "url(#arrow-taken)" : "url(#arrow)"}
      />
      {(text || bound || edge.review) && (
        <EdgeLabelRenderer>
          <div
            className="wire-label"
            title={[text, bound].filter(Boolean).join(" · ")}
            style={{ transform: `translate(-50%, -50%) translate(${label.x}px, ${label.y}px)` }}
          >
            {edge.review && <Eye role="img" aria-label={t("workflow.reviewed")} />}
            {text && <span className="clip">{text}</span>}
            {bound && (
              <span className="bound" role="img" aria-label={bound}>
                <Repeat />
                {edge.max_iterations}
              </span>
            )}
          </div>
        </EdgeLabelRenderer>
      )}
    </>
  );
}

export function Arrowheads() {
  return (
    <svg className="arrowheads" aria-hidden="true">
      {["arrow", "arrow-taken"].map((id) => (
        <marker
          key={id}
          id={id}
          markerWidth="8"
          markerHeight="8"
          refX="7"
          refY="4"
          orient="auto"
          markerUnits="userSpaceOnUse"
        >
          <path d="M1 1 7 4 1 7z" />
        </marker>
      ))}
    </svg>
  );
}
