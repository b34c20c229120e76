import type { Artifact, Decision, Review, ReviewDetail } from "../api/generated";

/** The actions that have fields. */
export type Step = "accept" | "retry" | "reject" | "edit";

/** What a person has filled in, across the steps. */
export interface Answers {
  reason: string;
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
  question: "reviews.answer",
  permission: "reviews.allow",
} as const;

export const acceptLabel = (kind: string) => acceptLabels[kind as keyof typeof acceptLabels] ?? "reviews.accept";

/** The artifacts that an edit can replace: those of the review's own node. */
export const editable = (review: ReviewDetail) => review.contents.filter(({ node }) => node === review.node);

/** The artifact being edited. There is none where a person supplies an output that the node never gave. */
export function edited(review: ReviewDetail, { artifact = "output" }: Answers): Artifact | undefined {
  return editable(review).find(({ name }) => name === artifact);
}

/** Only what belongs to the step is sent, whatever was filled in at another. */
export function toDecision(review: ReviewDetail, action: Step, answers: Answers): Omit<Decision, "review"> {
  const { reason, picked, to, model, budget, mute, artifact, text, file } = answers;
  switch (action) {
    case "accept":
      return review.kind !== "question" && picked.length === 1
        ? { action, reason, to: picked[0] }
        : { action, reason, picked };
    case "retry":
      return { action, reason, model: model?.trim(), budget: Number(budget ?? 0), mute };
    case "reject":
      return { action, reason, to };
    case "edit":
      return file === undefined
        ? { action, artifact, text: text ?? edited(review, answers)?.text ?? "" }
        : { action, artifact, file: file.trim() };
  }
}
