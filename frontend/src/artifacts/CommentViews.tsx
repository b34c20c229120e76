import "./artifacts.css";
import { Trash2 } from "lucide-react";
import type { KeyboardEvent } from "react";
import { useTranslation } from "react-i18next";
import { IconButton } from "../ui/Button";
import { TextArea } from "../ui/Form";
import { composing, modified } from "../ui/keys";
import {
  type Anchor,
  anchorKey,
  type Comment,
  forgetComments,
  placeOf,
  useCommentFact,
  writeComment,
} from "./comments";

/** The comment under a line. Every key that is typed is kept, so there is nothing to save. */
export function CommentBox({ execution, anchor, onLeave }: { execution: string; anchor: Anchor; onLeave: () => void }) {
  const { t } = useTranslation();
  const key = anchorKey(anchor);
  const text = useCommentFact(execution, (all) => all.find((comment) => anchorKey(comment) === key)?.text) ?? "";
  const forget = () => forgetComments(execution, [anchor]);

  function onKeyDown(event: KeyboardEvent) {
    if (composing(event) || !(event.key === "Escape" || (event.key === "Enter" && modified(event)))) return;
    event.preventDefault();
    onLeave();
  }

  return (
    <div className="comment">
      <TextArea
        aria-label={t("viewer.commentOn", { line: anchor.line })}
        placeholder={t("viewer.commentHint")}
        rows={Math.min(text.split("\n").length + Math.floor(text.length / 70), 8)}
        data-testid="comment"
        value={text}
        onValue={(typed) => writeComment(execution, { ...anchor, text: typed })}
        onKeyDown={onKeyDown}
        onBlur={() => text.trim() || forget()}
      />
      <IconButton
        icon={Trash2}
        label={t("viewer.deleteComment")}
        onClick={() => {
          onLeave();
          forget();
        }}
      />
    </div>
  );
}

/** The comments that are about to be sent. */
export function PendingComments({ execution, comments }: { execution: string; comments: Comment[] }) {
  const { t } = useTranslation();
  if (comments.length === 0) return null;
  return (
    <fieldset className="pending-comments" data-testid="pending-comments">
      <legend>{t("viewer.pending")}</legend>
      {comments.map((comment) => (
        <div key={anchorKey(comment)} className="row">
          <span className="mono muted clip" title={comment.quote}>
            {placeOf(comment)}:{comment.line}
          </span>
          <span className="clip grow" title={comment.text}>
            {comment.text}
          </span>
          <IconButton
            icon={Trash2}
            label={t("viewer.deleteComment")}
            onClick={() => forgetComments(execution, [comment])}
          />
        </div>
      ))}
    </fieldset>
  );
}
