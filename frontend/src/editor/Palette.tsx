import { Bookmark } from "lucide-react";
import { memo, type PointerEvent, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { useTranslation } from "react-i18next";
import type { Node, Point } from "../api/generated";
import { Button } from "../ui/Button";
import { drag } from "./pointer";
import type { Stock } from "./useActions";
import { type Offer, useStock } from "./useStock";

interface Props {
  nodes: Node[];
  /** Called as a node is dragged over the screen, and with nothing when it is let go. */
  onHover(at?: Point): void;
  /** There is no point if it was clicked rather than dragged. */
  onAdd(stock: Stock, at?: Point): void;
}

/** The nodes and presets to drag onto the canvas, or to click. */
export const Palette = memo(function Palette({ nodes, onHover, onAdd }: Props) {
  const { t } = useTranslation();
  const { types, presets } = useStock(nodes);
  const [open, setOpen] = useState(false);
  const [held, setHeld] = useState<{ offer: Offer; at: Point }>();
  const dragged = useRef(false);

  const handlers = (offer: Offer) => ({
    title: `${offer.title}: ${offer.description}`,
    "data-testid": `add-${offer.id}`,
    onPointerDown(press: PointerEvent) {
      dragged.current = false;
      drag(press, {
        move(at) {
          dragged.current = true;
          setHeld({ offer, at });
          setOpen(false);
          onHover(at);
        },
        end(at) {
          setHeld(undefined);
          onHover();
          if (at) onAdd(offer.stock, at);
        },
      });
    },
    onClick({ detail }: { detail: number }) {
      if (dragged.current && detail > 0) return;
      setOpen(false);
      onAdd(offer.stock);
    },
  });

  return (
    <fieldset className="stock" aria-label={t("editor.addNode")}>
      <div className="row">
        {types.map((offer) => (
          <Button key={offer.id} variant="quiet" icon={offer.icon} aria-label={offer.title} {...handlers(offer)}>
            <span>{offer.title}</span>
          </Button>
        ))}
        <Button variant="quiet" icon={Bookmark} aria-expanded={open} onClick={() => setOpen(!open)}>
          {t("editor.presets")}
        </Button>
      </div>
      {open && (
        <div className="presets">
          {presets.map((offer) => (
            <button key={offer.id} type="button" className="item tall" {...handlers(offer)}>
              <span className="lines">
                <span>{offer.title}</span>
                <span className="hint">{offer.description}</span>
              </span>
            </button>
          ))}
        </div>
      )}
      {held &&
        createPortal(
          <div className="node held" style={{ left: held.at.x, top: held.at.y }}>
            <held.offer.icon />
            <span className="clip">{held.offer.title}</span>
          </div>,
          document.body,
        )}
    </fieldset>
  );
});
