import "@xyflow/react/base.css";
import "../canvas/canvas.css";
import {
  Background,
  type OnConnectEnd,
  type OnNodesChange,
  Panel,
  ReactFlow,
  SelectionMode,
  useReactFlow,
} from "@xyflow/react";
import clsx from "clsx";
import { Network } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useCallback, useEffect, useLayoutEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Point } from "../api/generated";
import { minZoom, useCamera, ZoomButtons } from "../canvas/camera";
import { type Box, isTerminal } from "../canvas/layout";
import { Arrowheads } from "../canvas/WireEdge";
import { useCommands } from "../shell/commands";
import { IconButton } from "../ui/Button";
import { useStore } from "../ui/store";
import { DetailContext, EditableNode, type EditableNodeType } from "./EditableNode";
import { Menu } from "./Menu";
import { Minimap } from "./Minimap";
import { Palette } from "./Palette";
import { cornerFor } from "./placement";
import { edgeAt, edgeOf, nodeOf, onCanvas, pointOf } from "./pointer";
import { useOpenDraft, useSession } from "./session";
import { dispatch } from "./shortcuts";
import { useDetail, useSight } from "./sight";
import { paletteHeight, type Stock, useActions } from "./useActions";
import { useFaults, useFlowNodes } from "./useFlowNodes";
import { useGraph } from "./useGraph";
import { useMenus } from "./useMenus";
import { Wires } from "./Wires";

const nodeTypes = { editable: EditableNode };
/** Without a graphics card, the grid takes as long to paint as a screenful of nodes. */
const mostWithGrid = 30;
const multiSelectionKeys = ["Shift", "Meta", "Control"];
const arrows = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** A function that keeps its identity and always does the latest thing, so that a drag redraws no bystander. */
function useSteady<Args extends unknown[]>(act: (...args: Args) => void) {
  const latest = useRef(act);
  useLayoutEffect(() => {
    latest.current = act;
  });
  return useCallback((...args: Args) => latest.current(...args), []);
}

interface Props {
  /** Asks for the keyboard to go to the inspector. */
  onInspect(): void;
  onSavePreset(node: string): void;
}

/** The canvas on which a draft is edited. */
export function Board({ onInspect, onSavePreset }: Props) {
  const { t } = useTranslation();
  const session = useSession();
  const draft = useOpenDraft();
  const selection = useStore(session.selection);
  const camera = useCamera(paletteHeight);
  const graph = useGraph(draft, camera.ready ? camera.room : undefined);
  const faults = useFaults(graph);
  const sight = useSight();
  const detail = useDetail(graph.nodes.length);
  const nodes = useFlowNodes(graph, sight, selection.nodes, faults.nodes);
  const actions = useActions(graph);
  const menus = useMenus(graph, actions, onSavePreset);
  const { screenToFlowPosition } = useReactFlow();
  const [target, setTarget] = useState<string>();
  const frame = useRef<HTMLElement>(null);
  const pointer = useRef<Point>(undefined);
  const focus = () => frame.current?.focus({ preventScroll: true });
  useCommands(menus.commands());

  // It opens on the graph, and keeps its middle when the text pane or the window changes its size.
  const lastCamera = useRef<typeof camera>(undefined);
  const onResize = useSteady((camera: ReturnType<typeof useCamera>) => {
    const start = graph.nodes.find(({ type }) => type === "start");
    if (lastCamera.current) camera.lookAt(lastCamera.current.centre());
    else camera.open(graph.bounds, graph.boxes.get(start?.id ?? "") ?? graph.bounds);
    lastCamera.current = camera;
  });
  useLayoutEffect(() => void (camera.ready && onResize(camera)), [camera, onResize]);

  // What an agent draws comes into view, and so does what undoing that brings back.
  const size = graph.nodes.length + graph.edges.length;
  const last = useRef({ size, unkept: draft.unkept });
  useEffect(() => {
    const byAgent = draft.unkept || last.current.unkept;
    if (byAgent && size !== last.current.size && !pointer.current) actions.fit();
    last.current = { size, unkept: draft.unkept };
  });

  // A node that was chosen in a list may be out of sight.
  const revealChosen = useSteady(() => {
    const [only, ...more] = session.selection.get().nodes;
    const box = graph.boxes.get(only ?? "");
    if (box && more.length === 0 && !pointer.current) camera.reveal(box);
  });
  useEffect(() => session.selection.subscribe(revealChosen), [session, revealChosen]);

  const onPaste = useSteady((event: ClipboardEvent) => {
    if (!frame.current?.contains(document.activeElement) || menus.menu) return;
    event.preventDefault();
    const at = pointer.current && screenToFlowPosition(pointer.current);
    void actions.paste(event.clipboardData?.getData("text/plain") || actions.copied(), at);
  });
  useEffect(() => {
    document.addEventListener("paste", onPaste);
    return () => document.removeEventListener("paste", onPaste);
  }, [onPaste]);

  const placesOf = (dragged: { id: string; position: Point }[]) =>
    new Map(
      dragged.map(({ id, position: { x, y } }) => {
        const box = graph.boxes.get(id) as Box;
        return [id, cornerFor(box, { x: x + box.width / 2, y: y + box.height / 2 })];
      }),
    );

  const onNodesChange: OnNodesChange<EditableNodeType> = useSteady((changes) => {
    const selects = changes.getByType("select");
    if (selects.length === 0) return;
    const chosen = new Set(session.selection.get().nodes);
    for (const { id, selected } of selects) selected ? chosen.add(id) : chosen.delete(id);
    session.selection.set({ nodes: [...chosen] });
  });

  const onDrag = useSteady((event: globalThis.MouseEvent | TouchEvent, _: unknown, dragged: EditableNodeType[]) => {
    graph.setMoved({ nodes: placesOf(dragged) });
    const [{ node } = { node: undefined }] = dragged.map(({ data }) => data);
    const loose = node && !isTerminal(node) && !graph.edges.some(({ from, to }) => from === node.id || to === node.id);
    setTarget(loose && dragged.length === 1 && "clientX" in event ? edgeAt(pointOf(event)) : undefined);
  });

  const onDrop = useSteady((_event: unknown, _node: unknown, dragged: EditableNodeType[]) => {
    setTarget(undefined);
    void actions.drop(placesOf(dragged), target);
  });

  /** An edge can be dropped anywhere on a node. On the bare canvas, it asks for a node to lead to. */
  const onConnectEnd: OnConnectEnd = useSteady((event, { fromNode }) => {
    const at = pointOf("clientX" in event ? event : (event.changedTouches[0] as Touch));
    const under = document.elementFromPoint(at.x, at.y);
    const to = nodeOf(under);
    if (!fromNode) return;
    focus();
    if (!to && onCanvas(at)) menus.offerNodes({ after: fromNode.id, at: screenToFlowPosition(at) }, at);
    else if (to === fromNode.id && under?.closest(".react-flow__handle")) menus.offerNodes({ after: to }, at);
    else if (to && graph.nodes.some(({ id, type }) => id === to && type !== "start"))
      void actions.connect(fromNode.id, to);
  });

  const onHover = useSteady((at?: Point) => setTarget(at && edgeAt(at)));
  const onAdd = useSteady((stock: Stock, at?: Point) => {
    focus();
    const [source, ...more] = actions.chosen();
    const after = more.length === 0 && source?.type !== "end" ? source?.id : undefined;
    if (!at) void actions.add(stock, { edge: selection.edge, after });
    else if (onCanvas(at)) void actions.add(stock, { at: screenToFlowPosition(at), edge: edgeAt(at) });
  });
  const deselect = useSteady(() => session.selection.set({ nodes: [] }));

  function onContextMenu(event: MouseEvent) {
    event.preventDefault();
    if (menus.menu || (event.target as Element).closest(".stock, .minimap, .react-flow__panel")) return;
    const [node, edge] = [nodeOf(event.target), edgeOf(event.target)];
    const onSelection = (event.target as Element).closest(".react-flow__nodesselection");
    if (!onSelection && !(node && selection.nodes.includes(node)))
      session.selection.set({ nodes: node ? [node] : [], edge });
    focus();
    menus.openContext(pointOf(event));
  }

  function onKeyDown(event: KeyboardEvent) {
    const onFrame = event.target === frame.current;
    dispatch(event.nativeEvent, [
      ...menus.commands(),
      ...Object.entries(arrows).flatMap(([key, direction]) => [
        { keys: key, run: () => actions.step(direction) },
        { keys: `Shift+${key}`, run: () => actions.nudge(direction) },
      ]),
      onFrame && { keys: "Enter", run: onInspect },
      ...["Shift+F10", "ContextMenu"].map((keys) => ({ keys, run: () => menus.openContext() })),
      { keys: "Escape", run: deselect },
      { keys: "+", run: actions.zoomIn },
      { keys: "-", run: actions.zoomOut },
    ]);
    // The node that has the focus may be about to go, or to leave the view.
    if (event.nativeEvent.defaultPrevented && !onFrame) focus();
  }

  return (
    <section
      ref={frame}
      className={clsx("canvas", "board", detail, {
        stale: draft.values === null,
        single: selection.nodes.length === 1,
      })}
      role="application"
      aria-label={t("canvas.label")}
      data-testid="board"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the canvas's keys
      tabIndex={0}
      onKeyDown={onKeyDown}
      onContextMenu={onContextMenu}
      onPointerMove={(event) => {
        pointer.current = pointOf(event);
      }}
      onPointerLeave={() => {
        pointer.current = undefined;
      }}
      onClick={({ target }) => (target as Element).closest(".react-flow__pane") && !menus.menu && focus()}
    >
      <Arrowheads />
      <DetailContext value={detail}>
        <ReactFlow
          nodes={nodes}
          nodeTypes={nodeTypes}
          minZoom={minZoom}
          maxZoom={2}
          panOnScroll
          zoomOnDoubleClick={false}
          selectionMode={SelectionMode.Partial}
          multiSelectionKeyCode={multiSelectionKeys}
          deleteKeyCode={null}
          panActivationKeyCode={null}
          nodesFocusable={false}
          disableKeyboardA11y
          connectOnClick={false}
          connectionDragThreshold={0}
          nodeDragThreshold={3}
          onNodesChange={onNodesChange}
          onNodeDrag={onDrag}
          onNodeDragStop={onDrop}
          onNodeDoubleClick={onInspect}
          onConnectEnd={onConnectEnd}
          onPaneClick={deselect}
          proOptions={{ hideAttribution: true }}
        >
          {graph.nodes.length <= mostWithGrid && <Background gap={24} />}
          <Wires
            graph={graph}
            sight={sight}
            selected={selection.edge}
            target={target}
            faulty={faults.edges}
            onBend={actions.bend}
          />
          <Panel position="bottom-right" className="zoom">
            <IconButton icon={Network} label={t("editor.tidy")} onClick={actions.tidy} />
            <ZoomButtons onFit={actions.fit} />
          </Panel>
        </ReactFlow>
      </DetailContext>
      <Minimap layout={graph.settled} />
      <Palette nodes={graph.nodes} onHover={onHover} onAdd={onAdd} />
      {graph.edges.length === 0 && graph.nodes.length <= 2 && <p className="board-hint">{t("editor.emptyHint")}</p>}
      {menus.menu && <Menu key={menus.menu.label} {...menus.menu} onClose={menus.close} />}
    </section>
  );
}
