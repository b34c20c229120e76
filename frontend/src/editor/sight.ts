import { useViewportStore } from "@xyflow/react";
import { useMemo } from "react";
import type { Box } from "../canvas/layout";

/** The view is rounded outwards to about this many pixels, so that most frames of a pan render nothing anew. */
const tile = 128;

/** How much of a node is drawn: all of it, its name alone, or only its shape. */
export type Detail = "full" | "brief" | "far";

/** The part of the canvas that is in view, and a little more. */
export function useSight(): Box {
  const edges = useViewportStore(({ transform: [x, y, zoom], width, height }) => {
    const size = tile * 2 ** Math.round(-Math.log2(zoom));
    const [near, far] = [(at: number) => Math.floor(at / zoom / size), (at: number) => Math.ceil(at / zoom / size)];
    return [near(-x), near(-y), far(width - x), far(height - y)].map((tiles) => tiles * size).join();
  });
  return useMemo(() => {
    const [x = 0, y = 0, right = 0, bottom = 0] = edges.split(",").map(Number);
    return { x, y, width: right - x, height: bottom - y };
  }, [edges]);
}

/** A small graph is cheap to draw, so it keeps its detail for as long as that can be read. */
export const useDetail = (nodes: number) =>
  useViewportStore(({ transform: [, , zoom] }): Detail => {
    if (zoom < (nodes > 60 ? 0.4 : 0.25)) return "far";
    return nodes > 60 && zoom < 0.75 ? "brief" : "full";
  });
