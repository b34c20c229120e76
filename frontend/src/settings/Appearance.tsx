import { useTranslation } from "react-i18next";
import { language } from "../i18n";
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
        <Field label={t("appearance.language")}>
          <Select
            options={[system, ["en", "English"], ["zh-CN", "简体中文"]]}
            value={useStore(language)}
            onValue={language.set}
          />
        </Field>
      </div>
    </Section>
  );
}
