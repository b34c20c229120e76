import "./execution.css";
import { GitBranch, LocateFixed, PanelLeftClose, PanelLeftOpen } from "lucide-react";
import { useCallback, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Execution } from "../api/generated";
import { useApi } from "../api/queries";
import { CallError } from "../api/transport";
import { Artifacts } from "../artifacts/Artifacts";
import { Canvas } from "../canvas/Canvas";
import { DeliveryLinks } from "../delivery/OnTimeline";
import { useBuiltin, useBuiltinName } from "../i18n/builtin";
import { useCommands } from "../shell/commands";
import { Button, IconButton } from "../ui/Button";
import { ErrorNote, Note } from "../ui/Note";
import { Page } from "../ui/Page";
import { RehearsalBadge, StatusBadge } from "../ui/Status";
import { createPreference, useStore } from "../ui/store";
import { Tabs } from "../ui/Tabs";
import { ExecutionUsage } from "../usage/ExecutionUsage";
import { TokenTotal } from "../usage/Tokens";
import { Compare } from "./Compare";
import { ComparePicker } from "./ComparePicker";
import { Controls } from "./Controls";
import { type Focus, resolveFocus, type Shown, topNode } from "./focus";
import { useNodeName, useRevision } from "./revision";
import { Scroll } from "./Scroll";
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

type Tab = "timeline" | "artifacts" | "tokens" | "compare";

function ExecutionView({ execution }: { execution: Execution }) {
  const nameOf = useNodeName(execution);
  const { t } = useTranslation();
  const say = useBuiltin();
  const name = useBuiltinName();
  const hidden = useStore(graphHidden) !== "";
  const [tab, setTab] = useState<Tab>("timeline");
  const [picked, setPicked] = useState<Focus>();
  const [other, setOther] = useState(execution.parent?.execution);
  const shown = resolveFocus(execution, picked);
  const pickNode = useCallback((node: string) => setPicked({ node }), []);
  const { branch, tokens, tokens_incomplete } = execution;

  const tabs: [Tab, string][] = [
    ["timeline", t("execution.timeline")],
    ["artifacts", t("artifacts.title")],
    ["tokens", t("usage.tokens")],
    ["compare", t("compare.title")],
  ];
  const graph = {
    title: t(hidden ? "execution.showGraph" : "execution.hideGraph"),
    icon: hidden ? PanelLeftOpen : PanelLeftClose,
    run: () => graphHidden.set(hidden ? "" : "yes"),
  };
  const follow = picked &&
    !execution.ended_at && { title: t("timeline.follow"), icon: LocateFixed, run: () => setPicked(undefined) };
  useCommands([...tabs.map(([tab, title]) => ({ title, run: () => setTab(tab) })), graph, follow]);

  return (
    <Page
      title={name(execution.workflow)}
      detail={
        <>
          <StatusBadge status={execution.status} data-testid="status" />
          {execution.rehearsal && <RehearsalBadge />}
          {branch && <GitBranch className="muted" role="img" aria-label={branch.name} />}
          <span className="muted clip grow">{execution.title}</span>
        </>
      }
      actions={
        <>
          {execution.delivery && <DeliveryLinks id={execution.delivery} />}
          <Controls execution={execution} />
        </>
      }
    >
      {execution.error && <Note failed={execution.status === "failed"}>{say(execution.error)}</Note>}
      {execution.status === "interrupted" && <Note>{t("execution.interrupted")}</Note>}
      {execution.notices.map((notice) => (
        <Note key={notice}>{say(notice)}</Note>
      ))}
      <Tabs
        tabs={tabs}
        selected={tab}
        onSelect={setTab}
        aside={
          <div className="row">
            {tab === "timeline" && follow && (
              <Button variant="quiet" icon={follow.icon} onClick={follow.run}>
                {follow.title}
              </Button>
            )}
            <span className="hint" data-testid="tokens">
              {(tokens || tokens_incomplete) && <TokenTotal tokens={tokens} incomplete={tokens_incomplete} />}
            </span>
            {tab === "timeline" && <IconButton icon={graph.icon} label={graph.title} onClick={graph.run} />}
          </div>
        }
      >
        {tab === "timeline" && (
          <div className="split">
            {!hidden && <Graph execution={execution} shown={shown} onSelect={pickNode} />}
            <Timeline
              execution={execution}
              shown={shown}
              onPick={setPicked}
              onCompare={(other) => {
                setOther(other);
                setTab("compare");
              }}
            />
          </div>
        )}
        {tab === "artifacts" && <Artifacts execution={execution} />}
        {tab === "tokens" && (
          <Scroll className="padded">
            <ExecutionUsage id={execution.id} nameOf={nameOf} />
          </Scroll>
        )}
        {tab === "compare" &&
          (other ? (
            <Compare key={other} execution={execution} other={other} onChange={() => setOther(undefined)} />
          ) : (
            <ComparePicker execution={execution} onPick={setOther} />
          ))}
      </Tabs>
    </Page>
  );
}

function Graph({
  execution,
  shown,
  onSelect,
}: {
  execution: Execution;
  shown: Shown;
  onSelect: (node: string) => void;
}) {
  const { data, error } = useRevision(execution);
  // Positions from the editor are for a wide canvas. In this column the flow runs down, as the chart's rows do.
  const workflow = useMemo(
    () => data && { ...data, nodes: data.nodes.map((node) => ({ ...node, position: null })) },
    [data],
  );
  const path = (shown.review ?? shown.attempt)?.node ?? shown.node;
  return (
    <div className="execution-graph">
      {workflow ? (
        <Canvas
          workflow={workflow}
          direction="down"
          states={execution.nodes}
          selected={path && topNode(path)}
          onSelect={onSelect}
        />
      ) : (
        <ErrorNote error={error} />
      )}
    </div>
  );
}
