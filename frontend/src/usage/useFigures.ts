import { useTranslation } from "react-i18next";
import type { UsageRow } from "../api/generated";
import { useFormat } from "../i18n";
import { figureOf, type Measure } from "./measures";

/** The ways that a figure is written. */
export function useFigures(currency: string) {
  const { t } = useTranslation();
  const format = useFormat();
  const amount = (figure: number, measure: Measure) => {
    if (measure === "time") return format.duration(figure * 1000);
    if (measure === "cost") return format.money(figure, currency);
    return measure === "tokens" ? format.compact(figure) : format.percent(figure);
  };
  /** A sum that lacks some attempts' tokens is marked as a lower bound. */
  const of = (row: UsageRow, measure: Measure) => {
    const figure = figureOf(row, measure);
    if (figure === null) return row.incomplete && !row.tokens ? t("costs.unknown") : "–";
    return (row.incomplete && (measure === "tokens" || measure === "cost") ? "≥ " : "") + amount(figure, measure);
  };
  return { amount, of };
}
