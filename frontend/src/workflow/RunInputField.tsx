import { FilePlus } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api, inWindow } from "../api/client";
import type { RunInput } from "../api/generated";
import { useAction } from "../api/queries";
import { Button } from "../ui/Button";
import { Choice, Field, Input, Select, TextArea } from "../ui/Form";
import { ErrorNote } from "../ui/Note";
import { PathInput } from "../ui/PathInput";

/** What was typed, as Run takes it. An input left empty is not given, so its default applies. */
export function givenInputs(inputs: RunInput[], typed: Record<string, string>): Record<string, string[]> {
  const given = inputs.map(({ name, type, default: fallback }): [string, string[]] => {
    const value = typed[name] ?? (type === "boolean" && fallback === null ? "false" : "");
    return [name, (type === "files" ? value.split("\n").map((path) => path.trim()) : [value]).filter(Boolean)];
  });
  return Object.fromEntries(given.filter(([, values]) => values.length > 0));
}

interface Props {
  input: RunInput;
  required: boolean;
  value: string;
  onValue: (value: string) => void;
}

export function RunInputField({ input, ...control }: Props) {
  const { t } = useTranslation();
  const name = input.label || input.name;
  const label = input.required ? name : t("common.optional", { name });
  switch (input.type) {
    case "boolean":
      return (
        <Choice
          label={name}
          checked={/^(true|yes|on)$/i.test(control.value)}
          onChecked={(on) => control.onValue(`${on}`)}
        />
      );
    case "files":
      return <Files label={label} {...control} />;
    case "file":
    case "directory":
      return (
        <Field label={label}>
          <PathInput kind={input.type === "file" ? "file" : "folder"} dialogTitle={name} {...control} />
        </Field>
      );
    case "select":
      return (
        <Field label={label}>
          <Select options={input.default === null ? ["", ...input.options] : input.options} {...control} />
        </Field>
      );
    case "number":
      return (
        <Field label={label}>
          <Input type="number" step="any" {...control} />
        </Field>
      );
    default:
      return (
        <Field label={label}>
          <TextArea rows={2} className={input.type === "json" ? "mono" : undefined} {...control} />
        </Field>
      );
  }
}

function Files({ label, ...control }: Omit<Props, "input"> & { label: string }) {
  const { t } = useTranslation();
  const add = useAction(async () =>
    control.onValue([control.value, ...(await api.PickFiles(label, true))].filter(Boolean).join("\n")),
  );
  return (
    <>
      <Field label={label} hint={t("run.onePerLine")}>
        <TextArea rows={2} className="mono" {...control} />
      </Field>
      {inWindow && (
        <Button icon={FilePlus} onClick={() => add.mutate()}>
          {t("run.addFiles")}
        </Button>
      )}
      <ErrorNote error={add.error} />
    </>
  );
}
