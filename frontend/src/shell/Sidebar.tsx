import { Coins, Drama, History, Inbox, LayoutGrid, Search, Settings, SquareKanban } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useApi } from "../api/queries";
import { PinnedTask } from "../board/PinnedTask";
import { ProjectSwitcher } from "../project/ProjectSwitcher";
import { keyLabel } from "../ui/keys";
import { StatusIcon } from "../ui/Status";
import { paletteOpen } from "./commands";
import logo from "./logo.svg";
import { links, type Route } from "./route";

export function Sidebar({ route }: { route: Route }) {
  const { t } = useTranslation();
  const waiting = useApi("Reviews", []).data?.length ?? 0;
  const latest = useApi("Executions", [{ limit: 12 }]).data ?? [];
  const here = (page: Route["page"]) => (route.page === page ? "page" : undefined);
  return (
    <nav className="sidebar" aria-label="Baton">
      <div className="brand">
        <img src={logo} alt="" />
        Baton
      </div>
      <ProjectSwitcher />
      <button
        type="button"
        className="item"
        aria-haspopup="dialog"
        data-testid="open-palette"
        onClick={() => paletteOpen.set(true)}
      >
        <Search />
        <span className="grow">{t("palette.search")}</span>
        <kbd>{keyLabel("Mod+K")}</kbd>
      </button>
      <a className="item" href={links.workbench} aria-current={here("workbench")} data-testid="nav-workbench">
        <LayoutGrid />
        {t("nav.workbench")}
      </a>
      <a className="item" href={links.board} aria-current={here("board")} data-testid="nav-board">
        <SquareKanban />
        {t("board.title")}
      </a>
      <a className="item" href={links.reviews} aria-current={here("reviews")} data-testid="nav-reviews">
        <Inbox />
        {t("nav.reviews")}
        {waiting > 0 && (
          <span className="badge status waiting push" data-testid="waiting-count">
            {waiting}
          </span>
        )}
      </a>
      <a
        className="item"
        href={links.executions}
        aria-current={route.page === "executions" && !route.id ? "page" : undefined}
        data-testid="nav-executions"
      >
        <History />
        {t("nav.executions")}
      </a>
      <a className="item" href={links.costs} aria-current={here("costs")} data-testid="nav-costs">
        <Coins />
        {t("costs.title")}
      </a>
      <div className="latest">
        {latest.length > 0 && <h2 className="caption">{t("nav.latest")}</h2>}
        {latest.map(({ id, status, title, workflow, rehearsal }) => (
          <a
            key={id}
            className="item"
            href={links.execution(id)}
            data-testid="latest"
            aria-current={route.page === "executions" && route.id === id ? "page" : undefined}
          >
            <StatusIcon status={status} />
            <span className="clip grow">{title || workflow}</span>
            {rehearsal && <Drama role="img" aria-label={t("execution.rehearsal")} />}
          </a>
        ))}
      </div>
      <PinnedTask />
      <a className="item" href={links.settings} aria-current={here("settings")} data-testid="nav-settings">
        <Settings />
        {t("nav.settings")}
      </a>
    </nav>
  );
}
