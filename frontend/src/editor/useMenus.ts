import { useReactFlow } from "@xyflow/react";
import {
  BookmarkPlus,
  ClipboardPaste,
  Copy,
  CopyPlus,
  Maximize,
  Network,
  Plus,
  Power,
  Scissors,
  Slash,
  Spline,
  SquareDashed,
  Trash2,
} from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Point } from "../api/generated";
import { type Box, isTerminal } from "../canvas/layout";
import { typeIcons } from "../canvas/NodeCard";
import type { Items, OpenMenu } from "./Menu";
import { useSession } from "./session";
import type { Actions, Spot } from "./useActions";
import type { DrawnGraph } from "./useGraph";
import { useStock } from "./useStock";

/** The canvas's commands, for its menus, its keys and the palette alike. */
export function useMenus(graph: DrawnGraph, actions: Actions, onSavePreset: (node: string) => void) {
  const { t } = useTranslation();
  const session = useSession();
  const { flowToScreenPosition, screenToFlowPosition } = useReactFlow();
  const { types, presets } = useStock(graph.nodes);
  const [menu, setMenu] = useState<OpenMenu>();

  /** Where a menu opens that no pointer asked for: beside what is selected. */
  function anchor(): Point {
    const { nodes, edge } = session.selection.get();
    const box = graph.boxes.get(nodes[0] ?? "");
    const at = box ? { x: box.x + box.width + 8, y: box.y } : graph.wires.find((w) => w.edge.name === edge)?.label;
    return at ? flowToScreenPosition(at) : { x: innerWidth / 3, y: innerHeight / 4 };
  }

  function offerNodes(spot: Spot, at = anchor()) {
    const items = [...types, ...presets].map(({ stock, title, icon }, index) => ({
      title,
      icon,
      hint: "preset" in stock ? t("editor.keys.preset") : undefined,
      apart: index === types.length,
      run: () => actions.add(stock, spot),
    }));
    setMenu({ at, label: t("editor.addNode"), search: true, items });
  }

  function offerTargets(from: string, at = anchor()) {
    const away = ({ id }: { id: string }) => {
      const [a, b] = [graph.boxes.get(from) as Box, graph.boxes.get(id) as Box];
      return id === from ? Infinity : Math.hypot(a.x - b.x, a.y - b.y);
    };
    const items = graph.nodes
      .filter(({ type }) => type !== "start")
      .sort((a, b) => away(a) - away(b))
      .map(({ id, name, type }) => ({
        title: name,
        hint: id === name ? undefined : id,
        icon: typeIcons[type],
        run: () => actions.connect(from, id),
      }));
    setMenu({ at, label: t("editor.connect"), search: true, items });
  }

  /** What can be done to the selection. A pointer's place is given if it asked. */
  function ofSelection(at?: Point): Items {
    const { edge } = session.selection.get();
    const remove = { title: t("common.delete"), icon: Trash2, keys: "Delete", apart: true, run: actions.remove };
    if (edge) {
      const spot = { edge, at: at && screenToFlowPosition(at) };
      return [
        { title: t("editor.insertNode"), icon: Plus, keys: "A", run: () => offerNodes(spot, at) },
        !!graph.edges.find(({ name }) => name === edge)?.bends && {
          title: t("editor.straighten"),
          icon: Slash,
          run: () => actions.bend(edge, []),
        },
        remove,
      ];
    }
    const nodes = actions.chosen();
    const working = nodes.filter((node) => !isTerminal(node));
    const source = nodes.length === 1 && nodes[0]?.type !== "end" && nodes[0]?.id;
    if (nodes.length === 0) return [];
    return [
      !!source && { title: t("editor.addAfter"), icon: Plus, keys: "A", run: () => offerNodes({ after: source }, at) },
      !!source && { title: t("editor.connect"), icon: Spline, keys: "C", run: () => offerTargets(source, at) },
      working.length > 0 && {
        title: t(working.every(({ disabled }) => disabled) ? "editor.enable" : "editor.disable"),
        icon: Power,
        keys: "D",
        run: actions.toggle,
      },
      { title: t("editor.cut"), icon: Scissors, keys: "Mod+X", apart: true, run: actions.cut },
      { title: t("common.copy"), icon: Copy, keys: "Mod+C", run: actions.copy },
      working.length > 0 && { title: t("editor.duplicate"), icon: CopyPlus, keys: "Mod+D", run: actions.duplicate },
      !!source &&
        working.length > 0 && { title: t("editor.savePreset"), icon: BookmarkPlus, run: () => onSavePreset(source) },
      remove,
    ];
  }

  function ofCanvas(at?: Point): Items {
    const spot = () => at && screenToFlowPosition(at);
    return [
      { title: t("editor.addNode"), icon: Plus, keys: "A", run: () => offerNodes({ at: spot() }, at) },
      !!actions.copied() && {
        title: t("editor.paste"),
        icon: ClipboardPaste,
        run: () => actions.paste(actions.copied(), spot()),
      },
      { title: t("editor.selectAll"), icon: SquareDashed, keys: "Mod+A", run: actions.selectAll },
      { title: t("editor.tidy"), icon: Network, keys: "L", apart: true, run: actions.tidy },
      { title: t("canvas.fit"), icon: Maximize, keys: "F", run: actions.fit },
    ];
  }

  return {
    menu,
    close: () => setMenu(undefined),
    offerNodes,
    /** The selection's come first, as they win a key that both have. */
    commands: () => [...ofSelection(), ...ofCanvas()],
    openContext(at?: Point) {
      const items = ofSelection(at);
      setMenu({ at: at ?? anchor(), label: t("editor.actions"), items: items.length > 0 ? items : ofCanvas(at) });
    },
  };
}
