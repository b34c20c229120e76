import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, expect, test } from "vitest";
import { accessible } from "./rig/axe";
import { startBaton } from "./rig/baton";
import { open, press, shoot, shows } from "./rig/browser";
import { headless } from "./rig/build";

const block = (...ops: object[]) => `\`\`\`ops\n${JSON.stringify(ops)}\n\`\`\`\n`;

const drawing = [
  block({ op: "add_node", node: "coder", value: { type: "agent", role: "Fix it." }, from: "start" }),
  block(
    { op: "add_node", node: "tests", value: { type: "check", run: "make test" }, from: "coder" },
    { op: "add_edge", from: "tests", to: "coder", value: { when: "!passed" } },
    { op: "add_edge", from: "tests", to: "end", value: { when: "pased" } },
  ),
];
const mending = block({ op: "update", edge: "tests->end", value: { when: "passed" } });

const baton = await startBaton([
  { when: "Mend this with further", replies: [{ text: `${mending}It now loops until the tests pass.` }] },
  { when: "Loop until green", replies: [{ text: drawing.join(""), hold: "drawn" }] },
  { when: "Drop the tests", replies: [{ text: block({ op: "remove_node", node: "tests" }), hold: "never" }] },
]);

// The official TypeScript SDK, as a client of the real program.
const client = new Client({ name: "test", version: "1" });
await client.connect(
  new StdioClientTransport({
    command: headless,
    args: ["mcp"],
    env: baton.env as Record<string, string>,
    cwd: baton.project,
  }),
);
afterAll(() => client.close().then(baton.close));

let calls = 0;

async function call(name: string, args: Record<string, unknown>) {
  calls++;
  // biome-ignore lint/suspicious/noExplicitAny: the test spells out what it expects
  return (await client.callTool({ name, arguments: args })).structuredContent as any;
}

const verdict = { type: "object", required: ["approved"], properties: { approved: { type: "boolean" } } };

const graph = {
  name: "Green and approved",
  nodes: {
    start: { type: "start" },
    coder: { type: "agent", agent: "dhs", role: "Make the change." },
    tests: { type: "check", run: "make test" },
    judge: { type: "agent", role: "Judge it.", access: "read", contract: { schema: verdict } },
    end: { type: "end" },
  },
  edges: [
    { from: "start", to: "coder" },
    { from: "coder", to: "tests" },
    { from: "tests", to: "coder", when: "!passed", max_iterations: 3 },
    { from: "tests", to: "judge", when: "passed" },
    { from: "judge", to: "coder", when: "!output.approved" },
    { from: "judge", to: "end", when: "output.aproved" },
  ],
};

test("an agent builds, repairs, dry-runs and saves a loop in four calls, and only a person enables it", async () => {
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toContain("draft_workflow");

  const { draft_id, problems } = await call("draft_workflow", { graph });
  expect(problems.map(({ message }: { message: string }) => message.match(/did you mean "(\w+)"/)?.[1])).toEqual([
    "approved",
    "dsh",
  ]);
  const ops = [
    { op: "update", edge: "judge->end", value: { when: "output.approved" } },
    { op: "update", node: "coder", value: { agent: "dsh" } },
  ];
  expect(await call("edit_workflow", { draft_id, ops })).toMatchObject({ ok: true, persisted: false, draft_id });
  expect(await call("dry_run_workflow", { draft_id })).toMatchObject({
    ok: true,
    dry_run: { reached_end: true, branches_not_taken: [{ edge: "tests->coder" }, { edge: "judge->coder" }] },
  });
  const saved = await call("create_workflow", { draft_id });
  expect(saved).toMatchObject({ ok: true, persisted: true, enabled: false, revision: 1 });
  expect(calls).toBeLessThanOrEqual(6);
  expect(await baton.call("Executions", {})).toEqual([]);

  const { workflow_id } = saved;
  expect((await call("start_execution", { workflow_id })).message).toMatch("disabled until a person");
  const page = await open(baton.url);
  await shows(page.getByTestId("saved-workflow"), "Changed by an agent");
  await shoot(page, "builder-workbench");
  await press(page, "Review and enable");
  await shows(page.getByTestId("commands"), /tests\s+make test\s+New/);
  await accessible(page);
  await shoot(page, "builder-enable");

  // The agent saves again while the dialog is open, and that revision is not the one that was read.
  const rerun = (run: string) =>
    call("edit_workflow", { workflow_id, ops: [{ op: "set", node: "tests", key: "run", value: run }] });
  await call("save_workflow", { draft_id: (await rerun("make deploy")).draft_id });
  await press(page, "Enable revision 1");
  await shows(page.getByRole("alert"), "you were shown revision 1");
  await shows(page.getByTestId("commands"), "make deploy");
  await press(page, "Enable revision 2");
  await expect.poll(() => baton.call("Workflows")).toMatchObject([{ enabled: true, revision: 2 }]);

  // Its next draft is on the canvas, where a save of it shows up too.
  const next = await rerun("make lint");
  await page.getByTestId("agent-draft").click();
  await shows(page.getByTestId("agent-changes"), "An agent has changed this draft");
  await call("save_workflow", { draft_id: next.draft_id });
  await press(page, "Review and enable");
  await shows(page.getByRole("dialog"), /against revision 2[\s\S]*make lint/);
  await press(page, "Enable revision 3");
  await page.getByTestId("agent-changes").waitFor({ state: "detached" });
});

test("a described workflow appears as the agent writes it, and is kept or undone", async () => {
  const page = await open(`${baton.url}#/workflows/new`);
  const nodes = page.locator(".react-flow__node");
  const ask = async (text: string) => {
    await page.getByRole("textbox", { name: "Describe a workflow" }).fill(text);
    await page.keyboard.press("Control+Enter");
  };
  await nodes.first().waitFor();
  await page.keyboard.press("Control+j");
  await ask("Loop until green");
  await expect.poll(() => nodes.count(), { timeout: 60_000 }).toBe(4);
  await page.getByRole("button", { name: "Stop" }).waitFor(); // its reply is still open
  await baton.release("drawn");
  await shows(page.getByTestId("agent-said"), "It now loops until the tests pass.");
  await page.getByRole("button", { name: "Ask", exact: true }).waitFor();
  expect(await baton.heard()).toMatch(/did you mean \\"passed/);
  await accessible(page);
  await shoot(page, "builder-describe");

  await page.getByTestId("save").click();
  await shows(page.getByRole("alert"), "Keep or undo them first");
  await press(page, "Review and keep");
  await shows(page.getByTestId("commands"), "make test");
  await press(page, "Keep");
  await page.getByTestId("agent-changes").waitFor({ state: "detached" });

  await ask("Drop the tests");
  await expect.poll(() => nodes.count()).toBe(3);
  await press(page, "Undo the agent's changes");
  await expect.poll(() => nodes.count()).toBe(4);
  await page.getByRole("button", { name: "Ask", exact: true }).waitFor();
  await page.getByTestId("save").click();
  await expect
    .poll(() => baton.call("Workflows"))
    .toContainEqual(expect.objectContaining({ name: "Untitled", enabled: true }));
});
