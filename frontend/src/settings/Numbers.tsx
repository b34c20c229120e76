import { useState } from "react";
import type { Config } from "../api/generated";
import { Field, Form, Input } from "../ui/Form";
import { SaveBar } from "./SaveBar";
import { useSaveSettings } from "./save";

type Group = "guards" | "budgets" | "retention" | "documents";

interface Props<G extends Group> {
  config: Config;
  group: G;
  /** With `unset`, which says what then holds, a field may be left empty. That is saved as 0. */
  describe: (name: keyof Config[G] & string) => { label: string; hint: string; unset?: string };
}

/** A form for a group of settings that are all whole numbers. */
export function Numbers<G extends Group>({ config, group, describe }: Props<G>) {
  const [typed, setTyped] = useState<Record<string, string>>({});
  const save = useSaveSettings();
  const numbers = Object.fromEntries(Object.entries(typed).map(([name, text]) => [name, Number(text)]));
  const submit = () =>
    save.mutate((current) => ({ [group]: { ...current[group], ...numbers } }), { onSuccess: () => setTyped({}) });
  return (
    <Form className="stack" onSubmit={submit}>
      <div className="card rows options">
        {Object.entries(config[group]).map(([name, saved]) => {
          const { label, hint, unset } = describe(name as keyof Config[G] & string);
          return (
            <Field key={name} label={label} hint={hint}>
              <Input
                type="number"
                required={unset === undefined}
                placeholder={unset}
                min={1}
                value={typed[name] ?? (saved || "")}
                onValue={(text) => setTyped({ ...typed, [name]: text })}
              />
            </Field>
          );
        })}
      </div>
      <SaveBar save={save} changed={Object.keys(typed).length > 0} />
    </Form>
  );
}
