import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Usage } from "../api/generated";
import { useFormat } from "../i18n";
import { Section } from "../ui/Page";
import { Bar } from "./Bar";
import { calendar, figureOf, type Measure, scaleOf } from "./measures";
import { useFigures } from "./useFigures";

const mostDays = 92;

/** The whole period if it fits, so that idle days show, and otherwise from the first work to the last. */
function axisOf({ from, to, days, monthly }: Usage) {
  if (!monthly && Date.parse(to) - Date.parse(from) < mostDays * 86_400_000) return calendar(from, to);
  const dated = days.filter((day) => day.name);
  return calendar(dated[0]?.name ?? "", dated.at(-1)?.name ?? "");
}

/** One measure over time, with the same figures in a table beside it. */
export function DayChart({ usage, measure }: { usage: Usage; measure: Measure }) {
  const { t } = useTranslation();
  const format = useFormat();
  const figures = useFigures(usage.currency);
  const [pointed, setPointed] = useState<string>();

  const axis = axisOf(usage);
  const rows = new Map(usage.days.filter((row) => row.name).map((row) => [row.name, row]));
  const scale = scaleOf([...rows.values()], measure);
  const unit = usage.monthly ? "month" : "day";
  const title = t(`costs.by.${unit}`);
  const label = `${t(`costs.measure.${measure}`)} · ${title}`;
  const day = (name?: string) => (name ? format.day(name) : t("costs.undated"));
  const shown = rows.get(pointed ?? "");
  const keys = [
    ...(measure === "tokens" ? (["fresh", "cached"] as const) : []),
    ...(usage.days.some((row) => row.incomplete && figureOf(row, measure) === null) ? (["unknown"] as const) : []),
  ];

  return (
    <Section
      title={title}
      actions={keys.map((key) => (
        <span key={key} className="row hint usage-key">
          <span className={`usage-bar ${key}`} />
          {t(`costs.${key}`)}
        </span>
      ))}
    >
      <div className="card day-chart" onPointerLeave={() => setPointed(undefined)}>
        <div className="plot hint" role="img" aria-label={t("costs.chart", { label })} data-testid="day-chart">
          <div className="row">
            {scale > 0 && figures.amount(scale, measure)}
            <strong className="push">
              {pointed && `${day(pointed)} · ${shown ? figures.of(shown, measure) : t("costs.idle")}`}&nbsp;
            </strong>
          </div>
          <div className="days">
            {axis.map((name) => {
              const row = rows.get(name);
              return (
                <div key={name} data-pointed={name === pointed} onPointerEnter={() => setPointed(name)}>
                  {row && <Bar row={row} measure={measure} scale={scale} />}
                </div>
              );
            })}
          </div>
          <div className="row">
            {day(axis[0])}
            {axis.length > 1 && <span className="push">{day(axis.at(-1))}</span>}
          </div>
        </div>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
        <section className="figures" aria-label={label} tabIndex={0}>
          <table className="usage" data-testid="days">
            <thead>
              <tr>
                <th scope="col">{t(`costs.${unit}`)}</th>
                <th scope="col">{t(`costs.measure.${measure}`)}</th>
              </tr>
            </thead>
            <tbody>
              {usage.days.toReversed().map((row) => (
                <tr key={row.name} data-pointed={row.name === pointed} onPointerEnter={() => setPointed(row.name)}>
                  <th scope="row">{day(row.name)}</th>
                  <td>{figures.of(row, measure)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      </div>
    </Section>
  );
}
