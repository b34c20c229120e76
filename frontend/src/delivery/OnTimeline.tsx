import { GitMerge, SquareKanban } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useApi } from "../api/queries";
import { useCommands } from "../shell/commands";
import { links, navigate } from "../shell/route";
import { Landed } from "./Landed";

/** Leads from one of a delivery's executions to its cards and, once that is due, to its landing. */
export function DeliveryLinks({ id }: { id: string }) {
  const { t } = useTranslation();
  const delivery = useApi("Delivery", [id]).data;
  const cards = links.card(id, delivery?.key ?? "");
  const review = delivery?.waiting.find(({ kind }) => kind === "landing");
  const landing = review && links.review(review.id);
  useCommands([
    { title: t("delivery.cards"), icon: SquareKanban, run: () => navigate(cards) },
    !!landing && { title: t("delivery.land"), icon: GitMerge, run: () => navigate(landing) },
  ]);
  return (
    <>
      <a className="button quiet" href={cards} title={t("delivery.cards")} data-testid="delivery-cards">
        <SquareKanban />
        {delivery?.key ?? t("delivery.cards")}
      </a>
      {landing && (
        <a className="button primary" href={landing}>
          <GitMerge />
          {t("delivery.land")}
        </a>
      )}
    </>
  );
}

/** What came of a delivery's branch. */
export function BranchLanding({ id }: { id: string }) {
  const delivery = useApi("Delivery", [id]).data;
  return delivery && <Landed delivery={delivery} />;
}
