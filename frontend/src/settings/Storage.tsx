import { Trash2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { Config } from "../api/generated";
import { reload, useAction, useApi } from "../api/queries";
import { useFormat } from "../i18n";
import { ConfirmButton } from "../ui/Button";
import { ErrorNote, Loaded } from "../ui/Note";
import { Section } from "../ui/Page";
import { Numbers } from "./Numbers";

const sorts = ["database", "contents", "snapshots", "work"] as const;

export function Storage({ config }: { config: Config }) {
  const { t } = useTranslation();
  return (
    <>
      <Section title={t("retention.title")} hint={t("retention.hint")}>
        <Numbers
          config={config}
          group="retention"
          describe={(name) => ({
            label: t(`retention.${name}.label`),
            hint: t(`retention.${name}.hint`),
            unset: t("retention.unset"),
          })}
        />
      </Section>
      <OnDisk />
      <OwnPresets />
    </>
  );
}

function OnDisk() {
  const { t } = useTranslation();
  const format = useFormat();
  const prune = useAction(() => api.Prune().then(() => reload("Storage")));
  return (
    <Section title={t("storage.title")}>
      <ErrorNote error={prune.error} />
      <Loaded query={useApi("Storage", [])}>
        {(storage) => (
          <ul className="card rows">
            <li className="row">
              <span className="grow">{t("nav.executions")}</span>
              {storage.expendable > 0 && (
                <ConfirmButton
                  icon={Trash2}
                  busy={prune.isPending}
                  confirm={t("workbench.confirmDelete")}
                  onConfirm={prune.mutate}
                >
                  {t("storage.prune", { number: storage.expendable })}
                </ConfirmButton>
              )}
              <span className="fixed" data-testid="stored-executions">
                {format.count(storage.executions)}
              </span>
            </li>
            {sorts.map((sort) => (
              <li key={sort} className="row">
                <span className="grow">{t(`storage.${sort}`)}</span>
                <span className="fixed">{format.bytes(storage[sort])}</span>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}

function OwnPresets() {
  const { t } = useTranslation();
  const presets = useApi("Presets", []).data?.filter(({ builtin }) => !builtin);
  const remove = useAction((id: string) => api.DeletePreset(id).then(() => reload("Presets")));
  if (!presets?.length) return null;
  return (
    <Section title={t("storage.presets")}>
      <ErrorNote error={remove.error} />
      <ul className="card rows">
        {presets.map(({ id, name }) => (
          <li key={id} className="row">
            <span className="clip">{name}</span>
            <span className="hint mono clip grow">{id}</span>
            <ConfirmButton variant="quiet" confirm={t("workbench.confirmDelete")} onConfirm={() => remove.mutate(id)}>
              {t("common.delete")}
            </ConfirmButton>
          </li>
        ))}
      </ul>
    </Section>
  );
}
