import "./shell.css";
import { Compass, KeyRound, Unplug } from "lucide-react";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { api, inWindow } from "../api/client";
import { connection } from "../api/transport";
import { Empty } from "../ui/Note";
import { useStore } from "../ui/store";
import { HistoryPage } from "../workbench/HistoryPage";
import { Workbench } from "../workbench/Workbench";
import { AppCommands } from "./AppCommands";
import { Boundary } from "./Boundary";
import { Deferred } from "./modules";
import { links, type Route, useRoute } from "./route";
import { Sidebar } from "./Sidebar";

/** The window has no way back from another site, so its links go to the system's browser. */
function openOutside(event: MouseEvent) {
  const link = (event.target as Element).closest<HTMLAnchorElement>("a[target=_blank]");
  if (!link) return;
  event.preventDefault();
  api.OpenURL(link.href).catch(console.error);
}

export function App() {
  const { t } = useTranslation();
  const route = useRoute();
  const state = useStore(connection);
  useEffect(() => {
    if (!inWindow) return;
    document.addEventListener("click", openOutside);
    return () => document.removeEventListener("click", openOutside);
  }, []);

  if (state === "unauthorized") {
    return (
      <Empty icon={KeyRound} title={t("connection.unauthorized")}>
        {t("connection.unauthorizedHint")}
      </Empty>
    );
  }
  return (
    <div className="app">
      <Sidebar route={route} />
      <main>
        <Boundary key={route.page}>
          <CurrentPage route={route} />
        </Boundary>
      </main>
      <AppCommands />
      {state === "lost" && (
        <div className="reconnecting" role="status">
          <Unplug />
          {t("connection.lost")}
        </div>
      )}
    </div>
  );
}

function CurrentPage({ route }: { route: Route }) {
  const { t } = useTranslation();
  switch (route.page) {
    case "workbench":
      return <Workbench />;
    case "workflows":
      return (
        <Deferred name="workflow">
          {({ WorkflowPage }) => <WorkflowPage key={route.id} workflowRef={route.id} />}
        </Deferred>
      );
    case "executions":
      if (!route.id) return <HistoryPage />;
      return (
        <Deferred name="execution">{({ ExecutionPage }) => <ExecutionPage key={route.id} id={route.id} />}</Deferred>
      );
    case "reviews":
      return <Deferred name="reviews">{({ ReviewsPage }) => <ReviewsPage id={route.id} />}</Deferred>;
    case "settings":
      return <Deferred name="settings">{({ SettingsPage }) => <SettingsPage id={route.id} />}</Deferred>;
    case "documents":
      return <Deferred name="documents">{({ DocumentsPage }) => <DocumentsPage />}</Deferred>;
    case "costs":
      return <Deferred name="costs">{({ CostsPage }) => <CostsPage />}</Deferred>;
    case "board":
      return <Deferred name="board">{({ BoardPage }) => <BoardPage id={route.id} />}</Deferred>;
    case "unknown":
      return (
        <Empty icon={Compass} title={t("nav.unknown")}>
          <a href={links.workbench}>{t("nav.back")}</a>
        </Empty>
      );
  }
}
