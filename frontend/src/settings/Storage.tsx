import { useTranslation } from "react-i18next";
import type { Config } from "../api/generated";
import { Section } from "../ui/Page";
import { Numbers } from "./Numbers";

export function Storage({ config }: { config: Config }) {
  const { t } = useTranslation();
  return (
    <Section title={t("retention.title")} hint={t("retention.hint")}>
      <Numbers
        config={config}
        group="retention"
        describe={(name) => ({
          label: t(`retention.${name}.label`),
          hint: t(`retention.${name}.hint`),
          unset: t("retention.unset"),
        })}
      />
    </Section>
  );
}
