import { api } from "../api/client";
import type { Config } from "../api/generated";
import { reload, useAction } from "../api/queries";

/** Saves a change on top of the settings as they are now, which a text editor may have changed too. */
export function useSaveSettings() {
  return useAction(async (change: (current: Config) => Partial<Config>) => {
    const current = await api.Settings();
    await api.SaveSettings({ ...current, ...change(current) });
    await reload("Settings", "Agents", "KnownAgents", "Storage");
  });
}
