import { useViewportStore } from "@xyflow/react";
import { memo, type PointerEvent, useMemo } from "react";
import type { Point } from "../api/generated";
import { useCamera } from "../canvas/camera";
import type { Box, Layout } from "../canvas/layout";
import { drag, pointOf } from "./pointer";

const size = { width: 128, height: 80 };
const padding = 8;

/**
 * The whole graph, with the view marked on it. The nodes are one path that a pan or a drag never
 * redraws; the library's minimap has an element for each, and cost a third of every frame.
 */
export const Minimap = memo(function Minimap({ layout: { boxes, bounds } }: { layout: Layout }) {
  const camera = useCamera();
  const scale = Math.min(0.1, (size.width - 2 * padding) / bounds.width, (size.height - 2 * padding) / bounds.height);
  const left = size.width / 2 - (bounds.x + bounds.width / 2) * scale;
  const top = size.height / 2 - (bounds.y + bounds.height / 2) * scale;
  const shapes = useMemo(
    () => [...boxes.values()].map(({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`).join(""),
    [boxes],
  );

  function onPointerDown(press: PointerEvent) {
    const map = press.currentTarget.getBoundingClientRect();
    const move = ({ x, y }: Point) => camera.lookAt({ x: (x - map.x - left) / scale, y: (y - map.y - top) / scale });
    move(pointOf(press));
    drag(press, { move, end() {} });
  }

  return (
    <div className="minimap" style={size} aria-hidden="true" data-testid="minimap" onPointerDown={onPointerDown}>
      <svg {...size} aria-hidden="true">
        <path d={shapes} transform={`translate(${left} ${top}) scale(${scale})`} />
      </svg>
      <View left={left} top={top} scale={scale} />
    </div>
  );
});

function View({ left, top, scale }: { left: number; top: number; scale: number }) {
  // In whole pixels of the map, which most frames of a pan do not change.
  const place = useViewportStore(({ transform: [x, y, zoom], width, height }) => {
    const view: Box = { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
    return [left + view.x * scale, top + view.y * scale, view.width * scale, view.height * scale]
      .map(Math.round)
      .join();
  });
  const [x, y, width, height] = place.split(",").map(Number);
  return <div style={{ left: x, top: y, width, height }} />;
}
