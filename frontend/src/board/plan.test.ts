import { expect, test } from "vitest";
import { planIn } from "./plan";

const step = { id: "a", title: "Count", verification: "ai", command: "make test", acceptance: ["It counts"] };
const plan = { steps: [step], check: "make" };

test("a planner's answer is a plan", () => {
  expect(planIn(JSON.stringify(plan))).toEqual(plan);
});

test.each([
  ["a key that a checklist would hide", { ...plan, deploy: "make release" }],
  ["such a key in a step", { ...plan, steps: [{ ...step, constructor: "make release" }] }],
  ["a value of another type", { ...plan, steps: [{ ...step, title: { en: "Count" } }] }],
  ["no check", { steps: [step] }],
  ["nothing", null],
])("JSON with %s is no plan", (_, value) => {
  expect(planIn(JSON.stringify(value))).toBeUndefined();
});
