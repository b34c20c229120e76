import { Check, ChevronsUpDown, Folder, FolderOpen } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { useTranslation } from "react-i18next";
import { useAction, useApi } from "../api/queries";
import { AskPath } from "../ui/AskPath";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { ErrorNote } from "../ui/Note";
import { openProject, useProject } from "./project";

export function ChooseFolder(props: Partial<ComponentProps<typeof AskPath>>) {
  const { t } = useTranslation();
  return (
    <AskPath kind="folder" dialogTitle={t("project.dialog")} icon={FolderOpen} onPath={openProject} {...props}>
      {t("project.choose")}
    </AskPath>
  );
}

export function ProjectSwitcher() {
  const { t } = useTranslation();
  const project = useProject();
  const [open, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        className="item switcher"
        title={project?.dir}
        aria-haspopup="dialog"
        data-testid="project"
        onClick={() => setOpen(true)}
      >
        <Folder />
        <span className="clip grow">{project === null ? t("project.none") : project?.name}</span>
        <ChevronsUpDown />
      </button>
      {open && <RecentProjects current={project?.dir} onClose={() => setOpen(false)} />}
    </>
  );
}

function RecentProjects({ current, onClose }: { current?: string; onClose: () => void }) {
  const { t } = useTranslation();
  const projects = useApi("Projects", []).data ?? [];
  const switchTo = (dir: string) => openProject(dir).then(onClose);
  const reopen = useAction(switchTo);
  return (
    <Dialog title={t("project.recent")} onClose={onClose}>
      <div className="stack">
        <div className="recent-projects">
          {projects.length === 0 && <p className="muted">{t("project.hint")}</p>}
          {projects.map(({ dir, name }) => (
            <button key={dir} type="button" className="item tall" onClick={() => reopen.mutate(dir)}>
              <Folder />
              <span className="lines">
                <span>{name}</span>
                <span className="hint">{dir}</span>
              </span>
              {dir === current && <Check role="img" aria-label={t("project.current")} />}
            </button>
          ))}
        </div>
        <ErrorNote error={reopen.error} />
        <div className="row end">
          <Button onClick={onClose}>{t("common.cancel")}</Button>
          <ChooseFolder variant="primary" onPath={switchTo} />
        </div>
      </div>
    </Dialog>
  );
}
