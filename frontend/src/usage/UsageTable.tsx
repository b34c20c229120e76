import "./usage.css";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Usage, UsageRow } from "../api/generated";
import { useFormat } from "../i18n";
import { useBuiltinName } from "../i18n/builtin";
import { links } from "../shell/route";
import { Button } from "../ui/Button";
import { Bar } from "./Bar";
import { largestFirst, type Measure, scaleOf, tokenSorts } from "./measures";
import { useFigures } from "./useFigures";

interface Group {
  by: "stage" | "node" | "role" | "project" | "model" | "execution";
  rows: UsageRow[];
  /** What a row is called, if not by its name. */
  label?: (row: UsageRow) => ReactNode;
}

/** A map can make thousands of nodes; the costliest say what there is to know. */
const mostRows = 100;
const firstRows = 8;

const columns = [...tokenSorts, "calls", "hitRate", "time", "cost"] as const;

/** Sums in groups under their total. With a measure, each row has a bar for it, the largest first. */
export function UsageTable({ usage, groups, measure }: { usage: Usage; groups: Group[]; measure?: Measure }) {
  const { t } = useTranslation();
  const { total, currency, models } = usage;
  const unpriced = models.filter((model) => model.tokens && model.cost === null);
  return (
    <div className="stack">
      <table className="usage" data-testid="usage">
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
        <tbody className="total">
          <Row row={total} label={t("usage.sum")} currency={currency} compact={!!measure} />
        </tbody>
        {groups.map(
          (group) => group.rows.length > 0 && <Rows key={group.by} {...group} currency={currency} measure={measure} />,
        )}
      </table>
      {total.incomplete && <p className="hint">{t("usage.incompleteHint")}</p>}
      {unpriced.length > 0 && (
        <p className="hint">
          {t("costs.unpriced", { models: unpriced.map((model) => model.name || t("costs.unknown")).join(", ") })}{" "}
          <a href={`${links.settings}/prices`}>{t("costs.setPrices")}</a>
        </p>
      )}
    </div>
  );
}

function Rows({ by, rows, label, currency, measure }: Group & { currency: string; measure?: Measure }) {
  const { t } = useTranslation();
  const say = useBuiltinName();
  const [open, setOpen] = useState(false);
  const limit = measure && !open ? firstRows : mostRows;
  const shown = (measure || rows.length > limit ? largestFirst(rows, measure ?? "tokens") : rows).slice(0, limit);
  const scale = measure ? scaleOf(rows, measure) : 0;
  const nameOf = (row: UsageRow) =>
    by === "role" && row.checks ? t("costs.checks") : (by === "role" ? say(row.name) : row.name) || t("costs.unknown");
  return (
    <tbody data-testid={`by-${by}`}>
      <tr>
        <th scope="rowgroup" colSpan={columns.length + 1}>
          <div className="row">
            {t(`costs.by.${by}`)}
            {rows.length > limit && ` · ${t("usage.largest", { shown: limit, all: rows.length })}`}
            {measure && rows.length > firstRows && (
              <Button variant="quiet" className="push" aria-expanded={open} onClick={() => setOpen(!open)}>
                {t(open ? "costs.fewer" : "costs.more")}
              </Button>
            )}
          </div>
        </th>
      </tr>
      {shown.map((row) => (
        <Row
          key={`${row.checks} ${row.name}`}
          row={row}
          label={label?.(row) ?? nameOf(row)}
          currency={currency}
          compact={!!measure}
        >
          {measure && (
            <span className="track">
              <Bar row={row} measure={measure} scale={scale} />
            </span>
          )}
        </Row>
      ))}
    </tbody>
  );
}

interface RowProps {
  row: UsageRow;
  label: ReactNode;
  currency: string;
  compact: boolean;
  /** Follows the label. */
  children?: ReactNode;
}

function Row({ row, label, currency, compact, children }: RowProps) {
  const { t } = useTranslation();
  const format = useFormat();
  const figures = useFigures(currency);
  const { tokens } = row;
  const count = (key: string, value: number) => (
    <td key={key} title={format.count(value)}>
      {compact ? format.compact(value) : format.count(value)}
    </td>
  );
  return (
    <tr>
      <th scope="row" title={row.title ?? row.name}>
        <div className="row">
          <div className="row grow">
            <span className="clip">{label}</span>
            {row.incomplete && tokens && <span className="badge">{t("usage.incomplete")}</span>}
          </div>
          {children}
        </div>
      </th>
      {tokens ? (
        <>
          {tokenSorts.map((sort) => count(sort, tokens[sort]))}
          {count("calls", row.calls)}
          <td>{figures.of(row, "hitRate")}</td>
        </>
      ) : (
        <td colSpan={tokenSorts.length + 2} className="muted">
          {t(row.incomplete ? "usage.unreported" : "costs.noModel")}
        </td>
      )}
      <td>{figures.of(row, "time")}</td>
      <td>{figures.of(row, "cost")}</td>
    </tr>
  );
}
