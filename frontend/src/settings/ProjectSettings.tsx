import { FolderOpen, ShieldCheck } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import { useAction, useApi } from "../api/queries";
import { DocumentsLink } from "../documents/DocumentsLink";
import { ChooseFolder } from "../project/ProjectSwitcher";
import { useProject } from "../project/project";
import { Button } from "../ui/Button";
import { Empty, ErrorNote, Loaded } from "../ui/Note";
import { Section } from "../ui/Page";
import { Deliveries } from "./Deliveries";

export function ProjectSettings() {
  const { t } = useTranslation();
  const project = useProject();
  if (!project) {
    return (
      <Empty icon={FolderOpen} title={t("project.none")}>
        <ChooseFolder />
      </Empty>
    );
  }
  return (
    <>
      <DocumentsLink dir={project.dir} />
      <Deliveries dir={project.dir} />
      <Permissions dir={project.dir} />
    </>
  );
}

function Permissions({ dir }: { dir: string }) {
  const { t } = useTranslation();
  const forget = useAction((permission: string) => api.ForgetPermission(dir, permission));
  return (
    <Section title={t("permissions.title")} hint={dir}>
      <ErrorNote error={forget.error} />
      <Loaded query={useApi("Permissions", [dir])}>
        {(permissions) => (
          <div className="card rows">
            {permissions.length === 0 && (
              <Empty icon={ShieldCheck} title={t("permissions.none")}>
                {t("permissions.noneHint")}
              </Empty>
            )}
            {permissions.map((permission) => (
              <div key={permission} className="row" data-testid="permission">
                <code className="grow wrap">{permission}</code>
                <Button onClick={() => forget.mutate(permission)}>{t("permissions.forget")}</Button>
              </div>
            ))}
          </div>
        )}
      </Loaded>
    </Section>
  );
}
