import { useTranslation } from "react-i18next";
import type { Attempt } from "../api/generated";

export const isLive = (attempt: Attempt) => attempt.status === "running" || attempt.status === "waiting";

/** To a person, a check that ran to its end and did not pass has failed. */
export const statusOf = (attempt: Attempt) => (attempt.passed === false ? "failed" : attempt.status);

/** Says what sets an attempt apart from its node's first. */
export function useAttemptNotes() {
  const { t } = useTranslation();
  return ({ type, visit, attempt, inherited, superseded }: Attempt): string[] =>
    [
      type === "merge" && t("timeline.merge"),
      visit > 1 && t("attempt.visit", { visit }),
      attempt > 1 && t("attempt.attempt", { attempt }),
      inherited && t("attempt.inherited"),
      superseded && t("attempt.superseded"),
    ].filter((note) => note !== false);
}
