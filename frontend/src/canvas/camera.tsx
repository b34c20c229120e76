import { useReactFlow, useViewportStore } from "@xyflow/react";
import { Maximize, Minus, Plus } from "lucide-react";
import { useMemo } from "react";
import { useTranslation } from "react-i18next";
import type { Point } from "../api/generated";
import { IconButton } from "../ui/Button";
import type { Box } from "./layout";

export const minZoom = 0.04;
/** Smaller than this the names cannot be read, so a large graph opens on its start. */
const readableZoom = 0.55;
const margin = 24;

export type Size = Omit<Box, keyof Point>;

export const zoomToFit = (bounds: Size, room: Size) =>
  Math.min(1, (room.width - 2 * margin) / bounds.width, (room.height - 2 * margin) / bounds.height);

/** Ways to bring things into view, clear of a bar of this height along the top. It is a new object whenever the canvas changes size. */
export function useCamera(bar = 0) {
  const { getViewport, setViewport } = useReactFlow();
  const width = useViewportStore((viewport) => viewport.width);
  const height = useViewportStore((viewport) => viewport.height);
  return useMemo(() => {
    function frame(bounds: Box, start: Box, least: number) {
      const fitting = zoomToFit(bounds, { width, height: height - bar });
      const zoom = Math.max(least, fitting);
      // Along each axis, centre the graph if it fits, and otherwise come as near to centring its start as its ends allow.
      const offset = (room: number, from: number, length: number, focus: number) =>
        length * zoom <= room - margin
          ? room / 2 - (from + length / 2) * zoom
          : Math.min(margin - from * zoom, room / 2 - focus * zoom);
      void setViewport({
        zoom,
        x: offset(width, bounds.x, bounds.width, start.x + start.width / 2),
        y: bar + offset(height - bar, bounds.y, bounds.height, start.y + start.height / 2),
      });
    }
    return {
      ready: width > 0,
      room: { width, height: height - bar },
      open: (bounds: Box, start: Box) => frame(bounds, start, readableZoom),
      fit: (bounds: Box) => frame(bounds, bounds, minZoom),
      /** Pans no further than it takes to bring a box into view. */
      reveal(box: Box) {
        if (width === 0) return;
        const { x, y, zoom } = getViewport();
        const pan = (offset: number, room: number, from: number, length: number) =>
          Math.max(Math.min(offset, room - margin - (from + length) * zoom), margin - from * zoom);
        void setViewport({
          zoom,
          x: pan(x, width, box.x, box.width),
          y: bar + pan(y - bar, height - bar, box.y, box.height),
        });
      },
      lookAt({ x, y }: Point) {
        const { zoom } = getViewport();
        void setViewport({ zoom, x: width / 2 - x * zoom, y: height / 2 - y * zoom });
      },
      centre() {
        const { x, y, zoom } = getViewport();
        return { x: (width / 2 - x) / zoom, y: (height / 2 - y) / zoom };
      },
    };
  }, [bar, width, height, getViewport, setViewport]);
}

export function ZoomButtons({ onFit }: { onFit: () => void }) {
  const { t } = useTranslation();
  const { zoomIn, zoomOut } = useReactFlow();
  return (
    <>
      <IconButton icon={Minus} label={t("canvas.zoomOut")} onClick={() => zoomOut()} />
      <IconButton icon={Plus} label={t("canvas.zoomIn")} onClick={() => zoomIn()} />
      <IconButton icon={Maximize} label={t("canvas.fit")} onClick={onFit} />
    </>
  );
}
