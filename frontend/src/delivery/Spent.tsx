import "../usage/usage.css";
import { useTranslation } from "react-i18next";
import type { Usage, UsageRow } from "../api/generated";
import { useBuiltinName } from "../i18n/builtin";
import { Bar } from "../usage/Bar";
import { largestFirst, scaleOf } from "../usage/measures";
import { useFigures } from "../usage/useFigures";
import { useDeliveryName } from "./names";

const columns = ["tokens", "hitRate", "time", "cost"] as const;

/** What a delivery has spent by role, triage included, in the few columns that a drawer has room for. */
export function Spent({ usage: { total, roles, currency } }: { usage: Usage }) {
  const { t } = useTranslation();
  const say = useBuiltinName();
  const name = useDeliveryName();
  const figures = useFigures(currency);
  const scale = scaleOf(roles, "tokens");
  const cells = (row: UsageRow) => columns.map((column) => <td key={column}>{figures.of(row, column)}</td>);
  const label = (row: UsageRow) =>
    row.checks
      ? t("costs.checks")
      : row.name === "Triage"
        ? name("role", "triage")
        : say(row.name) || t("costs.unknown");
  return (
    <table className="usage spent">
      <thead>
        <tr>
          <td />
          {columns.map((column) => (
            <th key={column} scope="col">
              {t(`usage.${column}`)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody data-testid="by-role">
        {largestFirst(roles, "tokens").map((row) => (
          <tr key={`${row.checks} ${row.name}`}>
            <th scope="row">
              <div className="row">
                <span className="clip grow">{label(row)}</span>
                <span className="track">
                  <Bar row={row} measure="tokens" scale={scale} />
                </span>
              </div>
            </th>
            {cells(row)}
          </tr>
        ))}
      </tbody>
      <tbody className="total">
        <tr>
          <th scope="row">{t("usage.sum")}</th>
          {cells(total)}
        </tr>
      </tbody>
    </table>
  );
}
