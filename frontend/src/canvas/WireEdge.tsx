import { BaseEdge, type Edge, EdgeLabelRenderer, type EdgeProps } from "@xyflow/react";
import clsx from "clsx";
import { Eye, Repeat } from "lucide-react";
import { use } from "react";
import { useTranslation } from "react-i18next";
import type { Edge as Link, Point } from "../api/generated";
import type { Wire } from "./layout";
import { MarksContext } from "./marks";

export type WireEdgeType = Edge<{ wire: Wire }, "wire"> & { data: { wire: Wire } };

export function WireEdge({ data }: EdgeProps<WireEdgeType>) {
  const { index, edge, path, label } = data.wire;
  const taken = use(MarksContext).states?.[edge.from]?.taken.includes(index);
  return (
    <>
      <BaseEdge
        path={path}
        interactionWidth={0}
        className={clsx("wire", { taken, loop: edge.max_iterations > 0 })}
        markerEnd={taken ? "url(#arrow-taken)" : "url(#arrow)"}
      />
      {isLabelled(edge) && (
        <EdgeLabelRenderer>
          <WireLabel edge={edge} x={label.x} y={label.y} />
        </EdgeLabelRenderer>
      )}
    </>
  );
}

export const isLabelled = (edge: Link) => !!(edge.route || edge.when || edge.max_iterations > 0 || edge.review);

/** An edge's route and condition, and the bound of the loop that it closes. */
export function WireLabel({ edge, x, y, className }: Point & { edge: Link; className?: string }) {
  const { t } = useTranslation();
  const text = [edge.route, edge.when].filter(Boolean).join(" · ");
  const bound = edge.max_iterations > 0 && t("workflow.rounds", { count: edge.max_iterations });
  return (
    <div
      className={clsx("wire-label", className)}
      title={[text, bound].filter(Boolean).join(" · ")}
      data-edge={edge.name}
      style={{ transform: `translate(-50%, -50%) translate(${x}px, ${y}px)` }}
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
