import "./workbench.css";
import { FileInput, FileUp, Plus } from "lucide-react";
import { useTranslation } from "react-i18next";
import { DeliverBox } from "../delivery/DeliverBox";
import { DocumentsLink } from "../documents/DocumentsLink";
import { ImportOffer } from "../moving/ImportOffer";
import { useProject } from "../project/project";
import { links } from "../shell/route";
import { AskPath } from "../ui/AskPath";
import { Page } from "../ui/Page";
import { FirstSteps } from "./FirstSteps";
import { importWorkflow, openWorkflow } from "./files";
import { NoAgent } from "./NoAgent";
import { Templates } from "./Templates";
import { AgentDrafts, ProjectWorkflows, SavedWorkflows } from "./Workflows";

export function Workbench() {
  const { t } = useTranslation();
  const project = useProject();
  return (
    <Page
      title={t("nav.workbench")}
      detail={<span className="muted clip">{project?.dir}</span>}
      actions={
        <>
          <AskPath
            kind="file"
            variant="quiet"
            dialogTitle={t("workbench.importDialog")}
            title={t("workbench.importHint")}
            icon={FileInput}
            onPath={importWorkflow}
          >
            {t("workbench.import")}
          </AskPath>
          <AskPath
            kind="file"
            variant="quiet"
            dialogTitle={t("workbench.openDialog")}
            icon={FileUp}
            data-testid="open-workflow"
            onPath={openWorkflow}
          >
            {t("workbench.open")}
          </AskPath>
          <a className={project ? "button primary" : "button"} href={links.workflow("new")} data-testid="new-workflow">
            <Plus />
            {t("workbench.new")}
          </a>
        </>
      }
    >
      <div className="scroll">
        <div className="sections workbench">
          <ImportOffer />
          <NoAgent />
          <DeliverBox />
          <FirstSteps />
          <ProjectWorkflows />
          {project && <DocumentsLink dir={project.dir} />}
          <SavedWorkflows />
          <AgentDrafts />
          <Templates />
        </div>
      </div>
    </Page>
  );
}
