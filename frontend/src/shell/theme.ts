import { createPreference } from "../ui/store";

/** "light", "dark", or "" to follow the system. */
export const theme = createPreference("theme");

export function applyTheme() {
  document.documentElement.dataset.theme = theme.get();
}

theme.subscribe(applyTheme);
