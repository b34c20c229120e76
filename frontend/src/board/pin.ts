import { api } from "../api/client";
import { useAction, useApi } from "../api/queries";

/** A project's current task, and how to choose another; "" unpins it. */
export function usePin(dir: string) {
  const current = useApi("TaskSettings", [dir], { enabled: !!dir }).data?.current ?? "";
  const pin = useAction(async (id: string) =>
    api.SaveTaskSettings(dir, { ...(await api.TaskSettings(dir)), current: id }),
  );
  return { current, pin };
}
