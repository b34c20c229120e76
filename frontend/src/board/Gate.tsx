import { ShieldAlert } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { TaskGate } from "../api/generated";
import { useBuiltin } from "../i18n/builtin";
import { useName } from "./names";

const mostItems = 20;

/** Which gate is shut, and what would satisfy it. */
export function Gate({ gate }: { gate: TaskGate }) {
  const { t } = useTranslation();
  const name = useName();
  const say = useBuiltin();
  const items = gate.items ?? [];
  // A gate that shuts for several causes has no wording here: it says which.
  const own = [say(gate.message), say(gate.remedy)].join(" ");
  const remedy = name("remedy", gate.name);
  return (
    <div className="gate" role="status" data-testid="gate" data-gate={gate.name}>
      <ShieldAlert />
      <div className="stack tight grow">
        <strong>{name("gate", gate.name)}</strong>
        <p className="wrap">{remedy === gate.name ? own : remedy}</p>
        {items.length > 0 && (
          <ul className="mono wrap">
            {items.slice(0, mostItems).map((item) => (
              <li key={item}>{item}</li>
            ))}
            {items.length > mostItems && <li>{t("board.more", { count: items.length - mostItems })}</li>}
          </ul>
        )}
      </div>
    </div>
  );
}
