import type { TaskStep } from "../api/generated";

/** What a track's planner answers, and a person approves. */
export interface Plan {
  steps: Pick<TaskStep, "id" | "title" | "spec" | "acceptance" | "verification" | "command">[];
  check: string;
}

type Shape = Record<string, (value: unknown) => boolean>;

const isText = (value: unknown) => typeof value === "string";
const listOf = (test: (item: unknown) => boolean) => (value: unknown) => Array.isArray(value) && value.every(test);

const shaped = (shape: Shape, required: string[]) => (value: unknown) =>
  value instanceof Object &&
  required.every((key) => key in value) &&
  Object.entries(value).every(([key, part]) => Object.hasOwn(shape, key) && shape[key]?.(part));

const isStep = shaped(
  {
    id: isText,
    title: isText,
    spec: isText,
    acceptance: listOf(isText),
    verification: (value) => value === "ai" || value === "human" || value === "none",
    command: isText,
  },
  ["id", "title", "verification"],
);
const isPlan = shaped({ steps: listOf(isStep), check: isText }, ["steps", "check"]);

/** The plan that a text is. With any other key it is none, since a checklist would hide what is being approved. */
export function planIn(text: string): Plan | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isPlan(value) ? (value as Plan) : undefined;
  } catch {
    return undefined;
  }
}
