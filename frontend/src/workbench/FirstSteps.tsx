import { Check } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useApi } from "../api/queries";
import { useProject } from "../project/project";
import { Section } from "../ui/Page";

/** The way to a first execution, shown from when there is an agent until there is one. */
export function FirstSteps() {
  const { t } = useTranslation();
  const project = useProject();
  const agent = useApi("Agents", []).data?.find(({ available }) => available);
  const executions = useApi("Executions", [{ limit: 1 }]).data;
  if (!agent || executions?.length !== 0) return null;
  const steps = [
    { name: "agent", done: true, hint: t("firstSteps.agentReady", { name: agent.name }) },
    { name: "folder", done: !!project, hint: project?.name ?? t("project.hint") },
    { name: "run", done: false, hint: t("firstSteps.runHint") },
  ] as const;
  return (
    <Section title={t("firstSteps.title")}>
      <ol className="card first-steps">
        {steps.map(({ name, done, hint }, index) => (
          <li key={name} data-done={done}>
            <span className="mark">{done ? <Check role="img" aria-label={t("firstSteps.done")} /> : index + 1}</span>
            <strong>{t(`firstSteps.${name}`)}</strong>
            <span className="hint">{hint}</span>
          </li>
        ))}
      </ol>
    </Section>
  );
}
