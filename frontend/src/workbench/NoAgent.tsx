import { Drama, RefreshCw } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import { useAction, useApi } from "../api/queries";
import { links, navigate } from "../shell/route";
import { Button, CopyButton } from "../ui/Button";
import { ErrorNote } from "../ui/Note";

const install = "npm install -g @deepseek-ai/dsh@0.1.0-rc.8 --before=2026-08-21";

/** First-run guidance, shown for as long as no agent can be used. */
export function NoAgent() {
  const { t } = useTranslation();
  const agents = useApi("Agents", []);
  const rehearse = useAction(async () => {
    const id = await api.Run({ workflow: "template:write-and-review", request: t("noAgent.request"), rehearse: true });
    navigate(links.execution(id));
  });
  if (!agents.data || agents.data.some((agent) => agent.available)) return <ErrorNote error={agents.error} />;
  return (
    <section className="card no-agent stack" aria-label={t("noAgent.title")} data-testid="no-agent">
      <h2>{t("noAgent.title")}</h2>
      <p className="muted">{t("noAgent.install")}</p>
      <div className="command">
        <code className="grow">{install}</code>
        <CopyButton text={install} />
      </div>
      <p className="muted">
        {t("noAgent.other")} <a href={links.settings}>{t("noAgent.settings")}</a>
      </p>
      <p className="muted">{t("noAgent.meanwhile")}</p>
      <div className="row">
        <Button
          variant="primary"
          icon={Drama}
          busy={rehearse.isPending}
          data-testid="rehearse-example"
          onClick={() => rehearse.mutate()}
        >
          {t("noAgent.rehearse")}
        </Button>
        <Button icon={RefreshCw} busy={agents.isFetching} onClick={() => agents.refetch()}>
          {t("noAgent.recheck")}
        </Button>
      </div>
      <ErrorNote error={rehearse.error} />
    </section>
  );
}
