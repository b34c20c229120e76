import { useTranslation } from "react-i18next";
import type { boardEn } from "../i18n/board";

export const columns = ["backlog", "planning", "in_progress", "review", "completed"];
export const tracks = ["feat", "issue", "refactor"];
export const kinds = [...tracks, "card"];
export const deliveryLanes = ["requirement", "dev_task", "defect"];

type Texts = typeof boardEn.board;
type Group = { [Key in keyof Texts]: Texts[Key] extends string ? never : Key }[keyof Texts];

/** Names a column, a stage or the like. The sets are open, so what has no name shows as it is. */
export function useName() {
  const { t } = useTranslation();
  return (group: Group, id: string) => t(`board.${group}.${id}` as "board.title", { defaultValue: id });
}
