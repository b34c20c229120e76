import { CircleAlert, FileCode, FolderOpen, PencilLine, Workflow } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { useApi } from "../api/queries";
import { ChooseFolder } from "../project/ProjectSwitcher";
import { useProject } from "../project/project";
import { links } from "../shell/route";
import { Button } from "../ui/Button";
import { Empty, Loaded } from "../ui/Note";
import { Section } from "../ui/Page";
import { StatusIcon } from "../ui/Status";
import { Ago } from "../ui/Time";
import { VirtualList } from "../ui/VirtualList";
import { EnableDialog } from "../workflow/AgentChange";

const rowHeight = 38;

export function ProjectWorkflows() {
  const { t } = useTranslation();
  const project = useProject();
  return (
    <Section
      title={t("workbench.inProject")}
      actions={project && <ChooseFolder variant="quiet" data-testid="choose-folder" />}
    >
      {project && <WorkflowFiles dir={project.dir} />}
      {project === null && (
        <div className="card">
          <Empty icon={FolderOpen} title={t("project.none")}>
            {t("project.hint")}
            <ChooseFolder variant="primary" data-testid="choose-folder" />
          </Empty>
        </div>
      )}
    </Section>
  );
}

function WorkflowFiles({ dir }: { dir: string }) {
  const { t } = useTranslation();
  return (
    <Loaded query={useApi("ProjectWorkflows", [dir])}>
      {(files) =>
        files.length === 0 ? (
          <div className="card">
            <Empty icon={FileCode} title={t("workbench.noFiles")}>
              {t("workbench.noFilesHint")}
            </Empty>
          </div>
        ) : (
          <VirtualList
            className="card"
            label={t("workbench.inProject")}
            items={files}
            rowHeight={rowHeight}
            keyOf={(file) => file.path}
          >
            {({ path, name, problems }) => (
              <Row workflowRef={path} testId="workflow-file">
                <FileCode />
                <span className="clip name">{name}</span>
                <span className="hint mono clip">{path.startsWith(dir) ? path.slice(dir.length + 1) : path}</span>
                {problems > 0 && (
                  <span className="badge status failed">
                    <CircleAlert />
                    {t("workflow.problems", { count: problems })}
                  </span>
                )}
              </Row>
            )}
          </VirtualList>
        )
      }
    </Loaded>
  );
}

export function SavedWorkflows() {
  const { t } = useTranslation();
  const workflows = useApi("Workflows", []).data;
  const [reviewed, review] = useState<string>();
  if (!workflows?.length) return null;
  return (
    <Section title={t("workbench.saved")}>
      <VirtualList
        className="card"
        label={t("workbench.saved")}
        items={workflows}
        rowHeight={rowHeight}
        keyOf={({ id }) => id}
      >
        {({ id, name, revision, enabled, unseen }) => (
          <Row
            workflowRef={id}
            testId="saved-workflow"
            action={unseen && <Button onClick={() => review(id)}>{t("builder.reviewAndEnable")}</Button>}
          >
            <Workflow />
            <span className="clip name">{name}</span>
            <span className="hint fixed">{t("workflow.revision", { revision })}</span>
            {!enabled && (
              <span className={unseen ? "badge status waiting" : "badge"}>
                {t(unseen ? "builder.byAgent" : "workflow.disabled")}
              </span>
            )}
          </Row>
        )}
      </VirtualList>
      {reviewed && <EnableDialog id={reviewed} onClose={() => review(undefined)} />}
    </Section>
  );
}

/** What agents have begun through the builder and not saved. */
export function AgentDrafts() {
  const { t } = useTranslation();
  const drafts = useApi("AgentDrafts", []).data;
  if (!drafts?.length) return null;
  return (
    <Section title={t("builder.drafts")}>
      <div className="card inset">
        {drafts.map(({ draft_id, name }) => (
          <a key={draft_id} className="item" href={links.workflow(`draft:${draft_id}`)} data-testid="agent-draft">
            <PencilLine />
            <span className="clip">{name || t("workflow.untitled")}</span>
          </a>
        ))}
      </div>
    </Section>
  );
}

/** A link to a workflow, and one to each of its last results, oldest first. */
function Row(props: { workflowRef: string; testId: string; action?: ReactNode; children: ReactNode }) {
  const { workflowRef, testId, action, children } = props;
  const { t } = useTranslation();
  const results = useApi("LastResults", [workflowRef]).data;
  const last = results?.[0];
  return (
    <div className="workflow-row">
      <a className="item" href={links.workflow(workflowRef)} data-testid={testId}>
        {children}
      </a>
      {action}
      {results?.toReversed().map(({ id, status, title }) => (
        <a key={id} className="result" href={links.execution(id)} title={title} data-testid="last-result">
          <StatusIcon status={status} />
        </a>
      ))}
      <span className="hint when">{last ? <Ago time={last.started_at} /> : results && t("workbench.neverRun")}</span>
    </div>
  );
}
