import { FilePen } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api, inWindow } from "../api/client";
import type { FileRef, ReviewDetail } from "../api/generated";
import { useApi } from "../api/queries";
import { artifactKey, refOf } from "../artifacts/ArtifactView";
import { Button } from "../ui/Button";
import { Note } from "../ui/Note";
import { editable } from "./decision";

interface Props {
  review: ReviewDetail;
  busy: boolean;
  onAccept: (send: () => Promise<unknown>) => void;
}

/** Offers what a person has saved in another program as the edited version. It looks when the window gets the focus. */
export function SavedCopies(props: Props) {
  const { execution } = props.review;
  return editable(props.review).map((artifact) => (
    <Saved key={artifactKey(artifact)} {...props} at={{ execution, ...refOf(artifact) }} />
  ));
}

function Saved({ review, busy, onAccept, at }: Props & { at: FileRef }) {
  const { t } = useTranslation();
  const saved = useApi("SavedCopies", [at], { enabled: inWindow }).data ?? [];
  if (saved.length === 0) return null;
  return (
    <Note icon={FilePen}>
      <div className="row saved-copies">
        <span className="grow">{t("inbox.saved", { files: saved.join(", ") })}</span>
        <Button
          disabled={busy}
          data-testid="accept-saved"
          onClick={() => onAccept(() => api.AcceptCopies(review.id, at))}
        >
          {t("inbox.acceptSaved")}
        </Button>
      </div>
    </Note>
  );
}
