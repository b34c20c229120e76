import { GitBranch, GitMerge, GitPullRequest, SquareTerminal } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Delivery } from "../api/generated";
import { useBuiltin } from "../i18n/builtin";
import { CopyButton } from "../ui/Button";
import { useDeliveryName } from "./names";

const icons = { merge: GitMerge, pull_request: GitPullRequest, command: SquareTerminal, keep: GitBranch };

/** What came of the way in which a person landed a delivery. */
export function Landed({ delivery: { landed, note } }: { delivery: Delivery }) {
  const { t } = useTranslation();
  const say = useBuiltin();
  const name = useDeliveryName();
  const Icon = icons[landed as keyof typeof icons];
  if (!Icon) return null;
  const command = landed === "command" && note.slice(note.indexOf("git "));
  const link = landed === "pull_request" && /https:\/\/\S+/.exec(note)?.[0];
  return (
    <div className="card padded stack tight landed" role="status" data-testid="landed">
      <strong className="row">
        <Icon />
        {name("landed", landed)}
      </strong>
      {command ? (
        <div className="command">
          <code className="grow wrap">{command}</code>
          <CopyButton text={command} />
        </div>
      ) : (
        <p className="muted wrap">{say(note)}</p>
      )}
      {link && (
        <a href={link} target="_blank" rel="noreferrer">
          {t("delivery.openLink")}
        </a>
      )}
    </div>
  );
}
