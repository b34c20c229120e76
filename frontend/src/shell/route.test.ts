import { expect, test } from "vitest";
import { links, parseRoute } from "./route";

test.each(["template:write-and-review", "/home/a b/100%25 #1?.yaml", "C:\\项目\\流程.yaml"])(
  "the workflow %s survives its link",
  (ref) => expect(parseRoute(links.workflow(ref))).toEqual({ page: "workflows", id: ref }),
);

test.each([
  ["", { page: "workbench" }],
  ["#/", { page: "workbench" }],
  ["#/reviews", { page: "reviews", id: "" }],
  ["#/executions/", { page: "executions", id: "" }],
  ["#/settings/prices", { page: "settings", id: "prices" }],
  ["#/workflows/", { page: "unknown" }],
  ["#/workflows/%E0%A4", { page: "unknown" }],
  ["#/elsewhere", { page: "unknown" }],
])("%j is read as %j", (hash, route) => expect(parseRoute(hash)).toEqual(route));
