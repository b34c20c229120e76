import type { CSSProperties } from "react";
import type { UsageRow } from "../api/generated";
import { figureOf, fresh, type Measure } from "./measures";

/** One row's figure as a share of `scale`, along its flex container. It only repeats what a table says. */
export function Bar({ row, measure, scale }: { row: UsageRow; measure: Measure; scale: number }) {
  const figure = figureOf(row, measure);
  if (figure === null) return row.incomplete && <span className="usage-bar unknown" />;
  const solid = measure === "tokens" ? fresh(row) : figure;
  const share = (part: number): CSSProperties => ({ flexBasis: `${(100 * part) / scale}%` });
  return (
    <>
      {solid > 0 && <span className="usage-bar" style={share(solid)} />}
      {figure > solid && <span className="usage-bar cached" style={share(figure - solid)} />}
    </>
  );
}
