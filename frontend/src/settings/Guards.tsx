import { useTranslation } from "react-i18next";
import type { Config } from "../api/generated";
import { Section } from "../ui/Page";
import { Numbers } from "./Numbers";

export function Guards({ config }: { config: Config }) {
  const { t } = useTranslation();
  return (
    <Section title={t("settings.guards")} hint={t("guards.hint")}>
      <Numbers
        config={config}
        group="guards"
        describe={(name) => ({ label: t(`guards.${name}.label`), hint: t(`guards.${name}.hint`) })}
      />
    </Section>
  );
}
