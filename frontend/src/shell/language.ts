import { api, inWindow } from "../api/client";
import { language, systemLanguage } from "../i18n";

/** Keeps the window's menus, tray and notifications in the page's language, and lets it say what the system's is. */
export function shareLanguage() {
  if (!inWindow) return;
  async function share() {
    const preferred = language.get();
    const inUse = await api.UseLanguage(preferred);
    if (!preferred) systemLanguage.set(inUse);
  }
  void share();
  language.subscribe(share);
}
