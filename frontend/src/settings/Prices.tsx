import { Coins, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Config, ConfigPrice } from "../api/generated";
import { useCommands } from "../shell/commands";
import { Button, IconButton } from "../ui/Button";
import { Field, Form, Input } from "../ui/Form";
import { Empty } from "../ui/Note";
import { Section } from "../ui/Page";
import { tokenSorts } from "../usage/measures";
import { ModelInput } from "./ModelInput";
import { SaveBar } from "./SaveBar";
import { useSaveSettings } from "./save";

type Row = { id: number; model: string } & Record<keyof ConfigPrice, string | number>;

const priceOf = (row: Row): ConfigPrice => ({
  input: Number(row.input),
  cache_read: Number(row.cache_read),
  cache_write: Number(row.cache_write),
  output: Number(row.output),
});

export function Prices({ config }: { config: Config }) {
  const { t } = useTranslation();
  const [draft, setDraft] = useState<{ rows?: Row[]; currency?: string }>();
  const rows = draft?.rows ?? Object.entries(config.prices).map(([model, price], id): Row => ({ id, model, ...price }));
  const currency = draft?.currency ?? config.currency;
  const setRows = (rows: Row[]) => setDraft({ ...draft, rows });
  const change = (id: number, to: Partial<Row>) =>
    setRows(rows.map((row) => (row.id === id ? { ...row, ...to } : row)));
  const add = () =>
    setRows([
      ...rows,
      { id: (rows.at(-1)?.id ?? 0) + 1, model: "", input: "", cache_read: "", cache_write: "", output: "" },
    ]);
  useCommands([{ title: t("prices.add"), icon: Plus, run: add }]);

  const save = useSaveSettings();
  function submit() {
    save.mutate(
      () => {
        const prices = Object.fromEntries(rows.map((row) => [row.model.trim(), priceOf(row)]));
        if (Object.keys(prices).length < rows.length) throw new Error(t("prices.twice"));
        return { prices, currency: currency.trim() };
      },
      { onSuccess: () => setDraft(undefined) },
    );
  }

  return (
    <Section
      title={t("settings.prices")}
      hint={t("prices.hint")}
      actions={
        <Button icon={Plus} onClick={add}>
          {t("prices.add")}
        </Button>
      }
    >
      <Form className="stack" onSubmit={submit}>
        <div className="card rows">
          {rows.length === 0 && (
            <Empty icon={Coins} title={t("prices.none")}>
              {t("prices.noneHint")}
            </Empty>
          )}
          {rows.map((row) => (
            <div key={row.id} className="price">
              <Field label={t("common.model")}>
                <ModelInput agent="" required value={row.model} onValue={(model) => change(row.id, { model })} />
              </Field>
              {tokenSorts.map((sort) => (
                <Field key={sort} label={t(`usage.${sort}`)}>
                  <Input
                    type="number"
                    min={0}
                    step="any"
                    placeholder="0"
                    value={row[sort]}
                    onValue={(text) => change(row.id, { [sort]: text })}
                  />
                </Field>
              ))}
              <IconButton
                icon={Trash2}
                label={t("common.delete")}
                onClick={() => setRows(rows.filter((other) => other !== row))}
              />
            </div>
          ))}
        </div>
        <div className="card rows options">
          <Field label={t("prices.currency")} hint={t("prices.currencyHint")}>
            <Input value={currency} onValue={(currency) => setDraft({ ...draft, currency })} />
          </Field>
        </div>
        <SaveBar save={save} changed={draft !== undefined} />
      </Form>
    </Section>
  );
}
