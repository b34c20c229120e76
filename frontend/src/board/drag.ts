import {
  type ClientRect,
  type CollisionDetection,
  type KeyboardCoordinateGetter,
  KeyboardSensor,
  MouseSensor,
  pointerWithin,
  useSensor,
  useSensors,
} from "@dnd-kit/core";

const steps: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
/** How far inside its column a card lies. */
const inset = 4;

const holds = (column: ClientRect, x: number) => column.left <= x && x < column.right;

/** An arrow key carries a card a whole column. */
const coordinateGetter: KeyboardCoordinateGetter = (event, { context, currentCoordinates: { x, y } }) => {
  const step = steps[event.code];
  if (!step) return;
  const columns = [...context.droppableRects.values()].sort((a, b) => a.left - b.left);
  const next = columns[columns.findIndex((column) => holds(column, x)) + step];
  return next && { x: next.left + inset, y };
};

export const columnUnder: CollisionDetection = (drag) =>
  drag.pointerCoordinates
    ? pointerWithin(drag)
    : [...drag.droppableRects].filter(([, column]) => holds(column, drag.collisionRect.left)).map(([id]) => ({ id }));

const mouse = { activationConstraint: { distance: 5 } };
// Enter is left to open the card.
const keyboard = {
  coordinateGetter,
  keyboardCodes: { start: ["Space"], cancel: ["Escape", "Tab"], end: ["Space", "Enter"] },
};

export const useDragSensors = () => useSensors(useSensor(MouseSensor, mouse), useSensor(KeyboardSensor, keyboard));
