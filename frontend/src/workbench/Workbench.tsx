import "./workbench.css";
import { FileUp } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import { ChooseFolder } from "../project/ProjectSwitcher";
import { useProject } from "../project/project";
import { links, navigate } from "../shell/route";
import { AskPath } from "../ui/AskPath";
import { Page } from "../ui/Page";
import { NoAgent } from "./NoAgent";
import { RecentExecutions } from "./RecentExecutions";
import { ProjectWorkflows, SavedWorkflows, Templates } from "./Workflows";

const openWorkflow = async (path: string) => navigate(links.workflow((await api.Workflow(path, 0)).ref));

export function Workbench() {
  const { t } = useTranslation();
  const project = useProject();
  return (
    <Page
      title={t("nav.workbench")}
      detail={<span className="muted clip">{project?.dir}</span>}
      actions={
        <>
          <ChooseFolder data-testid="choose-folder" variant={project === null ? "primary" : undefined} />
          <AskPath
            kind="file"
            dialogTitle={t("workbench.openDialog")}
            icon={FileUp}
            data-testid="open-workflow"
            onPath={openWorkflow}
          >
            {t("workbench.open")}
          </AskPath>
        </>
      }
    >
      <div className="split">
        <div className="scroll grow">
          <div className="sections workbench">
            <NoAgent />
            <ProjectWorkflows />
            <SavedWorkflows />
            <Templates />
          </div>
        </div>
        <RecentExecutions />
      </div>
    </Page>
  );
}
