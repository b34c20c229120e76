import { Columns2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Execution, ExecutionSummary } from "../api/generated";
import { useApi } from "../api/queries";
import { IconButton } from "../ui/Button";
import { Loaded } from "../ui/Note";
import { ExecutionLink } from "./ExecutionLink";

/** Past this depth only a fork is indented, or a long line of reworks would run out of the panel. */
const deepest = 4;

/** The family of an execution. */
export function ReworkTree({ current, onCompare }: { current: Execution; onCompare: (other: string) => void }) {
  const { t } = useTranslation();

  function branch(member: ExecutionSummary, family: ExecutionSummary[], depth = 0) {
    const reworks = family.filter(({ parent }) => parent?.execution === member.id);
    return (
      <li key={member.id}>
        <div className="row">
          <ExecutionLink execution={member} current={member.id === current.id} />
          <IconButton
            icon={Columns2}
            label={t("compare.withThis")}
            disabled={member.id === current.id}
            onClick={() => onCompare(member.id)}
          />
        </div>
        {reworks.length > 0 && (
          <ul data-indented={depth < deepest || reworks.length > 1}>
            {reworks.map((rework) => branch(rework, family, depth + 1))}
          </ul>
        )}
      </li>
    );
  }

  return (
    <Loaded query={useApi("ReworkTree", [current.id])}>
      {(family) => (
        <ul className="rework-tree" data-testid="rework-tree">
          {branch(family[0] as ExecutionSummary, family)}
        </ul>
      )}
    </Loaded>
  );
}
