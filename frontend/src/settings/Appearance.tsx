import { useTranslation } from "react-i18next";
import { inWindow } from "../api/client";
import { language, languages } from "../i18n";
import { theme } from "../shell/theme";
import { Field, Select } from "../ui/Form";
import { Section } from "../ui/Page";
import { useStore } from "../ui/store";

export function Appearance() {
  const { t } = useTranslation();
  const system: [string, string] = ["", t("appearance.system")];
  return (
    <Section title={t("settings.appearance")}>
      <div className="card rows options">
        <Field label={t("appearance.theme")}>
          <Select
            options={[system, ["light", t("appearance.light")], ["dark", t("appearance.dark")]]}
            value={useStore(theme)}
            onValue={theme.set}
          />
        </Field>
        <Field
          label={t("appearance.language")}
          hint={inWindow && navigator.platform.includes("Linux") ? t("appearance.menuBar") : undefined}
        >
          <Select
            options={[system, ...languages.map(([code, name]): [string, string] => [code, name])]}
            value={useStore(language)}
            onValue={language.set}
          />
        </Field>
      </div>
    </Section>
  );
}
