import type { Board, DeliveryBoard, DeliveryCard, TaskCard } from "../api/generated";

export type AnyCard = TaskCard | DeliveryCard;

/** Tasks and the cards of deliveries, which share the board's columns. */
export type WholeBoard = Omit<Board, "cards"> & { cards: AnyCard[] };

export const isTask = (card: AnyCard): card is TaskCard => "slug" in card;

/** What follows `#/board/` in a card's address. */
export const idOf = (card: AnyCard) => (isTask(card) ? card.id : `delivery/${card.delivery}/${card.key}`);

/** The delivery and the key in an id, unless it is a task's. */
export function parseId(id: string) {
  const [, delivery, key = ""] = /^delivery\/([^/]+)\/?(.*)$/s.exec(id) ?? [];
  return delivery ? { delivery, key } : undefined;
}

export const laneOf = (card: AnyCard) => (isTask(card) ? card.type : card.kind === "condition" ? "defect" : card.kind);

export function joinBoards(tasks: Board, deliveries?: DeliveryBoard): WholeBoard {
  if (!deliveries) return tasks;
  return {
    cards: [...tasks.cards, ...deliveries.cards],
    cells: [...tasks.cells, ...deliveries.cells],
    types: { ...deliveries.types, ...tasks.types },
    needs_you: tasks.needs_you + deliveries.needs_you,
    months: tasks.months,
  };
}
