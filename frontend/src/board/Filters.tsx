import { useTranslation } from "react-i18next";
import type { BoardRequest } from "../api/generated";
import { useFormat } from "../i18n";
import { Select } from "../ui/Form";
import type { WholeBoard } from "./cards";
import { deliveryLanes, kinds, useName } from "./names";

interface Props {
  board: WholeBoard;
  filter: BoardRequest;
  onChange: (change: BoardRequest) => void;
}

const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0);

export function Filters({ board, filter, onChange }: Props) {
  const { t } = useTranslation();
  const name = useName();
  const format = useFormat();
  const toggle = (id: string, label: string, count: number, pressed: boolean, change: BoardRequest) => (
    <button key={id} type="button" aria-pressed={pressed} data-testid={`filter-${id}`} onClick={() => onChange(change)}>
      {label} <span className="tally">{format.count(count)}</span>
    </button>
  );

  const lanes = deliveryLanes.filter((lane) => lane in board.types || lane === filter.type);
  const { archive = "" } = filter;
  const months = new Map(board.months.map(({ month, count }) => [month, count]));
  const archived = sum([...months.values()]);
  if (archive && archive !== "all" && !months.has(archive)) months.set(archive, 0);
  const counted = (label: string, count: number) => `${label} (${format.count(count)})`;

  return (
    <div className="row wrapping board-filters">
      {toggle("all", t("board.all"), sum(Object.values(board.types)), !filter.type, { type: "" })}
      {[...new Set([...lanes, ...kinds, ...Object.keys(board.types)])].map((type) =>
        toggle(type, name("kind", type), board.types[type] ?? 0, filter.type === type, { type }),
      )}
      <hr />
      {toggle("needs", t("board.needsYou"), board.needs_you, !!filter.needs_you, { needs_you: !filter.needs_you })}
      <Select
        className="push"
        aria-label={t("board.show")}
        value={archive}
        onValue={(archive) => onChange({ archive })}
        options={[
          ["", t("board.open")],
          ["all", counted(t("board.wholeArchive"), archived)],
          ...[...months].map(([month, count]): [string, string] => [
            month,
            counted(`${t("board.archive")} · ${name("month", month)}`, count),
          ]),
        ]}
      />
    </div>
  );
}
