import { Hand, Pin } from "lucide-react";
import { useEffect, useId, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { useApi } from "../api/queries";
import { useProject } from "../project/project";
import { Deferred } from "../shell/modules";
import { usePin } from "./pin";

/** The sidebar's chip for the current task, and its popover. */
export function PinnedTask() {
  const { t } = useTranslation();
  const dir = useProject()?.dir ?? "";
  const { current } = usePin(dir);
  const { data, error } = useApi("Task", [current], { enabled: !!current });
  const task = error || data?.archive ? undefined : data;
  const id = useId();
  const popover = useRef<HTMLElement>(null);
  const [open, setOpen] = useState(false);
  useEffect(() => {
    const hide = () => popover.current?.togglePopover(false);
    addEventListener("hashchange", hide);
    return () => removeEventListener("hashchange", hide);
  }, []);
  if (!dir) return null;
  return (
    <>
      <button type="button" className={task ? "item" : "item muted"} popoverTarget={id} data-testid="pinned">
        {task?.needs ? <Hand className="status waiting" role="img" aria-label={t("board.needsYou")} /> : <Pin />}
        <span className="clip grow">{task?.title ?? t("board.pinOne")}</span>
      </button>
      <section
        ref={popover}
        id={id}
        popover="auto"
        className="task-popover"
        aria-label={t("board.current")}
        onToggle={({ target, currentTarget, newState }) => target === currentTarget && setOpen(newState === "open")}
      >
        {open && <Deferred name="checklist">{({ Checklist }) => <Checklist dir={dir} task={task} />}</Deferred>}
      </section>
    </>
  );
}
