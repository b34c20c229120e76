import { Coins } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useApi } from "../api/queries";
import { Empty, Loaded } from "../ui/Note";
import { UsageTable } from "./UsageTable";

/** What one execution has spent. */
export function ExecutionUsage({ id, nameOf }: { id: string; nameOf: (node: string) => string }) {
  const { t } = useTranslation();
  return (
    <Loaded query={useApi("Usage", [{ executions: [id] }])}>
      {(usage) =>
        usage.nodes.length === 0 ? (
          <Empty icon={Coins} title={t("usage.none")}>
            {t("usage.noneHint")}
          </Empty>
        ) : (
          <UsageTable
            usage={usage}
            groups={[
              { by: "stage", rows: usage.stages.length < usage.nodes.length ? usage.stages : [] },
              { by: "node", rows: usage.nodes, label: (row) => nameOf(row.name) },
              { by: "role", rows: usage.roles },
            ]}
          />
        )
      }
    </Loaded>
  );
}
