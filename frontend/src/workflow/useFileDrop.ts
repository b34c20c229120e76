import { useEffect, useEffectEvent, useState } from "react";
import { inWindow } from "../api/client";
import { onFileDrag } from "../shell/drops";

interface DropRuntime {
  OnFileDrop(listener: (x: number, y: number, paths: string[]) => void, onlyOnTargets: boolean): void;
  OnFileDropOff(): void;
}

/**
 * Takes the files that are dropped anywhere on the page, and says whether some are being held over
 * it. Only the window learns their paths: in a browser there are none.
 */
export function useFileDrop(onDrop: (paths: string[], on: Element | null) => void): boolean {
  const [hovering, setHovering] = useState(false);
  const dropped = useEffectEvent(onDrop);
  useEffect(() => {
    const left = new AbortController();
    onFileDrag(({ type }) => {
      setHovering(type === "dragenter" || type === "dragover");
      if (type === "drop" && !inWindow) dropped([], null);
    }, left.signal);

    const { runtime } = window as { runtime?: DropRuntime };
    runtime?.OnFileDrop((x, y, paths) => {
      setHovering(false);
      dropped(paths.filter(Boolean), document.elementFromPoint(x, y));
    }, false);
    return () => {
      left.abort();
      runtime?.OnFileDropOff();
    };
  }, []);
  return hovering;
}
