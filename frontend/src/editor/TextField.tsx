import { Pencil } from "lucide-react";
import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { useApi } from "../api/queries";
import { ModelInput } from "../settings/ModelInput";
import { Button } from "../ui/Button";
import { Field, Input, TextArea } from "../ui/Form";
import { ExpressionInput } from "./ExpressionInput";
import { Live, Suggesting, type TextControl } from "./fields";
import { newGesture } from "./session";
import { type SlotProps, useSlot } from "./slot";
import { listOf, textOf } from "./values";

function show(type: string, value: unknown): string {
  if (type === "list") return listOf(value).map(textOf).join("\n");
  if (type === "schema" && value !== undefined) return JSON.stringify(value, null, 2);
  return textOf(value).replace(/\n$/, "");
}

/** What a text means for a key. Go judges it: what is not a number is sent as it is, and becomes a problem. */
function parse(type: string, text: string, was: unknown): unknown {
  if (text.trim() === "") return undefined;
  if (type === "schema") return JSON.parse(text);
  if (type === "list") return text.split("\n").flatMap((line) => line.trim() || []);
  if (type === "number" || type === "duration") return /^\s*\d{1,15}\s*$/.test(text) ? Number(text) : text.trim();
  // The line break that ends a block of YAML is not shown, and so it stays.
  return text.replace(/[ \t]+$/gm, "").trim() + (textOf(was).endsWith("\n") ? "\n" : "");
}

const lineLength = 38;
const mostRows = 40;

const linesIn = (text: string) =>
  text.split("\n").reduce((sum, line) => sum + (Math.ceil(line.length / lineLength) || 1), 0);

/** A key whose value is typed. What it has by default, or from a preset, is its placeholder. */
export function TextField({ scope, spec }: SlotProps) {
  const { t } = useTranslation();
  const slot = useSlot({ scope, spec });
  const [unreadable, setUnreadable] = useState(false);
  const byDefault = spec.type === "agent" || spec.type === "model" ? t("editor.keys.default") : (spec.default ?? "");
  const placeholder = show(spec.type, slot.borrowed) || byDefault;
  // Its height follows only typing. A change on leaving it would move the next control from under a click.
  const [typed, setTyped] = useState(show(spec.type, slot.own));
  const rows = (least: number) => Math.min(Math.max(least, linesIn(typed || placeholder)), mostRows);

  async function onCommit(text: string, gesture: string) {
    setTyped(text);
    try {
      const value = parse(spec.type, text, slot.own);
      setUnreadable(false);
      return slot.set(value, gesture);
    } catch {
      setUnreadable(true);
    }
  }

  function control(given: TextControl) {
    const props = { ...given, placeholder, "data-testid": `key-${slot.key}` };
    switch (spec.type) {
      case "text":
        return <TextArea rows={rows(2)} {...props} />;
      case "command":
      case "list":
      case "schema":
        return <TextArea rows={rows(spec.type === "schema" ? 5 : 1)} className="mono" spellCheck={false} {...props} />;
      case "expression":
        return <ExpressionInput node={scope.node} path={slot.key} {...props} />;
      case "model":
        return <ModelInput agent={textOf(scope.own.agent ?? scope.borrowed.agent)} {...props} />;
      case "agent":
        return <AgentInput {...props} />;
      case "workflow":
        return <WorkflowInput {...props} />;
      default:
        return <Input {...props} />;
    }
  }

  // Nobody retypes a preset's prompt to change a word of it.
  const long = slot.own === undefined && show(spec.type, slot.borrowed).length > lineLength;
  const root = useRef<HTMLDivElement>(null);
  async function adopt() {
    await onCommit(placeholder, newGesture());
    root.current?.querySelector<HTMLElement>("input, textarea")?.focus();
  }

  return (
    <div ref={root} className="text-field">
      <Field label={slot.label} hint={unreadable ? t("editor.notJSON") : slot.hint}>
        <Live value={show(spec.type, slot.own)} onCommit={onCommit}>
          {control}
        </Live>
      </Field>
      {long && (
        <Button
          variant="quiet"
          icon={Pencil}
          title={t("editor.adoptHint")}
          data-testid={`adopt-${slot.key}`}
          onClick={adopt}
        >
          {t("editor.adopt")}
        </Button>
      )}
      {spec.type === "expression" && (typed || placeholder).length > lineLength && (
        <p className="hint mono wrap">{typed || placeholder}</p>
      )}
    </div>
  );
}

function AgentInput(props: TextControl) {
  const agents = useApi("Agents", []).data ?? [];
  return <Suggesting options={agents.map(({ name, kind }) => [name, kind])} {...props} />;
}

function WorkflowInput(props: TextControl) {
  const saved = useApi("Workflows", []).data ?? [];
  const templates = useApi("Templates", []).data ?? [];
  const options = [
    ...saved.map(({ id, name }): [string, string] => [name, id]),
    ...templates.map(({ id, name }): [string, string] => [`template:${id}`, name]),
  ];
  return <Suggesting options={options} {...props} />;
}
