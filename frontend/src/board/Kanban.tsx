import { type Announcements, DndContext, DragOverlay, useDndContext, useDroppable } from "@dnd-kit/core";
import { Archive } from "lucide-react";
import { memo, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { BoardCell } from "../api/generated";
import { useFormat } from "../i18n";
import { Button } from "../ui/Button";
import { Card, CardFace } from "./Card";
import { type AnyCard, idOf, isTask, laneOf, parseId, type WholeBoard } from "./cards";
import { columnUnder, useDragSensors } from "./drag";
import { columns, deliveryLanes, kinds, useName } from "./names";

interface View {
  board: WholeBoard;
  selected: string;
  showProject: boolean;
  onMore: () => void;
}

type Place = Partial<Pick<BoardCell, "type" | "column">>;

const isAt = (item: Required<Place>, { type = item.type, column = item.column }: Place) =>
  item.type === type && item.column === column;

const countAt = (board: WholeBoard, place: Place) =>
  board.cells.reduce((sum, cell) => sum + (isAt(cell, place) ? cell.count : 0), 0);

/** The open cards. A drop moves nothing by itself: it asks, and the card follows the answer. */
export const Kanban = memo(function Kanban({
  onMove,
  ...view
}: View & { onMove: (card: AnyCard, column: string) => void }) {
  const { t } = useTranslation();
  const name = useName();
  const format = useFormat();
  const announcements: Announcements = {
    onDragStart: () => t("board.drag.lifted"),
    onDragOver: ({ over }) => (over ? name("column", `${over.id}`) : undefined),
    onDragEnd: ({ over }) =>
      over ? t("board.drag.dropped", { column: name("column", `${over.id}`) }) : t("board.drag.cancelled"),
    onDragCancel: () => t("board.drag.cancelled"),
  };
  return (
    <DndContext
      sensors={useDragSensors()}
      collisionDetection={columnUnder}
      autoScroll={false}
      accessibility={{ announcements, screenReaderInstructions: { draggable: t("board.drag.how") } }}
      onDragEnd={({ active, over }) => {
        const card = active.data.current as AnyCard;
        if (over && over.id !== card.column) onMove(card, `${over.id}`);
      }}
    >
      <div className="kanban">
        {columns.map((column) => (
          <Target key={column} column={column}>
            <h2 className="clip">{name("column", column)}</h2>
            <span className="tally">{format.count(countAt(view.board, { column }))}</span>
          </Target>
        ))}
        <Target column="archived">
          <Archive />
          <span>{name("column", "archived")}</span>
        </Target>
        <div className="lanes">
          <Lanes board={view.board}>
            {(type) => columns.map((column) => <Cell key={column} {...view} place={{ type, column }} />)}
          </Lanes>
        </div>
      </div>
      <Lifted />
    </DndContext>
  );
});

/** The archived tasks, which stay where they are. */
export function Shelf(view: View) {
  return (
    <div className="scroll shelf">
      <Lanes board={view.board}>{(type) => <Cell {...view} place={{ type }} />}</Lanes>
    </div>
  );
}

function Lanes({ board, children }: { board: WholeBoard; children: (type: string) => ReactNode }) {
  const name = useName();
  const format = useFormat();
  return [...new Set([...deliveryLanes, ...kinds, ...board.cells.map(({ type }) => type)])].map((type) => {
    const count = countAt(board, { type });
    return (
      count > 0 && (
        <section key={type} className="lane" aria-label={name("kind", type)}>
          <h3>
            {name("kind", type)} <span className="tally">{format.count(count)}</span>
          </h3>
          {children(type)}
        </section>
      )
    );
  });
}

function Cell({ board, place, selected, showProject, onMore }: View & { place: Place }) {
  const { t } = useTranslation();
  const name = useName();
  const cards = board.cards.filter((card) => isAt({ type: laneOf(card), column: card.column }, place));
  const delivery = parseId(selected)?.delivery;
  const hidden = countAt(board, place) - cards.length;
  return (
    <ul aria-label={name("column", place.column ?? "archived")} data-column={place.column}>
      {cards.map((card) => (
        <Card
          key={idOf(card)}
          card={card}
          selected={idOf(card) === selected}
          related={!isTask(card) && card.delivery === delivery}
          showProject={showProject}
        />
      ))}
      {hidden > 0 && (
        <li>
          <Button variant="quiet" onClick={onMore}>
            {t("board.more", { count: hidden })}
          </Button>
        </li>
      )}
    </ul>
  );
}

function Target({ column, children }: { column: string; children: ReactNode }) {
  const { setNodeRef, isOver, active } = useDroppable({ id: column });
  const card = active?.data.current as AnyCard | undefined;
  const barred = card && !isTask(card) && card.column !== column && !card.moves.some((move) => move.column === column);
  return (
    <div
      ref={setNodeRef}
      className={`kanban-column ${column}`}
      data-over={isOver}
      data-barred={barred}
      data-testid={`column-${column}`}
    >
      <div className="row">{children}</div>
    </div>
  );
}

function Lifted() {
  const card = useDndContext().active?.data.current as AnyCard | undefined;
  return (
    <DragOverlay dropAnimation={null} transition="none">
      {card && (
        <div className="task-card lifted" aria-hidden>
          <CardFace card={card} />
        </div>
      )}
    </DragOverlay>
  );
}
