import { useTranslation } from "react-i18next";
import type { UsageRequest } from "../api/generated";
import { useApi } from "../api/queries";
import { Input, Select } from "../ui/Form";

const spans = [1, 7, 30, 90];

interface Filter {
  /** A number of days, "all" or "custom". */
  period: string;
  from: string;
  to: string;
  dir: string;
}

export const lastMonth: Filter = { period: "30", from: "", to: "", dir: "" };

export function requestOf({ period, from, to, dir }: Filter): UsageRequest {
  if (period === "custom") return { dir, from, to };
  return period === "all" ? { dir } : { dir, days: Number(period) };
}

/** Names folders by their last part, and by their whole path where two would read the same. */
export function folderNames(dirs: string[]): Map<string, string> {
  const lastPart = (dir: string) => dir.split(/[\\/]/).at(-1) || dir;
  const distinct = [...new Set(dirs)];
  const parts = distinct.map(lastPart);
  const shared = (part: string) => parts.indexOf(part) !== parts.lastIndexOf(part);
  return new Map(distinct.map((dir) => [dir, shared(lastPart(dir)) ? dir : lastPart(dir)]));
}

interface Props {
  filter: Filter;
  onFilter: (filter: Filter) => void;
  /** The projects in the figures now shown, which need not be among those opened lately. */
  spenders: string[];
}

export function Filters({ filter, onFilter, spenders }: Props) {
  const { t } = useTranslation();
  const opened = useApi("Projects", []).data?.map((project) => project.dir) ?? [];
  const projects = folderNames([...opened, ...spenders, filter.dir].filter(Boolean).sort());
  const set = (key: keyof Filter) => (value: string) => onFilter({ ...filter, [key]: value });
  return (
    <div className="row wrapping cost-filters">
      <Select
        aria-label={t("costs.project")}
        value={filter.dir}
        onValue={set("dir")}
        options={[["", t("costs.allProjects")], ...projects]}
      />
      <Select
        aria-label={t("costs.period")}
        value={filter.period}
        onValue={set("period")}
        options={[
          ...spans.map((days): [string, string] => [`${days}`, t(days > 1 ? "costs.last" : "costs.today", { days })]),
          ["all", t("costs.allTime")],
          ["custom", t("costs.custom")],
        ]}
      />
      {filter.period === "custom" &&
        (["from", "to"] as const).map((end) => (
          <Input
            key={end}
            type="date"
            max="9999-12-31"
            aria-label={t(`costs.${end}`)}
            value={filter[end]}
            onValue={set(end)}
          />
        ))}
    </div>
  );
}
