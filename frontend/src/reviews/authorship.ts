/** Whether Baton wrote a review's message. A question is an agent's, and a task's instructions are a person's. */
export const isBatons = ({ kind, message }: { kind: string; message: string }) =>
  kind === "task" ? message.endsWith(" waits for you.") : kind !== "question";
