import type { PointerEvent as ReactPointerEvent } from "react";
import type { Point } from "../api/generated";

const slack = 4;

export const pointOf = (event: { clientX: number; clientY: number }): Point => ({ x: event.clientX, y: event.clientY });

interface Drag {
  move(at: Point): void;
  /** The place is missing if the drag was cancelled. It is not called for a press that never moved. */
  end(at?: Point): void;
}

/** Follows a press of the main button until it is released, or cancelled by Escape. */
export function drag(press: ReactPointerEvent, { move, end }: Drag) {
  if (press.button !== 0) return;
  const from = pointOf(press);
  const following = new AbortController();
  const options = { signal: following.signal, capture: true };
  let begun = false;
  const finish = (at?: Point) => {
    following.abort();
    if (begun) end(at);
  };
  const onMove = (event: PointerEvent) => {
    begun ||= Math.hypot(event.clientX - from.x, event.clientY - from.y) > slack;
    if (begun) move(pointOf(event));
  };
  addEventListener("pointermove", onMove, options);
  addEventListener("pointerup", (event) => finish(pointOf(event)), options);
  addEventListener("pointercancel", () => finish(), options);
  addEventListener("keydown", ({ key }) => key === "Escape" && finish(), options);
}

/** The edge under a point of the screen, even if a node covers it. */
export const edgeAt = ({ x, y }: Point) =>
  document
    .elementsFromPoint(x, y)
    .map((element) => element.getAttribute("data-edge"))
    .find(Boolean) ?? undefined;

export const nodeOf = (target: EventTarget | null) =>
  (target as Element | null)?.closest<HTMLElement>(".react-flow__node")?.dataset.id;

export const edgeOf = (target: EventTarget | null) =>
  (target as Element | null)?.closest("[data-edge]")?.getAttribute("data-edge") ?? undefined;

export const onCanvas = ({ x, y }: Point) => !!document.elementFromPoint(x, y)?.closest(".react-flow__pane");
