import { keepPreviousData } from "@tanstack/react-query";
import { Columns2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Execution } from "../api/generated";
import { useApi } from "../api/queries";
import { Input } from "../ui/Form";
import { Empty, ErrorNote } from "../ui/Note";
import { VirtualList } from "../ui/VirtualList";
import { ExecutionLine } from "./ExecutionLink";

/** The newest that match are listed, and searching finds the rest. */
const limit = 100;

export function ComparePicker({ execution, onPick }: { execution: Execution; onPick: (other: string) => void }) {
  const { t } = useTranslation();
  const [text, setText] = useState(execution.workflow);
  const { data, error } = useApi("History", [{ text, status: "", offset: 0, limit }], {
    placeholderData: keepPreviousData,
  });
  const others = data?.executions.filter(({ id }) => id !== execution.id);
  return (
    <div className="column compare-picker">
      <header className="panel-header">
        <h2 className="grow">{t("compare.pick")}</h2>
        <Input
          type="search"
          aria-label={t("compare.search")}
          placeholder={t("compare.search")}
          value={text}
          onValue={setText}
        />
      </header>
      {!others ? (
        <ErrorNote error={error} />
      ) : others.length === 0 ? (
        <Empty icon={Columns2} title={t("compare.none")}>
          {t("compare.noneHint")}
        </Empty>
      ) : (
        <VirtualList className="inset" label={t("compare.pick")} items={others} rowHeight={48} keyOf={({ id }) => id}>
          {(other) => (
            <button type="button" className="item tall" data-testid="comparand" onClick={() => onPick(other.id)}>
              <ExecutionLine execution={other} />
            </button>
          )}
        </VirtualList>
      )}
    </div>
  );
}
