import "./execution.css";
import { PanelTopClose, PanelTopOpen } from "lucide-react";
import { useCallback, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Execution } from "../api/generated";
import { useApi } from "../api/queries";
import { CallError } from "../api/transport";
import { Artifacts } from "../artifacts/Artifacts";
import { Canvas } from "../canvas/Canvas";
import { IconButton } from "../ui/Button";
import { ErrorNote, Loaded, Note } from "../ui/Note";
import { Page } from "../ui/Page";
import { RehearsalBadge, StatusBadge } from "../ui/Status";
import { createPreference, useStore } from "../ui/store";
import { Tabs } from "../ui/Tabs";
import { TokenTotal } from "../usage/Tokens";
import { UsageTables } from "../usage/UsageTables";
import { Controls } from "./Controls";
import { type Focus, resolveFocus, topNode } from "./focus";
import { useRevision } from "./revision";
import { Timeline } from "./Timeline";

const graphHidden = createPreference("graph-hidden");

export function ExecutionPage({ id }: { id: string }) {
  const { t } = useTranslation();
  const { data: execution, error } = useApi("Timeline", [id]);
  // What is on show outlasts a lost connection, but not its own deletion.
  if (execution && !(error instanceof CallError)) return <ExecutionView execution={execution} />;
  return (
    error && (
      <Page title={t("execution.title")}>
        <ErrorNote error={error} />
      </Page>
    )
  );
}

function ExecutionView({ execution }: { execution: Execution }) {
  const { t } = useTranslation();
  const workflow = useRevision(execution);
  const hidden = useStore(graphHidden) !== "";
  const [tab, setTab] = useState<"timeline" | "artifacts" | "tokens">("timeline");
  const [picked, setPicked] = useState<Focus>();
  const shown = resolveFocus(execution, picked);
  const pickNode = useCallback((node: string) => {
    setPicked({ node });
    setTab("timeline");
  }, []);
  const shownPath = (shown.review ?? shown.attempt)?.node ?? shown.node;

  return (
    <Page
      title={execution.workflow}
      detail={
        <>
          <StatusBadge status={execution.status} data-testid="status" />
          {execution.rehearsal && <RehearsalBadge />}
          <span className="muted clip grow">{execution.title}</span>
        </>
      }
      actions={<Controls execution={execution} />}
    >
      {execution.error && <Note failed={execution.status === "failed"}>{execution.error}</Note>}
      {execution.status === "interrupted" && <Note>{t("execution.interrupted")}</Note>}
      {execution.notices.map((notice) => (
        <Note key={notice}>{notice}</Note>
      ))}
      {!hidden && (
        <div className="execution-graph">
          <Loaded query={workflow}>
            {(workflow) => (
              <Canvas
                workflow={workflow}
                direction="across"
                states={execution.nodes}
                selected={shownPath && topNode(shownPath)}
                onSelect={pickNode}
              />
            )}
          </Loaded>
        </div>
      )}
      <Tabs
        tabs={[
          ["timeline", t("execution.timeline")],
          ["artifacts", t("artifacts.title")],
          ["tokens", t("usage.tokens")],
        ]}
        selected={tab}
        onSelect={setTab}
        aside={
          <div className="row">
            <span className="hint" data-testid="tokens">
              {(execution.tokens || execution.tokens_incomplete) && (
                <TokenTotal tokens={execution.tokens} incomplete={execution.tokens_incomplete} />
              )}
            </span>
            <IconButton
              icon={hidden ? PanelTopOpen : PanelTopClose}
              label={t(hidden ? "execution.showGraph" : "execution.hideGraph")}
              onClick={() => graphHidden.set(hidden ? "" : "yes")}
            />
          </div>
        }
      >
        {tab === "timeline" && <Timeline execution={execution} shown={shown} onPick={setPicked} />}
        {tab === "artifacts" && <Artifacts execution={execution} />}
        {tab === "tokens" && (
          <div className="scroll padded">
            <UsageTables of={{ execution: execution.id }} />
          </div>
        )}
      </Tabs>
    </Page>
  );
}
