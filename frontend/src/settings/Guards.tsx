import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { GuardSettings } from "../api/generated";
import { Field, Form, Input } from "../ui/Form";
import { Section } from "../ui/Page";
import { SaveBar } from "./SaveBar";
import { useSaveSettings } from "./save";

export function Guards({ saved }: { saved: GuardSettings }) {
  const { t } = useTranslation();
  const [typed, setTyped] = useState<Record<string, string>>({});
  const save = useSaveSettings();
  const numbers = Object.fromEntries(Object.entries(typed).map(([name, text]) => [name, Number(text)]));
  const submit = () =>
    save.mutate(({ guards }) => ({ guards: { ...guards, ...numbers } }), { onSuccess: () => setTyped({}) });
  return (
    <Section title={t("settings.guards")} hint={t("guards.hint")}>
      <Form className="stack" onSubmit={submit}>
        <div className="card rows options">
          {(Object.keys(saved) as (keyof GuardSettings)[]).map((name) => (
            <Field key={name} label={t(`guards.${name}.label`)} hint={t(`guards.${name}.hint`)}>
              <Input
                type="number"
                required
                min={1}
                value={typed[name] ?? saved[name]}
                onValue={(text) => setTyped({ ...typed, [name]: text })}
              />
            </Field>
          ))}
        </div>
        <SaveBar save={save} changed={Object.keys(typed).length > 0} />
      </Form>
    </Section>
  );
}
