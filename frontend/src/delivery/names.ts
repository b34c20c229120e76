import { useTranslation } from "react-i18next";
import type { deliveryEn } from "../i18n/delivery";

export const tiers = ["patch", "lite", "tech", "medium", "full"];
export const stages = ["prd", "design", "scaffold", "tech", "review", "dev", "qa", "acceptance"];
export const duties = ["dev", "qa", "accept"];
export const roles = [
  "triage",
  "product manager",
  "designer",
  "architect",
  "design reviewer",
  "developer",
  "qa engineer",
  "product owner",
];

type Texts = typeof deliveryEn.delivery;
type Group = { [Key in keyof Texts]: Texts[Key] extends string ? never : Key }[keyof Texts];

/** Names a stage, a status or the like. An adapted tier can add its own, which show as they are. */
export function useDeliveryName() {
  const { t } = useTranslation();
  return (group: Group, id: string) => t(`delivery.${group}.${id}` as "delivery.title", { defaultValue: id });
}
