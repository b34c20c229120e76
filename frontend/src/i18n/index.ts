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

export const languages = [
  ["en", "English"],
  ["zh-CN", "简体中文"],
] as const;

/** What the window last found the system's to be. A web view knows only the locales that are installed. */
export const systemLanguage = createPreference("system-language");

const chosen = () => ((language.get() || systemLanguage.get() || navigator.language).startsWith("zh") ? "zh-CN" : "en");

i18next.on("languageChanged", (code) => {
  document.documentElement.lang = code;
});
void i18next.use(initReactI18next).init({
  lng: chosen(),
  resources: { en: { translation: en }, "zh-CN": { translation: zh } },
  initAsync: false,
  interpolation: { escapeValue: false, skipOnVariables: true }, // React escapes; values are never templates
});
for (const preference of [language, systemLanguage]) {
  preference.subscribe(() => chosen() !== i18next.language && i18next.changeLanguage(chosen()));
}

const byLanguage = new Map<string, ReturnType<typeof formats>>();

export function useFormat() {
  const code = useTranslation().i18n.language;
  const format = byLanguage.get(code) ?? formats(code);
  byLanguage.set(code, format);
  return format;
}
