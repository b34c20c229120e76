import { useTranslation } from "react-i18next";
import type { Config } from "../api/generated";
import { useApi } from "../api/queries";
import { useFormat } from "../i18n";
import { Section } from "../ui/Page";
import { Numbers } from "./Numbers";

export function Budgets({ config }: { config: Config }) {
  const { t } = useTranslation();
  const format = useFormat();
  const builtIn = useApi("BuiltInBudgets", []).data;
  const forDocuments = useApi("BuiltInDocumentBudgets", []).data;
  return (
    <>
      <Section title={t("settings.budgets")} hint={t("budgets.hint")}>
        <Numbers
          config={config}
          group="budgets"
          describe={(name) => ({
            label: t(`budgets.${name}.label`),
            hint: t(`budgets.${name}.hint`),
            unset: builtIn ? format.count(builtIn[name]) : "",
          })}
        />
      </Section>
      <Section title={t("documents.defaults")} hint={t("documents.defaultsHint")}>
        <Numbers
          config={config}
          group="documents"
          describe={(name) => ({
            label: t(`documents.${name}.label`),
            hint: t(`documents.${name}.hint`),
            unset: String(forDocuments?.[name] ?? ""),
          })}
        />
      </Section>
    </>
  );
}
