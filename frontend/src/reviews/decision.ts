import type { Artifact, Decision, Review, ReviewDetail } from "../api/generated";
import { isChanges, isTextual } from "../artifacts/ArtifactView";
import { type Comment, withComments } from "../artifacts/comments";

/** The actions that have fields. */
export type Step = "accept" | "retry" | "reject" | "edit";

/** What a person has filled in, across the steps. */
export interface Answers {
  reason: string;
  comments: Comment[];
  picked: string[];
  to?: string;
  model?: string;
  budget?: string;
  mute?: boolean;
  artifact?: string;
  text?: string;
  file?: string;
}

/** Whether a rejection sends work back with a reason, rather than just saying no to a live agent. */
export const hasOwnStep = ({ kind }: Review) => kind !== "question" && kind !== "permission";

const acceptLabels = {
  task: "reviews.done",
  route: "reviews.continue",
  dead_end: "reviews.continue",
  conflict: "reviews.continue",
  question: "reviews.answer",
  permission: "reviews.allow",
  check: "inbox.goOnFailing",
  landing: "reviews.continue",
} as const;

export const acceptLabel = (kind: string) => acceptLabels[kind as keyof typeof acceptLabels] ?? "reviews.accept";

/** Whether an edit gives a check another command to run, rather than replacing an artifact. */
export const editsCommand = ({ kind }: Review) => kind === "command" || kind === "check";

const firstOfLine = new Map<string, string>();

/** Names what is typed at a review. One that replaces an outdated review takes over that one's. */
export function draftKey({ id, outdates }: Review): string {
  const first = firstOfLine.get(outdates) ?? (outdates || id);
  firstOfLine.set(id, first);
  return first;
}

/** Those of an execution's comments that are on what the review shows. */
export const commentsOn = (review: Review, comments: Comment[]) =>
  comments.filter((comment) =>
    review.artifacts.some(({ node, name }) => node === comment.node && name === comment.name),
  );

/** The artifacts that an edit can replace: those of the review's own node, except its changes to the project. */
export const editable = (review: ReviewDetail) =>
  review.contents.filter((artifact) => artifact.node === review.node && !isChanges(artifact));

/** The artifact being edited. There is none where a person supplies an output that the node never gave. */
export function edited(review: ReviewDetail, { artifact = "output" }: Answers): Artifact | undefined {
  return editable(review).find(({ name }) => name === artifact);
}

/** Whether the edit is a file or a folder, rather than a text. */
export function editsByFile(review: ReviewDetail, answers: Answers): boolean {
  const artifact = edited(review, answers);
  return !!artifact && !isTextual(artifact);
}

/** Only what belongs to the step is sent, whatever was filled in at another. */
export function toDecision(review: ReviewDetail, action: Step, answers: Answers): Omit<Decision, "review"> {
  const { reason, comments, picked, to, model, budget, mute, artifact, text, file = "" } = answers;
  switch (action) {
    case "accept":
      return review.kind !== "question" && picked.length === 1
        ? { action, reason, to: picked[0] }
        : { action, reason, picked };
    case "retry":
      return { action, reason, model: model?.trim(), budget: Number(budget ?? 0), mute };
    case "reject":
      return { action, reason: withComments(reason, comments), to };
    case "edit":
      if (editsCommand(review)) return { action, text: text ?? review.command };
      return editsByFile(review, answers)
        ? { action, artifact, file: file.trim() }
        : { action, artifact, text: text ?? edited(review, answers)?.text ?? "" };
  }
}
