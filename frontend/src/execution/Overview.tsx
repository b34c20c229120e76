import { useTranslation } from "react-i18next";
import type { Execution } from "../api/generated";
import { useApi } from "../api/queries";
import { ArtifactView } from "../artifacts/ArtifactView";
import { useKindName, useOutcomeName } from "../reviews/ReviewPanel";
import { links } from "../shell/route";
import { Facts, Section } from "../ui/Page";
import { PlainText } from "../ui/PlainText";
import { Ago, Elapsed } from "../ui/Time";
import { ReworkTree } from "./Rework";

export function Overview({ execution }: { execution: Execution }) {
  const { t } = useTranslation();
  const kind = useKindName();
  const outcome = useOutcomeName();
  return (
    <div className="scroll grow">
      <div className="sections">
        {execution.status === "completed" && <Result execution={execution} />}
        {execution.request && (
          <Section title={t("run.request")}>
            <div className="prose">
              <PlainText text={execution.request} />
            </div>
          </Section>
        )}
        {(execution.parent || execution.reworks.length > 0) && (
          <Section title={t("rework.tree")}>
            <ReworkTree from={execution} current={execution.id} />
          </Section>
        )}
        {execution.decided.length > 0 && (
          <Section title={t("execution.decisions")}>
            <ul className="decisions">
              {execution.decided.map((review) => (
                <li key={review.id}>
                  <a className="item" href={links.review(review.id)}>
                    <span className="badge">{outcome(review)}</span>
                    <span className="fixed">{review.node}</span>
                    <span className="muted clip grow">{review.reason || kind(review)}</span>
                    <span className="hint fixed">{review.closed_at && <Ago time={review.closed_at} />}</span>
                  </a>
                </li>
              ))}
            </ul>
          </Section>
        )}
        <Section title={t("execution.details")}>
          <Facts
            facts={[
              [
                t("common.workflow"),
                <a key="link" href={links.workflow(execution.workflow_id)}>
                  {execution.workflow} · {t("workflow.revision", { revision: execution.revision })}
                </a>,
              ],
              [t("common.folder"), execution.dir],
              [t("common.agent"), execution.agent],
              [t("execution.started"), <Ago key="ago" time={execution.started_at} />],
              [t("execution.duration"), <Elapsed key="elapsed" of={execution} />],
              [t("execution.id"), execution.id],
            ]}
          />
        </Section>
      </div>
    </div>
  );
}

/** The newest output of the last agent that worked, or of the last check where there was no agent. */
function Result({ execution }: { execution: Execution }) {
  const { t } = useTranslation();
  const standing = execution.attempts.filter(({ node }) => execution.nodes[node]?.status === "completed");
  const node = (standing.findLast(({ type }) => type === "agent") ?? standing.at(-1))?.node;
  const output = useApi("Artifact", [execution.id, { node: node ?? "", name: "output", version: 0 }], {
    enabled: !!node,
  });
  return (
    output.data && (
      <Section title={t("execution.result")}>
        <div className="card" data-testid="result">
          <ArtifactView execution={execution.id} artifact={output.data} />
        </div>
      </Section>
    )
  );
}
