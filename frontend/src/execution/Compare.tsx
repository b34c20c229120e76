import { Equal } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Comparison, Execution, ExecutionSummary, NodeEffort } from "../api/generated";
import { useApi } from "../api/queries";
import { Patches } from "../artifacts/DiffView";
import { useFormat } from "../i18n";
import { Button } from "../ui/Button";
import { Empty, ErrorNote, Loaded } from "../ui/Note";
import { StatusIcon } from "../ui/Status";
import { Elapsed } from "../ui/Time";
import { VirtualList } from "../ui/VirtualList";
import { TokenTotal } from "../usage/Tokens";
import { ExecutionLink } from "./ExecutionLink";
import { useNodeName } from "./revision";
import { Scroll } from "./Scroll";

/** Another execution on the left and this one on the right, node by node, with the diff of one node's results. */
export function Compare({ execution, other, onChange }: { execution: Execution; other: string; onChange: () => void }) {
  const { t } = useTranslation();
  const nameOf = useNodeName(execution);
  const { data: comparison, error } = useApi("Compare", [other, execution.id]);
  const [picked, setPicked] = useState<string>();
  const nodes = comparison?.nodes ?? [];
  const current = nodes.find(({ node }) => node === picked) ?? nodes.findLast(({ differing }) => differing.length > 0);

  return (
    <div className="column compare" data-testid="comparison">
      <header className="sides">
        <div>
          <Button onClick={onChange}>{t("compare.change")}</Button>
        </div>
        {comparison && (
          <>
            <Side label={t("compare.other")} execution={comparison.left} />
            <Side label={t("compare.this")} execution={comparison.right} />
          </>
        )}
      </header>
      <ErrorNote error={error} />
      <VirtualList
        label={t("compare.nodes")}
        items={nodes}
        rowHeight={30}
        keyOf={({ node }) => node}
        reveal={current && nodes.indexOf(current)}
      >
        {({ node, left, right, differing }) => (
          <button
            type="button"
            className="item sides"
            aria-current={node === current?.node}
            data-testid="compared"
            onClick={() => setPicked(node)}
          >
            <span className="row">
              <span className="clip grow">{nameOf(node)}</span>
              {differing.length > 0 && <span className="badge differs">{t("compare.differs")}</span>}
            </span>
            <Effort effort={left} />
            <Effort effort={right} />
          </button>
        )}
      </VirtualList>
      {comparison &&
        (current?.differing.length ? (
          <Scroll className="padded stack">
            {current.differing.map((name) => (
              <Difference key={`${current.node} ${name}`} comparison={comparison} node={current.node} name={name} />
            ))}
          </Scroll>
        ) : (
          <Empty icon={Equal} title={t("compare.same")}>
            {current ? t("compare.sameAt", { node: nameOf(current.node) }) : t("compare.sameThroughout")}
          </Empty>
        ))}
    </div>
  );
}

function Side({ label, execution }: { label: string; execution: ExecutionSummary }) {
  const { t } = useTranslation();
  return (
    <section aria-label={label}>
      <h2 className="caption">{label}</h2>
      <ExecutionLink execution={execution} />
      <p className="hint clip totals">
        {t(`status.${execution.status as "completed"}`)} · <Elapsed of={execution} />
        {execution.tokens && (
          <>
            {" · "}
            <TokenTotal tokens={execution.tokens} />
          </>
        )}
      </p>
    </section>
  );
}

function Effort({ effort: { status, inherited, attempts, millis, tokens } }: { effort: NodeEffort }) {
  const { t } = useTranslation();
  const format = useFormat();
  const notes = [
    attempts === 0 && (inherited ? t("attempt.inherited") : t(`status.${status as "completed"}`)),
    attempts > 0 && format.duration(millis),
    attempts > 1 && t("compare.attempts", { attempts }),
  ];
  return (
    <span className="row effort">
      <StatusIcon status={status} />
      <span className="hint clip">
        {notes.filter(Boolean).join(" · ")}
        {tokens && (
          <>
            {" · "}
            <TokenTotal tokens={tokens} />
          </>
        )}
      </span>
    </span>
  );
}

function Difference({
  comparison: { left, right },
  node,
  name,
}: {
  comparison: Comparison;
  node: string;
  name: string;
}) {
  return (
    <section className="card" aria-label={`${node} / ${name}`}>
      <h2 className="muted clip">
        {node} / {name}
      </h2>
      <Loaded query={useApi("CompareArtifact", [left.id, right.id, node, name])}>
        {({ files }) => <Patches files={files} />}
      </Loaded>
    </section>
  );
}
