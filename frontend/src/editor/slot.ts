import { useTranslation } from "react-i18next";
import type { EditOp, Key } from "../api/generated";
import { useSession } from "./session";
import type { Keys } from "./values";

/** A mapping of the file whose keys are being edited. */
export interface Scope {
  /** The node or the edge that it is in. It is neither for the workflow's own keys. */
  target: Pick<EditOp, "node" | "edge">;
  /** The node whose result or items its expressions read. */
  node: string;
  /** The keys from the target down to it. */
  path: string[];
  own: Keys;
  /** What a preset gives for the keys that it leaves out. */
  borrowed: Keys;
}

export interface SlotProps {
  scope: Scope;
  spec: Key;
}

/** One key of a scope: its value, its words, and how to change it. Setting `undefined` removes it. */
export function useSlot({ scope, spec }: SlotProps) {
  const { t } = useTranslation();
  const session = useSession();
  const path = [...scope.path, spec.name];
  const key = path.join(".");
  const [own, borrowed] = [scope.own[spec.name] ?? undefined, scope.borrowed[spec.name] ?? undefined];
  return {
    key,
    path,
    own,
    borrowed,
    value: own ?? borrowed,
    label: t(`editor.keys.${spec.name as "name"}`, { defaultValue: spec.name }),
    hint: t(`editor.hints.${spec.name as "when"}`, { defaultValue: "" }) || undefined,
    set: (value: unknown, gesture?: string) =>
      session.edit(
        [{ ...scope.target, key, ...(value === undefined ? { op: "unset" } : { op: "set", value }) }],
        gesture,
      ),
  };
}
