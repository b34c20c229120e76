import { keepPreviousData } from "@tanstack/react-query";
import { Command as Menu } from "cmdk";
import { FileCode, Folder, Hand, History, LayoutTemplate, Search, SquareKanban, Workflow } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { useApi } from "../api/queries";
import { useBuiltin } from "../i18n/builtin";
import { openProject, useProject } from "../project/project";
import { Dialog } from "../ui/Dialog";
import { keyLabel } from "../ui/keys";
import { type Command, offeredCommands, paletteOpen } from "./commands";
import { links, navigate } from "./route";

const mostInGroup = 30;

type Entry = Command & { detail?: string };

interface Props {
  general: Command[];
  preferences: Command[];
  onRun: (command: Command) => void;
}

export function Palette({ general, preferences, onRun }: Props) {
  const { t } = useTranslation();
  const [search, setSearch] = useState("");
  const [onPage] = useState(offeredCommands);
  const places = usePlaces(search);
  useEffect(() => {
    const closeOnBackdrop = ({ target }: Event) => target instanceof HTMLDialogElement && paletteOpen.set(false);
    addEventListener("click", closeOnBackdrop);
    return () => removeEventListener("click", closeOnBackdrop);
  }, []);
  const words = search.toLowerCase().split(/\s+/);
  const matches = ({ title, detail = "" }: Entry) =>
    words.every((word) => `${title} ${detail}`.toLowerCase().includes(word));

  const everything: [string, Entry[]][] = [
    [t("palette.thisPage"), onPage],
    [t("palette.general"), general],
    [t("nav.reviews"), places.reviews],
    [t("board.tasks"), places.tasks],
    [t("palette.workflows"), places.workflows],
    [t("project.recent"), places.projects],
    [t("workbench.templates"), places.templates],
    [t("nav.settings"), preferences],
    [t("nav.executions"), places.executions],
  ];
  const groups = everything
    .map(([heading, entries]) => ({
      heading,
      entries: entries
        .map((entry, index) => ({ ...entry, value: `${heading} ${index}` }))
        .filter(matches)
        .slice(0, mostInGroup),
    }))
    .filter(({ entries }) => entries.length > 0);

  // Entries arrive as their lists load, so the first stands in until the person has moved to one.
  const [picked, setPicked] = useState("");
  const values = groups.flatMap(({ entries }) => entries.map(({ value }) => value));

  return (
    <Dialog className="palette" title={t("palette.title")} onClose={() => paletteOpen.set(false)}>
      <Menu
        label={t("palette.title")}
        tabIndex={undefined} // or the dialog would focus this, and not the field
        shouldFilter={false}
        vimBindings={false}
        loop
        value={values.includes(picked) ? picked : (values[0] ?? "")}
        onValueChange={setPicked}
      >
        <div className="row">
          <Search />
          <Menu.Input placeholder={t("palette.placeholder")} value={search} onValueChange={setSearch} />
        </div>
        <Menu.List label={t("palette.title")}>
          {groups.map(({ heading, entries }) => (
            <Menu.Group key={heading} heading={heading}>
              {entries.map(({ value, ...entry }) => (
                <Menu.Item key={value} value={value} className="item" onSelect={() => onRun(entry)}>
                  {entry.icon ? <entry.icon /> : <span className="lucide" />}
                  <span className="clip">{entry.title}</span>
                  <span className="hint clip grow">{entry.detail}</span>
                  {entry.keys && <kbd>{keyLabel(entry.keys)}</kbd>}
                </Menu.Item>
              ))}
            </Menu.Group>
          ))}
        </Menu.List>
        {groups.length === 0 && (
          <p className="muted" role="status">
            {t("palette.nothing")}
          </p>
        )}
      </Menu>
    </Dialog>
  );
}

/** Everything that can be opened by name. */
function usePlaces(text: string) {
  const say = useBuiltin();
  const dir = useProject()?.dir;
  const files = useApi("ProjectWorkflows", [dir ?? ""], { enabled: !!dir }).data ?? [];
  const saved = useApi("Workflows", []).data ?? [];
  const history = useApi("History", [{ text, offset: 0, limit: 8 }], { placeholderData: keepPreviousData, gcTime: 0 });
  const board = useApi("Board", [{ text, limit: 4 }], {
    enabled: !!text,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const deliveries = useApi("DeliveryBoard", [{ text, limit: 2 }], {
    enabled: !!text,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const link = (to: string, icon: Entry["icon"], title: string, detail?: string): Entry => ({
    title,
    icon,
    detail,
    run: () => navigate(to),
  });
  return {
    reviews: (useApi("Reviews", []).data ?? []).map(({ id, workflow, node }) =>
      link(links.review(id), Hand, workflow, node),
    ),
    tasks: [
      ...((text && board.data?.cards) || []).map(({ id, title, slug }) =>
        link(links.task(id), SquareKanban, title, slug),
      ),
      ...((text && deliveries.data?.cards) || []).map(({ delivery, key, requirement, title }) =>
        link(links.card(delivery, key), SquareKanban, title, [...new Set([requirement, key])].join(" · ")),
      ),
    ],
    workflows: [
      ...files.map(({ path, name }) => link(links.workflow(path), FileCode, name, path.slice((dir?.length ?? 0) + 1))),
      ...saved.map(({ id, name }) => link(links.workflow(id), Workflow, name)),
    ],
    projects: (useApi("Projects", []).data ?? [])
      .filter((project) => project.dir !== dir)
      .map(({ dir, name }): Entry => ({ title: name, detail: dir, icon: Folder, run: () => openProject(dir) })),
    templates: (useApi("Templates", []).data ?? []).map(({ id, name, builtin }) =>
      link(links.workflow(`template:${id}`), LayoutTemplate, builtin ? say(name) : name),
    ),
    executions: (history.data?.executions ?? []).map(({ id, title, workflow }) =>
      link(links.execution(id), History, title || workflow, `${workflow} · ${id}`),
    ),
  };
}
