import {
  ArrowLeft,
  ArrowRight,
  BookText,
  Coins,
  FileInput,
  FileUp,
  FolderInput,
  FolderOpen,
  History,
  Inbox,
  Languages,
  LayoutGrid,
  PackageCheck,
  Plus,
  Settings,
  SquareKanban,
  SunMoon,
} from "lucide-react";
import { useEffect, useEffectEvent } from "react";
import { flushSync } from "react-dom";
import { useTranslation } from "react-i18next";
import { inWindow, transport } from "../api/client";
import { useAction } from "../api/queries";
import { goToBox } from "../delivery/wanted";
import { language, languages } from "../i18n";
import { ImportDialog } from "../moving/ImportDialog";
import { beginImport } from "../moving/importing";
import { openProject } from "../project/project";
import { settingsParts } from "../settings/parts";
import { useAskPath } from "../ui/AskPath";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { composing, modified } from "../ui/keys";
import { ErrorNote } from "../ui/Note";
import { useStore } from "../ui/store";
import { importWorkflow, openWorkflow } from "../workbench/files";
import { type Command, paletteOpen } from "./commands";
import { Palette } from "./Palette";
import { links, navigate } from "./route";
import { theme } from "./theme";

/** A command must not act behind a dialog that waits for an answer. */
const unanswered = () => !!document.querySelector("dialog[open]:not(.palette)");

/** The commands that every page has, and their two ways in: the palette, and the window's menu bar. */
export function AppCommands() {
  const { t } = useTranslation();
  const open = useAskPath({ kind: "file", dialogTitle: t("workbench.openDialog"), onPath: openWorkflow });
  const copy = useAskPath({ kind: "file", dialogTitle: t("workbench.importDialog"), onPath: importWorkflow });
  const folder = useAskPath({ kind: "folder", dialogTitle: t("project.dialog"), onPath: openProject });
  const move = useAskPath({
    kind: "folder",
    dialogTitle: t("moving.fromFolder"),
    async onPath(path) {
      if (!(await beginImport(path))) throw new Error(t("moving.nothingThere"));
    },
  });
  const action = useAction(async (command: Command) => command.run());

  const go = (link: string) => () => navigate(link);
  const bound = (keys: string) => (inWindow ? keys : undefined); // by the menu bar; a browser keeps them for itself
  const inMenu: Record<string, Command> = {
    deliver: { title: t("delivery.title"), icon: PackageCheck, run: goToBox },
    new: { title: t("workbench.new"), icon: Plus, keys: bound("Mod+N"), run: go(links.workflow("new")) },
    open: { title: t("workbench.open"), icon: FileUp, keys: bound("Mod+O"), run: open.ask },
    import: { title: t("workbench.importDialog"), icon: FileInput, run: copy.ask },
    move: { title: t("moving.fromFolder"), icon: FolderInput, run: move.ask },
    folder: { title: t("project.dialog"), icon: FolderOpen, keys: bound("Mod+Shift+O"), run: folder.ask },
    workbench: { title: t("nav.workbench"), icon: LayoutGrid, keys: bound("Mod+1"), run: go(links.workbench) },
    reviews: { title: t("nav.reviews"), icon: Inbox, keys: bound("Mod+2"), run: go(links.reviews) },
    executions: { title: t("nav.executions"), icon: History, keys: bound("Mod+3"), run: go(links.executions) },
    settings: { title: t("nav.settings"), icon: Settings, keys: bound("Mod+,"), run: go(links.settings) },
    board: { title: t("board.title"), icon: SquareKanban, run: go(links.board) },
    documents: { title: t("documents.title"), icon: BookText, run: go(links.documents) },
    costs: { title: t("costs.title"), icon: Coins, run: go(links.costs) },
    back: { title: t("palette.back"), icon: ArrowLeft, keys: bound("Mod+["), run: () => history.back() },
    forward: { title: t("palette.forward"), icon: ArrowRight, keys: bound("Mod+]"), run: () => history.forward() },
  };
  const choice = (of: string, name: string) => t("palette.choice", { of, name });
  const preferences: Command[] = [
    ...settingsParts.map((part) => ({
      title: choice(t("nav.settings"), t(`settings.${part}`)),
      icon: Settings,
      run: go(`${links.settings}/${part}`),
    })),
    ...(["light", "dark", ""] as const).map((name) => ({
      title: choice(t("appearance.theme"), t(`appearance.${name || "system"}`)),
      icon: SunMoon,
      run: () => theme.set(name),
    })),
    ...[...languages, ["", t("appearance.system")] as const].map(([code, name]) => ({
      title: choice(t("appearance.language"), name),
      icon: Languages,
      run: () => language.set(code),
    })),
  ];

  function run(command: Command) {
    flushSync(() => paletteOpen.set(false));
    action.mutate(command);
  }
  const onCommand = useEffectEvent((id: string) => {
    if (unanswered()) return;
    if (id === "palette") paletteOpen.set(true);
    else if (inMenu[id]) run(inMenu[id]);
  });
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (event.key.toLowerCase() !== "k" || !modified(event) || event.shiftKey || composing(event)) return;
      event.preventDefault();
      event.stopPropagation();
      onCommand("palette");
    }
    addEventListener("keydown", onKeyDown, true);
    const unlisten = transport.onMenu?.(onCommand);
    return () => {
      removeEventListener("keydown", onKeyDown, true);
      unlisten?.();
    };
  }, []);

  return (
    <>
      {useStore(paletteOpen) && <Palette general={Object.values(inMenu)} preferences={preferences} onRun={run} />}
      {open.dialog}
      {copy.dialog}
      {folder.dialog}
      {move.dialog}
      <ImportDialog />
      {action.error && (
        <Dialog title={t("palette.failed")} onClose={action.reset}>
          <div className="stack">
            <ErrorNote error={action.error} />
            <div className="row end">
              <Button onClick={action.reset}>{t("common.close")}</Button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
