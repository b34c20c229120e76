import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { DeliverySettings } from "../api/generated";
import { useAction, useApi } from "../api/queries";
import { tiers, useDeliveryName } from "../delivery/names";
import { links, navigate } from "../shell/route";
import { Button, ConfirmButton } from "../ui/Button";
import { Field, Form, Input, Select, TextArea } from "../ui/Form";
import { ErrorNote, Loaded } from "../ui/Note";
import { Section } from "../ui/Page";
import { SaveBar } from "./SaveBar";

interface Props {
  dir: string;
  saved: DeliverySettings;
}

/** How one project's deliveries run. */
export function Deliveries({ dir }: { dir: string }) {
  return (
    <Loaded query={useApi("DeliverySettings", [dir])}>
      {(saved) => (
        <>
          <Defaults key={dir} dir={dir} saved={saved} />
          <Tiers dir={dir} saved={saved} />
        </>
      )}
    </Loaded>
  );
}

function Defaults({ dir, saved }: Props) {
  const { t } = useTranslation();
  const [draft, setDraft] = useState<Partial<DeliverySettings>>();
  const settings = { ...saved, ...draft };
  const change = (to: Partial<DeliverySettings>) => setDraft({ ...draft, ...to });
  const save = useAction(() => api.SaveDeliverySettings(dir, settings));
  return (
    <Section title={t("delivery.deliveries")}>
      <Form className="stack" onSubmit={() => save.mutate(undefined, { onSuccess: () => setDraft(undefined) })}>
        <div className="card padded stack">
          <Field label={t("delivery.check")} hint={t("delivery.checkHint.setting")}>
            <TextArea
              className="mono"
              rows={settings.check.split("\n").length}
              spellCheck={false}
              placeholder={saved.suggested}
              value={settings.check}
              onValue={(check) => change({ check })}
            />
          </Field>
          <div className="columns">
            <Field label={t("delivery.team")}>
              <Select
                options={[...new Set([...saved.teams, saved.team])]}
                value={settings.team}
                onValue={(team) => change({ team })}
              />
            </Field>
            <Field label={t("delivery.folder")}>
              <Input className="mono" value={settings.folder} onValue={(folder) => change({ folder })} />
            </Field>
          </div>
        </div>
        <SaveBar save={save} changed={draft !== undefined} />
      </Form>
    </Section>
  );
}

function Tiers({ dir, saved }: Props) {
  const { t } = useTranslation();
  const name = useDeliveryName();
  const adapt = useAction(async (tier: string) => navigate(links.workflow(await api.AdaptTier(dir, tier))));
  const reset = useAction((tier: string) => api.ResetTier(dir, tier));
  return (
    <Section title={t("delivery.tiers")} hint={t("delivery.tiersHint")}>
      <ErrorNote error={adapt.error ?? reset.error} />
      <div className="card rows">
        {tiers.map((tier) => {
          const workflow = saved.tiers[tier] ?? "";
          const adapted = !workflow.startsWith("template:");
          return (
            <div key={tier} className="row" data-testid={`tier-${tier}`}>
              <span className="lines">
                <span>{tier}</span>
                <span className="hint">{name("tierHint", tier)}</span>
              </span>
              {adapted && <span className="badge">{t("delivery.adapted")}</span>}
              {adapted ? (
                <ConfirmButton variant="quiet" confirm={t("board.resetConfirm")} onConfirm={() => reset.mutate(tier)}>
                  {t("board.reset")}
                </ConfirmButton>
              ) : (
                <a className="button quiet" href={links.workflow(workflow)}>
                  {t("delivery.view")}
                </a>
              )}
              <Button onClick={() => adapt.mutate(tier)}>{t("board.adapt")}</Button>
            </div>
          );
        })}
      </div>
    </Section>
  );
}
