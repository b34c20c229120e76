import "./usage.css";
import { Coins } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { UsageRequest, UsageRow } from "../api/generated";
import { useApi } from "../api/queries";
import { useFormat } from "../i18n";
import { links } from "../shell/route";
import { Empty, Loaded } from "../ui/Note";
import { tokenSorts } from "./Tokens";

/** A map can make thousands of nodes; the costliest say what there is to know. */
const maxRows = 100;

const fresh = ({ tokens }: UsageRow) => (tokens ? tokens.input + tokens.cache_write + tokens.output : 0);

/** What an execution or a project has spent. */
export function UsageTables({ of, nameOf }: { of: UsageRequest; nameOf?: (node: string) => string }) {
  const { t } = useTranslation();
  const recent = useApi("Executions", [{ limit: 200 }], { enabled: !!of.dir }).data;
  const titleOf = (id: string) => {
    const execution = recent?.find((execution) => execution.id === id);
    return execution?.title || execution?.workflow || id;
  };
  const namers = { byNode: nameOf, byRole: undefined, byExecution: titleOf };
  return (
    <Loaded query={useApi("Usage", [of])}>
      {({ total, nodes, roles, executions, currency }) => {
        if (nodes.length + roles.length + executions.length === 0) {
          return (
            <Empty icon={Coins} title={t("usage.none")}>
              {t("usage.noneHint")}
            </Empty>
          );
        }
        const groups = [
          ["byNode", nodes],
          ["byRole", roles],
          ["byExecution", of.dir ? executions : []],
        ] as const;
        return (
          <div className="stack">
            <table className="usage" data-testid="usage">
              <thead>
                <tr>
                  <td />
                  {[...tokenSorts, ...(["calls", "hitRate", "cost"] as const)].map((column) => (
                    <th key={column} scope="col">
                      {t(`usage.${column}`)}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody className="total">
                <Row row={{ ...total, name: t("usage.sum") }} currency={currency} />
              </tbody>
              {groups.map(
                ([group, rows]) =>
                  rows.length > 0 && (
                    <tbody key={group}>
                      <tr>
                        <th scope="rowgroup" colSpan={8}>
                          {t(`usage.${group}`)}
                          {rows.length > maxRows && ` · ${t("usage.largest", { shown: maxRows, all: rows.length })}`}
                        </th>
                      </tr>
                      {(rows.length > maxRows
                        ? rows.toSorted((a, b) => fresh(b) - fresh(a)).slice(0, maxRows)
                        : rows
                      ).map((row) => (
                        <Row
                          key={row.name}
                          row={{ ...row, name: namers[group]?.(row.name) ?? row.name }}
                          currency={currency}
                          href={group === "byExecution" ? links.execution(row.name) : undefined}
                        />
                      ))}
                    </tbody>
                  ),
              )}
            </table>
            {total.incomplete && <p className="hint">{t("usage.incompleteHint")}</p>}
            {total.tokens && total.cost === null && <p className="hint">{t("usage.priceHint")}</p>}
          </div>
        );
      }}
    </Loaded>
  );
}

function Row({ row, currency, href }: { row: UsageRow; currency: string; href?: string }) {
  const { t } = useTranslation();
  const format = useFormat();
  const { name, tokens, calls, hit_rate, cost, incomplete } = row;
  return (
    <tr>
      <th scope="row" title={name}>
        <div className="row">
          <span className="clip">{href ? <a href={href}>{name}</a> : name}</span>
          {incomplete && tokens && <span className="badge">{t("usage.incomplete")}</span>}
        </div>
      </th>
      {tokens ? (
        <>
          {tokenSorts.map((sort) => (
            <td key={sort}>{format.count(tokens[sort])}</td>
          ))}
          <td>{format.count(calls)}</td>
          <td>{hit_rate === null ? "–" : format.percent(hit_rate)}</td>
          <td>{cost === null ? "–" : format.money(cost, currency)}</td>
        </>
      ) : (
        <td colSpan={7} className="muted">
          {t("usage.unreported")}
        </td>
      )}
    </tr>
  );
}
