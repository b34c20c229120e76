import { useTranslation } from "react-i18next";
import type { Tokens } from "../api/generated";
import { useFormat } from "../i18n";
import { tokenSorts } from "./measures";

/** A count in a few characters. One that nobody reported is unknown, never zero. */
export function TokenTotal({ tokens, incomplete }: { tokens: Tokens | null; incomplete?: boolean }) {
  const { t } = useTranslation();
  const format = useFormat();
  if (!tokens) return <span title={t("usage.unreported")}>{t("usage.unknownTokens")}</span>;
  const total = format.compact(tokenSorts.reduce((sum, sort) => sum + tokens[sort], 0));
  const parts = tokenSorts.map((sort) => `${t(`usage.${sort}`)} ${format.count(tokens[sort])}`);
  return <span title={parts.join(" · ")}>{t(incomplete ? "usage.atLeast" : "usage.total", { total })}</span>;
}
