import i18next from "i18next";
import { useTranslation } from "react-i18next";
import { createStore, useStore } from "../ui/store";

const chinese = createStore<typeof import("./chinese") | null>(null);

function load(code: string) {
  if (code === "zh-CN") import("./chinese").then(chinese.set, console.error);
}
i18next.on("languageChanged", load);
load(i18next.language);

function useChinese() {
  const loaded = useStore(chinese);
  return useTranslation().i18n.language === "zh-CN" ? loaded : null;
}

const asItIs = (text: string) => text;

/** Puts a message that Baton wrote, or a built-in name or description, in the person's language. */
export const useBuiltin = () => useChinese()?.inChinese ?? asItIs;

/** The same for a name or a description alone, where it may be a person's own. */
export const useBuiltinName = () => useChinese()?.nameInChinese ?? asItIs;

/** The same for a short label that is known to be Baton's, such as a finding's name. */
export const useBuiltinLabel = () => useChinese()?.wordsInChinese ?? asItIs;
