import "./board.css";
import { keepPreviousData } from "@tanstack/react-query";
import { Archive, Hand, Plus, SearchX, SlidersHorizontal, SquareKanban } from "lucide-react";
import { useCallback, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import type { BoardRequest } from "../api/generated";
import { useApi } from "../api/queries";
import { DeliveryDrawer } from "../delivery/DeliveryDrawer";
import { useCardMove } from "../delivery/move";
import { useProject } from "../project/project";
import { useCommands } from "../shell/commands";
import { Button, IconButton } from "../ui/Button";
import { Input, Select } from "../ui/Form";
import { Empty, ErrorNote } from "../ui/Note";
import { Page } from "../ui/Page";
import { useDraft } from "../ui/store";
import { BoardSettings } from "./BoardSettings";
import { type AnyCard, isTask, joinBoards, parseId } from "./cards";
import { Drawer } from "./Drawer";
import { Filters } from "./Filters";
import { Kanban, Shelf } from "./Kanban";
import { useMove } from "./move";
import { NewTask } from "./TaskForms";

/** Cards in each cell, until a person asks for more. */
const firstCards = 5;

export function BoardPage({ id }: { id: string }) {
  const { t } = useTranslation();
  const project = useProject();
  const [everywhere, setEverywhere] = useDraft("board everywhere", false);
  const [filter, setFilter] = useDraft<BoardRequest>("board filter", {});
  const [pages, setPages] = useState(1);
  const [dialog, setDialog] = useState<"new" | "settings">();
  const dir = everywhere ? undefined : project?.dir;
  const limit = firstCards * pages * (filter.archive ? 5 : 1); // a month has all five columns' width
  const request = { ...filter, dir, limit };
  const options = { enabled: project !== undefined, placeholderData: keepPreviousData, gcTime: 0 };
  const tasks = useApi("Board", [request], options);
  const deliveries = useApi("DeliveryBoard", [request], options);
  const shelved = !!filter.archive; // deliveries have no archive
  const board = useMemo(
    () =>
      tasks.data && !deliveries.isPending ? joinBoards(tasks.data, shelved ? undefined : deliveries.data) : undefined,
    [tasks.data, deliveries.data, deliveries.isPending, shelved],
  );
  const move = useMove();
  const cardMove = useCardMove();
  const onMove = useCallback(
    (card: AnyCard, to: string) => (isTask(card) ? move.ask({ task: card.id, to }) : cardMove.drop(card, to)),
    [move.ask, cardMove.drop],
  );
  const opened = parseId(id);
  const onMore = useCallback(() => setPages((pages) => pages * 3), []);

  function narrow(change: BoardRequest) {
    setFilter({ ...filter, ...change });
    setPages(1);
  }
  const create = () => setDialog("new");
  const configure = () => setDialog("settings");
  const close = () => setDialog(undefined);
  useCommands([
    !!project && { title: t("board.new"), icon: Plus, run: create },
    !!project && { title: t("board.settings"), icon: SlidersHorizontal, run: configure },
    { title: t("board.needsYou"), icon: Hand, run: () => narrow({ needs_you: true }) },
    { title: t("board.wholeArchive"), icon: Archive, run: () => narrow({ archive: "all" }) },
  ]);

  const view = board && { board, selected: id, showProject: !dir, onMore };
  return (
    <div className="split">
      <div className="column">
        <Page
          title={t("board.title")}
          detail={
            project && (
              <Select
                className="board-scope"
                aria-label={t("board.scope")}
                value={everywhere ? "all" : "one"}
                onValue={(value) => setEverywhere(value === "all")}
                options={[
                  ["one", project.name],
                  ["all", t("board.allProjects")],
                ]}
              />
            )
          }
          actions={
            <>
              <Input
                type="search"
                aria-label={t("board.search")}
                placeholder={t("board.search")}
                value={filter.text ?? ""}
                onValue={(text) => narrow({ text })}
              />
              <IconButton
                icon={SlidersHorizontal}
                label={t("board.settings")}
                disabled={!project}
                onClick={configure}
              />
              <Button variant="primary" icon={Plus} disabled={!project} onClick={create} data-testid="new-task">
                {t("board.new")}
              </Button>
            </>
          }
        >
          <ErrorNote error={tasks.error ?? deliveries.error ?? move.error} />
          {board && <Filters board={board} filter={filter} onChange={narrow} />}
          {board?.cards.length === 0 ? (
            Object.values(filter).some(Boolean) ? (
              <Empty icon={SearchX} title={t("board.noMatch")}>
                <Button onClick={() => setFilter({})}>{t("board.clear")}</Button>
              </Empty>
            ) : (
              <Empty icon={SquareKanban} title={t("board.empty")}>
                {t(project ? "board.emptyHint" : "board.noProject")}
              </Empty>
            )
          ) : (
            view &&
            (board.cards.some((card) => isTask(card) && card.archive) ? (
              <Shelf {...view} />
            ) : (
              <Kanban {...view} onMove={onMove} />
            ))
          )}
        </Page>
      </div>
      {opened ? (
        <DeliveryDrawer key={id} id={opened.delivery} cardKey={opened.key} />
      ) : (
        id && <Drawer key={id} id={id} />
      )}
      {cardMove.dialog}
      {move.dialog}
      {project && dialog === "new" && <NewTask dir={project.dir} onClose={close} />}
      {project && dialog === "settings" && <BoardSettings dir={project.dir} onClose={close} />}
    </div>
  );
}
