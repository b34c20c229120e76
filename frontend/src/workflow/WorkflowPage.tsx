import "./workflow.css";
import { CircleAlert, RefreshCw, X } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Edge, Node, Workflow } from "../api/generated";
import { useApi } from "../api/queries";
import { Canvas } from "../canvas/Canvas";
import { IconButton } from "../ui/Button";
import { ErrorNote, Note, Problems } from "../ui/Note";
import { Facts, Page } from "../ui/Page";
import { Tabs } from "../ui/Tabs";
import { RunForm } from "./RunForm";

export function WorkflowPage({ workflowRef }: { workflowRef: string }) {
  const { t } = useTranslation();
  const { data: workflow, error, refetch } = useApi("Workflow", [workflowRef, 0]);
  const problems = workflow?.problems.length ?? 0;
  return (
    <Page
      title={workflow?.name || t("workflow.untitled")}
      detail={
        <>
          {problems > 0 && (
            <span className="badge status failed">
              <CircleAlert />
              {t("workflow.problems", { count: problems })}
            </span>
          )}
          <span className="muted clip">{workflowRef}</span>
        </>
      }
      actions={<IconButton icon={RefreshCw} label={t("workflow.reload")} onClick={() => refetch()} />}
    >
      <ErrorNote error={error} />
      {workflow && (
        <div className="split">
          <Definition workflow={workflow} />
          <aside className="side right run">
            {problems > 0 ? (
              <div className="scroll padded stack" data-testid="problems">
                <Note failed>{t("workflow.cannotRun")}</Note>
                <Problems problems={workflow.problems} />
              </div>
            ) : (
              <RunForm workflow={workflow} />
            )}
          </aside>
        </div>
      )}
    </Page>
  );
}

function Definition({ workflow }: { workflow: Workflow }) {
  const { t } = useTranslation();
  const [tab, setTab] = useState<"graph" | "source">(workflow.nodes.length > 0 ? "graph" : "source");
  const [selected, setSelected] = useState<string>();
  const node = workflow.nodes.find(({ id }) => id === selected);
  return (
    <Tabs
      tabs={[
        ["graph", t("canvas.label")],
        ["source", t("workflow.source")],
      ]}
      selected={tab}
      onSelect={setTab}
    >
      {tab === "source" ? (
        <div className="scroll padded source">
          <pre aria-hidden="true">
            {workflow.source
              .trimEnd()
              .split("\n")
              .map((_, index) => index + 1)
              .join("\n")}
          </pre>
          <pre>{workflow.source}</pre>
        </div>
      ) : (
        <>
          <Canvas workflow={workflow} direction="down" selected={selected} onSelect={setSelected} />
          {node && (
            <NodeFacts
              node={node}
              edges={workflow.edges.filter(({ from }) => from === node.id)}
              onClose={() => setSelected(undefined)}
            />
          )}
        </>
      )}
    </Tabs>
  );
}

function NodeFacts({ node, edges, onClose }: { node: Node; edges: Edge[]; onClose: () => void }) {
  const { t } = useTranslation();
  const traits = [
    node.read_only && t("workflow.readOnly"),
    node.review && t("workflow.reviewed"),
    node.disabled && t("workflow.disabled"),
  ];
  const ways = edges.map(({ to, route, when, max_iterations: count }) =>
    [to, route, when, count > 0 && t("workflow.rounds", { count })].filter(Boolean).join(" · "),
  );
  return (
    <section className="node-facts stack" aria-label={node.name}>
      <div className="row">
        <h2 className="clip">{node.name}</h2>
        <span className="badge mono">{node.type}</span>
        <span className="grow" />
        <IconButton icon={X} label={t("common.close")} onClick={onClose} />
      </div>
      <Facts
        facts={[
          [t("workflow.nodeId"), node.id],
          [t("workflow.summary"), node.summary],
          [t("workflow.role"), node.role],
          [t("common.model"), node.model],
          [t("workflow.traits"), traits.filter(Boolean).join(" · ")],
          [t("workflow.next"), ways.join("\n")],
        ]}
      />
    </section>
  );
}
