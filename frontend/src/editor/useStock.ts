import { Bookmark, CircleHelp, type LucideIcon } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Node } from "../api/generated";
import { useApi } from "../api/queries";
import { isTerminal } from "../canvas/layout";
import { typeIcons } from "../canvas/NodeCard";
import { useBuiltin } from "../i18n/builtin";
import type { Stock } from "./useActions";

export interface Offer {
  stock: Stock;
  id: string;
  title: string;
  description: string;
  icon: LucideIcon;
}

export function useFormatOfFile() {
  return useApi("WorkflowFormat", [], { staleTime: Infinity }).data;
}

/** The types and the presets that can be added. A start and an end are offered only where there is none. */
export function useStock(nodes: Node[]): { types: Offer[]; presets: Offer[] } {
  const { t } = useTranslation();
  const builtin = useBuiltin();
  const types = useFormatOfFile()?.types ?? [];
  const presets = useApi("Presets", []).data ?? [];
  return {
    types: types
      .filter((type) => !isTerminal({ type }) || !nodes.some((node) => node.type === type))
      .map((type) => ({
        stock: { type },
        id: type,
        title: t(`editor.types.${type as "agent"}`),
        description: t(`editor.typeHints.${type as "agent"}`),
        icon: typeIcons[type] ?? CircleHelp,
      })),
    presets: presets.map(({ id, name, description }) => ({
      stock: { preset: id },
      id,
      title: builtin(name),
      description: builtin(description),
      icon: Bookmark,
    })),
  };
}
