import clsx from "clsx";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Key } from "../api/generated";
import { useApi } from "../api/queries";
import { useBuiltin } from "../i18n/builtin";
import { Button } from "../ui/Button";
import { Choice, Field, Input, Select, TextArea } from "../ui/Form";
import { Live, NameInput, RemoveButton } from "./fields";
import { useOpenDraft, useSession } from "./session";
import { type Scope, type SlotProps, useSlot } from "./slot";
import { TextField } from "./TextField";
import { useFormatOfFile } from "./useStock";
import { borrowedKeys, isOn, type Keys, keysOf, listOf, textOf } from "./values";

/** Keys that most nodes leave alone. They are folded away until one of them is set. */
const rare = new Set([
  "only_if",
  "with",
  "format",
  "isolate",
  "timeout",
  "retries",
  "backoff",
  "on_failure",
  "budget",
  "commands",
  "run_from",
  "artifacts",
  "mapping",
]);

/** Those of them that are on show even when only a preset sets them, as the node makes no sense without. */
const telling = new Set(["only_if", "with", "run_from"]);

/** Keys whose values are short enough to share a row. */
const short = new Set("type preset agent model from to concurrency budget format timeout retries backoff".split(" "));

const controls: Record<string, (props: SlotProps) => ReactNode> = {
  flag: FlagField,
  choice: ChoiceField,
  preset: PresetField,
  node_id: NodeIdField,
  choices: ChoicesField,
  access: AccessField,
  review: ReviewField,
  group: GroupField,
  groups: EntriesField,
  pairs: EntriesField,
  node: InnerNodeField,
};

/** A field for each key that Go describes, and a way to remove any other that the file has. */
export function KeyFields({ scope, specs, structural = [] }: { scope: Scope; specs: Key[]; structural?: string[] }) {
  const { t } = useTranslation();
  const field = (spec: Key) => {
    const Control = controls[spec.type] ?? TextField;
    return (
      <div key={spec.name} className={clsx("stack", { half: short.has(spec.name) && scope.path[0] !== "inputs" })}>
        <Control scope={scope} spec={spec} />
      </div>
    );
  };
  const folded = specs.filter(({ name }) => rare.has(name));
  const folds = folded.length > 1 && !!(scope.target.node || scope.target.edge);
  const strays = Object.keys(scope.own).filter(
    (name) => !structural.includes(name) && !specs.some((spec) => spec.name === name),
  );
  return (
    <>
      {strays.map((name) => (
        <StrayField key={name} scope={scope} spec={{ name, type: "" }} />
      ))}
      {specs.filter((spec) => !folds || !folded.includes(spec)).map(field)}
      {folds && (
        <Fold
          title={t("editor.advanced")}
          open={folded.some(({ name }) => name in scope.own || (telling.has(name) && name in scope.borrowed))}
        >
          {folded.map(field)}
        </Fold>
      )}
    </>
  );
}

/** The fields of a node, which depend on its type. */
export function NodeFields({ scope, types }: { scope: Omit<Scope, "borrowed">; types?: string[] }) {
  const format = useFormatOfFile();
  const borrowed = borrowedKeys(useOpenDraft(), scope.own);
  if (!format) return null;
  const type = textOf(scope.own.type ?? borrowed.type).toLowerCase();
  const specs = (format.nodes[type] ?? format.nodes.start ?? []).map((spec) =>
    spec.name === "type" && types ? { ...spec, choices: types } : spec,
  );
  return <KeyFields scope={{ ...scope, borrowed }} specs={specs} />;
}

function Fold({ title, open, children }: { title: string; open: boolean; children: ReactNode }) {
  const [first] = useState(open);
  return (
    <details className="fold" open={first}>
      <summary>{title}</summary>
      <div className="keys nested">{children}</div>
    </details>
  );
}

function StrayField(props: SlotProps) {
  const { t } = useTranslation();
  const { own, set } = useSlot(props);
  return (
    <div className="row">
      <span className="lines">
        <span className="mono">{`${props.spec.name}: ${textOf(own)}`}</span>
        <span className="hint">{t("editor.strayKey")}</span>
      </span>
      <RemoveButton name={props.spec.name} onClick={() => set(undefined)} />
    </div>
  );
}

/** Shows a choice at once, rather than when the draft has it. */
function useChosen<T>(value: T, commit: (chosen: T) => Promise<unknown>) {
  const [pending, setPending] = useState<{ chosen: T }>();
  async function choose(chosen: T) {
    const mine = { chosen };
    setPending(mine);
    await commit(chosen);
    setPending((now) => (now === mine ? undefined : now));
  }
  return [pending ? pending.chosen : value, choose] as const;
}

function FlagField(props: SlotProps) {
  const { own, borrowed, label, hint, key, set } = useSlot(props);
  const fallback = isOn(borrowed ?? props.spec.default);
  const [checked, check] = useChosen(isOn(own ?? fallback), (on) => set(on === fallback ? undefined : on));
  return <Choice label={label} hint={hint} data-testid={`key-${key}`} checked={checked} onChecked={check} />;
}

function Picker({ options, ...props }: SlotProps & { options: [string, string][] }) {
  const { own, borrowed, label, hint, key, set } = useSlot(props);
  const fallback = textOf(borrowed ?? props.spec.default);
  const [value, choose] = useChosen(textOf(own) || fallback, (word) => set(word === fallback ? undefined : word));
  const known = options.some(([option]) => option === value);
  return (
    <Field label={label} hint={hint}>
      <Select
        data-testid={`key-${key}`}
        value={value}
        onValue={choose}
        options={known ? options : [value, ...options]}
      />
    </Field>
  );
}

function useWords() {
  const { t } = useTranslation();
  return (word: string) =>
    t([`editor.types.${word as "agent"}`, `editor.words.${word as "static"}`], { defaultValue: word });
}

function ChoiceField(props: SlotProps) {
  const { t } = useTranslation();
  const wordFor = useWords();
  const { name, choices = [] } = props.spec;
  const label = (word: string) => (name === "routing" ? t(`editor.routings.${word as "static"}`) : wordFor(word));
  return <Picker {...props} options={choices.map((word) => [word, label(word)])} />;
}

function PresetField({ scope, spec }: SlotProps) {
  const { t } = useTranslation();
  const builtin = useBuiltin();
  const presets = useApi("Presets", []).data ?? [];
  const options = presets.map(({ id, name }): [string, string] => [id, builtin(name)]);
  return <Picker scope={{ ...scope, borrowed: {} }} spec={spec} options={[["", t("editor.none")], ...options]} />;
}

function NodeIdField(props: SlotProps) {
  const barred = props.spec.name === "from" ? "end" : "start";
  const nodes = useOpenDraft().workflow.nodes.filter(({ type }) => type !== barred);
  return <Picker {...props} options={nodes.map(({ id, name }) => [id, name])} />;
}

/** Several words. To have none is to allow all. */
function ChoicesField(props: SlotProps) {
  const { value, label, set } = useSlot(props);
  const wordFor = useWords();
  const all = props.spec.choices ?? [];
  const [chosen, choose] = useChosen(value === undefined ? all : listOf(value).map(textOf), (words) =>
    set(words.length === all.length ? undefined : words),
  );
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <div className="row wrapping">
        {all.map((word) => (
          <Choice
            key={word}
            label={wordFor(word)}
            checked={chosen.includes(word)}
            onChecked={(on) => choose(all.filter((other) => (other === word ? on : chosen.includes(other))))}
          />
        ))}
      </div>
    </fieldset>
  );
}

function AccessField({ scope, spec }: SlotProps) {
  const { value, borrowed, label, key, set } = useSlot({ scope, spec });
  const wordFor = useWords();
  const [emptied, setEmptied] = useState(false); // the paths are being retyped, so there are none for now
  const listed = Array.isArray(value);
  const [mode, choose] = useChosen(listed || emptied ? "paths" : textOf(value ?? spec.default), (word) => {
    setEmptied(word === "paths");
    return set(word === "paths" ? ["docs/"] : word === (borrowed ?? spec.default) ? undefined : word);
  });
  const lines = (text: string) => text.split("\n").flatMap((line) => line.trim() || []);
  return (
    <div className="stack tight">
      <Field label={label}>
        <Select
          data-testid={`key-${key}`}
          value={mode}
          onValue={choose}
          options={[...(spec.choices ?? []), "paths"].map((word) => [word, wordFor(word)])}
        />
      </Field>
      {mode === "paths" && (
        <Live
          value={listed ? value.map(textOf).join("\n") : ""}
          onCommit={(text, gesture) => set(lines(text), gesture)}
        >
          {(control) => <TextArea rows={2} className="mono" aria-label={wordFor("paths")} {...control} />}
        </Live>
      )}
    </div>
  );
}

/** The mapping under a key. It is the preset's whole, or the node's own whole. */
function inside(scope: Scope, { path, own, borrowed }: { path: string[]; own: unknown; borrowed?: unknown }): Scope {
  return { ...scope, path, own: keysOf(own), borrowed: own === undefined ? keysOf(borrowed) : {} };
}

function ReviewField({ scope, spec }: SlotProps) {
  const slot = useSlot({ scope, spec });
  const asked = (value: unknown) => typeof value === "object" || isOn(value);
  const [on, turn] = useChosen(asked(slot.value), (on) => slot.set(on === asked(slot.borrowed) ? undefined : on));
  return (
    <>
      <Choice label={slot.label} hint={slot.hint} data-testid={`key-${slot.key}`} checked={on} onChecked={turn} />
      {on && (
        <div className="keys nested">
          <KeyFields scope={inside(scope, slot)} specs={spec.keys ?? []} />
        </div>
      )}
    </>
  );
}

function GroupField({ scope, spec }: SlotProps) {
  const slot = useSlot({ scope, spec });
  return (
    <Fold title={slot.label} open={slot.value !== undefined}>
      <KeyFields scope={inside(scope, slot)} specs={spec.keys ?? []} />
    </Fold>
  );
}

function InnerNodeField({ scope, spec }: SlotProps) {
  const { label, path, value } = useSlot({ scope, spec });
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <div className="keys nested">
        <NodeFields scope={{ ...scope, path, own: keysOf(value) }} types={spec.choices} />
      </div>
    </fieldset>
  );
}

/** A mapping whose keys a person names: a workflow's inputs, or an edge's mapping. */
function EntriesField({ scope, spec }: SlotProps) {
  const { t } = useTranslation();
  const session = useSession();
  const { value, label, hint, path, set } = useSlot({ scope, spec });
  const entries = keysOf(value);
  const names = Object.keys(entries);
  const replace = (next: Keys, gesture?: string) => set(Object.keys(next).length > 0 ? next : undefined, gesture);

  function add() {
    let name = "input";
    for (let n = 2; name in entries; n++) name = `input_${n}`;
    void replace({ ...entries, [name]: spec.keys ? { type: "text" } : "output" });
  }

  async function rename(from: string, name: string) {
    if (name in entries) return session.error.set(new Error(t("editor.nameTaken", { name })));
    return replace(Object.fromEntries(names.map((old) => [old === from ? name : old, entries[old]])));
  }

  return (
    <fieldset className="field entries">
      <legend>{label}</legend>
      {hint && <p className="hint">{hint}</p>}
      {names.map((name) => (
        <div key={name} className={spec.keys ? "keys nested" : undefined}>
          <div className="row">
            <NameInput aria-label={t("editor.keys.name")} value={name} onName={(to) => rename(name, to)} />
            {!spec.keys && (
              <Live
                value={textOf(entries[name])}
                onCommit={(text, gesture) => replace({ ...entries, [name]: text }, gesture)}
              >
                {(control) => <Input className="mono" aria-label={t("editor.artifact")} {...control} />}
              </Live>
            )}
            <RemoveButton
              name={name}
              onClick={() => replace(Object.fromEntries(Object.entries(entries).filter(([other]) => other !== name)))}
            />
          </div>
          {spec.keys && (
            <KeyFields
              scope={inside(scope, { path: [...path, name], own: entries[name] })}
              specs={inputKeys(spec.keys, entries[name])}
            />
          )}
        </div>
      ))}
      <Button variant="quiet" icon={Plus} onClick={add}>
        {t("editor.addInput")}
      </Button>
    </fieldset>
  );
}

/** Leaves out the keys that an input of this type has no use for, unless it has them. */
function inputKeys(specs: Key[], input: unknown): Key[] {
  const own = keysOf(input);
  const uses: Record<string, RegExp> = { options: /select/, kinds: /file|directory/ };
  return specs.filter(({ name }) => name in own || (uses[name]?.test(textOf(own.type)) ?? true));
}
