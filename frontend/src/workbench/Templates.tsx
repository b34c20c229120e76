import { Trash2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { Template } from "../api/generated";
import { reload, useAction, useApi } from "../api/queries";
import { useBuiltin } from "../i18n/builtin";
import { useModule } from "../shell/modules";
import { links } from "../shell/route";
import { ConfirmButton } from "../ui/Button";
import { ErrorNote, Loaded } from "../ui/Note";
import { Section } from "../ui/Page";

export function Templates() {
  const { t } = useTranslation();
  const remove = useAction((id: string) => api.DeleteTemplate(id).then(() => reload("Templates")));
  return (
    <Section title={t("workbench.templates")}>
      <ErrorNote error={remove.error} />
      <Loaded query={useApi("Templates", [])}>
        {(templates) => (
          <ul className="templates">
            {templates.map((template) => (
              <li key={template.id}>
                <Card template={template} />
                {!template.builtin && (
                  <ConfirmButton
                    variant="quiet"
                    className="icon-only"
                    icon={Trash2}
                    aria-label={t("workbench.deleteTemplate", { name: template.name })}
                    confirm={t("workbench.confirmDelete")}
                    onConfirm={() => remove.mutate(template.id)}
                  />
                )}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}

function Card({ template: { id, name, description, builtin } }: { template: Template }) {
  const translate = useBuiltin();
  const say = builtin ? translate : String;
  const GraphPreview = useModule("preview")?.GraphPreview;
  return (
    <a className="card" href={links.workflow(`template:${id}`)} data-testid="template">
      <span className="graph-preview">{GraphPreview && <GraphPreview workflowRef={`template:${id}`} />}</span>
      <strong className="clip">{say(name)}</strong>
      <span className="hint">{say(description)}</span>
    </a>
  );
}
