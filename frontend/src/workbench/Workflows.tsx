import { CircleAlert, FileCode, FolderOpen, Workflow } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useApi } from "../api/queries";
import { useProject } from "../project/project";
import { links } from "../shell/route";
import { Empty, Loaded } from "../ui/Note";
import { Section } from "../ui/Page";
import { VirtualList } from "../ui/VirtualList";

export function ProjectWorkflows() {
  const { t } = useTranslation();
  const project = useProject();
  return (
    <Section title={t("workbench.inProject")}>
      {project && <WorkflowFiles dir={project.dir} />}
      {project === null && (
        <div className="card">
          <Empty icon={FolderOpen} title={t("project.none")}>
            {t("project.hint")}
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
            rowHeight={36}
            keyOf={(file) => file.path}
          >
            {({ path, name, problems }) => (
              <a className="item" href={links.workflow(path)} title={path} data-testid="workflow-file">
                <FileCode />
                <span className="clip">{name}</span>
                {problems > 0 && (
                  <span className="badge status failed">
                    <CircleAlert />
                    {t("workflow.problems", { count: problems })}
                  </span>
                )}
                <span className="hint mono clip push">{path.startsWith(dir) ? path.slice(dir.length + 1) : path}</span>
              </a>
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
  if (!workflows?.length) return null;
  return (
    <Section title={t("workbench.saved")}>
      <VirtualList
        className="card"
        label={t("workbench.saved")}
        items={workflows}
        rowHeight={36}
        keyOf={({ id }) => id}
      >
        {({ id, name, revision }) => (
          <a className="item" href={links.workflow(id)}>
            <Workflow />
            <span className="clip">{name}</span>
            <span className="hint push">{t("workflow.revision", { revision })}</span>
          </a>
        )}
      </VirtualList>
    </Section>
  );
}

export function Templates() {
  const { t } = useTranslation();
  return (
    <Section title={t("workbench.templates")}>
      <Loaded query={useApi("Templates", [])}>
        {(templates) => (
          <div className="templates">
            {templates.map(({ id, name, description }) => (
              <a key={id} className="card" href={links.workflow(`template:${id}`)} title={description}>
                <strong className="clip">{name}</strong>
                <span className="hint">{description}</span>
              </a>
            ))}
          </div>
        )}
      </Loaded>
    </Section>
  );
}
