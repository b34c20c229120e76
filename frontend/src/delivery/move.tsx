import { useCallback, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { DeliveryCard } from "../api/generated";
import { useAction } from "../api/queries";
import { links, navigate } from "../shell/route";
import { Button } from "../ui/Button";
import { Dialog, DialogActions } from "../ui/Dialog";
import { Field, Form, Input } from "../ui/Form";
import { ErrorNote } from "../ui/Note";

type Move = { card: DeliveryCard; reason?: string } & ({ to: string } | { column: string });

/** Moves a delivery's cards. Render `dialog`, which says why a move was refused, and asks before closing a requirement. */
export function useCardMove() {
  const { t } = useTranslation();
  const [closing, setClosing] = useState<DeliveryCard>();
  const [reason, setReason] = useState("");
  const move = useAction(async ({ card: { delivery, key }, ...move }: Move) => {
    setClosing(undefined);
    setReason("");
    if ("column" in move) await api.VetCardDrop(delivery, key, move.column);
    else await api.ChangeCard({ delivery, card: key, ...move });
  });
  const { mutate } = move;
  const give = useCallback(
    (card: DeliveryCard, to: string) => (to === "closed" ? setClosing(card) : mutate({ card, to })),
    [mutate],
  );
  const drop = useCallback(
    (card: DeliveryCard, column: string) => {
      const legal = card.moves.find((move) => move.column === column);
      if (legal) give(card, legal.status);
      else mutate({ card, column });
    },
    [give, mutate],
  );

  const refused = move.error && move.variables?.card;
  const dialog = closing ? (
    <Dialog key="closing" title={t("delivery.closeTitle", { key: closing.key })} onClose={() => setClosing(undefined)}>
      <Form className="stack" onSubmit={() => move.mutate({ card: closing, to: "closed", reason })}>
        <p className="muted">{t("delivery.closeHint")}</p>
        <Field label={t("common.optional", { name: t("board.reason") })}>
          <Input value={reason} onValue={setReason} />
        </Field>
        <DialogActions submit={t("delivery.move.closed")} busy={false} onCancel={() => setClosing(undefined)} />
      </Form>
    </Dialog>
  ) : (
    refused && (
      <Dialog key="refused" title={t("delivery.notMoved")} onClose={move.reset}>
        <div className="stack">
          <p className="muted wrap">{refused.title}</p>
          <ErrorNote error={move.error} />
          <div className="row end">
            <Button onClick={move.reset}>{t("common.close")}</Button>
            <Button
              variant="primary"
              onClick={() => {
                move.reset();
                navigate(links.card(refused.delivery, refused.key));
              }}
            >
              {t("delivery.openCard")}
            </Button>
          </div>
        </div>
      </Dialog>
    )
  );
  return { give, drop, busy: move.isPending, dialog };
}
