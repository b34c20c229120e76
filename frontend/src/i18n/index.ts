import i18next from "i18next";
import { initReactI18next, useTranslation } from "react-i18next";
import { createPreference } from "../ui/store";
import { en } from "./en";
import { formats } from "./format";
import { zh } from "./zh";

declare module "i18next" {
  interface CustomTypeOptions {
    resources: { translation: typeof en };
  }
}

/** "en", "zh-CN", or "" to follow the system. */
export const language = createPreference("language");

const chosen = () => ((language.get() || navigator.language).startsWith("zh") ? "zh-CN" : "en");

i18next.on("languageChanged", (code) => {
  document.documentElement.lang = code;
});
void i18next.use(initReactI18next).init({
  lng: chosen(),
  resources: { en: { translation: en }, "zh-CN": { translation: zh } },
  initAsync: false,
  interpolation: { escapeValue: false, skipOnVariables: true }, // React escapes; values are never templates
});
language.subscribe(() => i18next.changeLanguage(chosen()));

const byLanguage = new Map<string, ReturnType<typeof formats>>();

export function useFormat() {
  const code = useTranslation().i18n.language;
  const format = byLanguage.get(code) ?? formats(code);
  byLanguage.set(code, format);
  return format;
}
