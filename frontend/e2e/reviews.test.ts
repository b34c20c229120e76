import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Page } from "playwright-core";
import { afterEach, beforeAll, expect, test } from "vitest";
import { accessible } from "./rig/axe";
import { type Baton, startBaton } from "./rig/baton";
import { open, press, reaches, review, shoot, shows } from "./rig/browser";

const cart = (discount: string) =>
  `package cart\n\n// Total is what the customer pays.\nfunc Total(prices []int) (sum int) {\n\tfor _, price := range prices {\n\t\tsum += price\n\t}\n\treturn sum${discount}\n}\n`;
const rewrite = (discount: string) => ({
  calls: [{ tool: "bash", args: { command: `printf %s '${cart(discount)}' > cart.go`, description: "Edit the cart" } }],
});
const script = [
  { when: "Say how much", replies: [{ text: "It is five off." }] },
  { when: "Make it five", replies: [rewrite(" - 5"), { text: "Five is taken off." }] },
  { when: "Work apart", replies: [rewrite(" - 7"), { text: "Seven is taken off.", hold: "apart" }] },
  { when: "Add a discount", replies: [rewrite(" - 50"), { text: "## Discount\n\nFifty is taken off." }] },
];

let baton: Baton;
beforeAll(async () => {
  baton = await startBaton(script);
  return baton.close;
});

// Each test starts from an empty inbox, even after another has failed.
afterEach(async () => {
  for (const { execution } of await waiting()) await baton.call("Stop", execution);
});

/** Writes files into a new folder beside the project. */
function folder(name: string, files: Record<string, string | Buffer>) {
  const dir = join(baton.bin, name);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
  return dir;
}

const flow = (name: string, nodes: Record<string, object>, inputs = {}) => {
  const ids = ["start", ...Object.keys(nodes), "end"];
  const edges = ids.slice(1).map((to, index) => ({ from: ids[index], to }));
  const all = { start: { type: "start" }, ...nodes, end: { type: "end" } };
  const source = JSON.stringify({ baton: 1, name, inputs, nodes: all, edges });
  return join(folder("flows", { [`${name}.yaml`]: source }), `${name}.yaml`);
};
const coder = { type: "agent", identity: "Go developer", role: "Do what is asked.", review: true };
const inbox = () => open(`${baton.url}#/reviews`);
const waiting = () => baton.call("Inbox");
const prompt = async (id: string, attempt: number) => (await baton.call("Attempt", id, attempt)).prompt;

async function keys(page: Page, ...pressed: string[]) {
  for (const key of pressed) await page.keyboard.press(key);
}

test("a diff is commented on, outdated, rejected, edited and reworked", async () => {
  const dir = folder("till", { "cart.go": cart("") });
  const id = await baton.call("Run", { workflow: flow("Discount", { coder }), dir, request: "Add a discount" });
  const page = await inbox();
  const panel = review(page, "output");
  await panel.locator(".added .hljs-keyword").waitFor();
  expect((await panel.locator(".added mark").allTextContents()).join("")).toBe(" - 50");
  await page.getByLabel("Comment on line 8").click();
  await page.keyboard.type("Make it five");
  await page.reload();
  expect(await page.getByTestId("comment").inputValue()).toBe("Make it five");
  await page.getByLabel("Show side by side").click();
  await shows(panel.locator(".two-sided .removed"), "return sum");
  await accessible(page);
  await shoot(page, "reviews-diff");

  await page.getByTestId("edit").click();
  await page.getByTestId("edited").fill("Half-written words");
  writeFileSync(join(dir, "cart.go"), cart(" - 50").replace("customer", "buyer"));
  await page.getByTestId("confirm-edit").click();
  await shows(page.getByTestId("outdated").locator(".added"), /^[^-]*buyer[^-]*$/);
  expect(await page.getByTestId("edited").inputValue()).toBe("Half-written words");
  await shoot(page, "reviews-outdated");
  await page.getByRole("button", { name: "Cancel" }).click();

  await page.getByTestId("reject").click();
  await page.getByTestId("reason").fill("Too generous.");
  await page.reload();
  expect(await page.getByTestId("reason").inputValue()).toBe("Too generous.");
  await shows(page.getByTestId("pending-comments"), /cart\.go:8\s+Make it five/);
  await page.getByTestId("confirm-reject").click();
  await shows(panel, "Five is taken off.");
  expect(await prompt(id, 2)).toContain("Too generous.\n\nOn cart.go, line 8:\n> \treturn sum - 50\nMake it five");
  expect(await baton.heard()).toContain("On cart.go, line 8");
  expect(await page.getByTestId("comment").count()).toBe(0);

  await page.getByTestId("edit").click();
  await page.getByTestId("edited").fill("A discount is taken off.");
  await page.getByTestId("confirm-edit").click();
  await shows(page.locator("main"), "Nothing needs you");

  await page.goto(`${baton.url}#/executions/${id}`);
  await reaches(page, "completed");
  await page.getByTestId("tab-artifacts").click();
  await page
    .getByTestId("artifact")
    .filter({ hasText: /coder \/ output.*By a person/ })
    .click();
  await page.getByLabel("Show numbered lines").click();
  await page.getByLabel("Comment on line 1").click();
  await page.keyboard.type("Say how much");
  await page.getByTestId("rework").click();
  await shows(page.getByTestId("pending-comments"), "Say how much");
  await press(page, "Start rework");
  await shows(panel, "It is five off.");
  expect(await baton.heard()).toContain("A discount is taken off.\\nSay how much");
  await page.getByTestId("accept").click();
  await reaches(page, "completed");
});

test("a conflict shows the node's work, and a key picks a side", async () => {
  const dir = folder("clash", { "cart.go": cart("") });
  const workflow = flow("Apart", { coder: { ...coder, review: false, isolate: true } });
  await baton.call("Run", { workflow, dir, request: "Work apart" });
  await expect.poll(baton.heard).toContain("Work apart");
  writeFileSync(join(dir, "cart.go"), cart(" - 9"));
  await baton.release("apart");
  const page = await inbox();
  await shows(review(page, "conflict").locator(".added"), "return sum - 7");
  await keys(page, "h");
  await page.getByLabel("Advice for the agent").waitFor();
  await keys(page, "Escape", "2");
  await shoot(page, "reviews-conflict");
  await keys(page, "a");
  await expect.poll(() => readFileSync(join(dir, "cart.go"), "utf8")).toBe(cart(" - 7"));
});

test("the inbox is emptied by keyboard alone, and is silent while an input method composes", async () => {
  const workflow = flow("Drafts", { coder });
  const ids: string[] = [];
  for (const request of ["First", "Second", "Third"]) {
    ids.push(await baton.call("Run", { workflow, request, rehearse: true }));
    await expect.poll(waiting).toHaveLength(ids.length);
  }
  const [first, second, third] = ids as [string, string, string];
  const page = await inbox();
  const on = async (request: string) => {
    await shows(review(page, "output").locator(".panel-header"), request);
    await page.getByTestId("accept").and(page.locator(":enabled")).waitFor();
  };
  await on("First");
  for (const key of [{ isComposing: true }, { keyCode: 229 }, { repeat: true }, { ctrlKey: true }]) {
    await page.locator("body").dispatchEvent("keydown", { key: "a", ...key });
  }
  await keys(page, "ArrowDown");
  await on("Second");
  expect(await waiting()).toHaveLength(3);

  await keys(page, "r");
  await page.keyboard.type("a joke"); // its letters are shortcuts too
  await page.getByTestId("reason").dispatchEvent("keydown", { key: "Escape", isComposing: true });
  await page.keyboard.type(", please");
  await keys(page, "Escape", "j");
  await on("Third");
  await keys(page, "k");
  await on("Second");
  await keys(page, "c", "Enter");
  await page.keyboard.type("Shorter");
  await keys(page, "Escape", "r");
  await accessible(page);
  await shoot(page, "reviews-keyboard");
  await keys(page, "Control+Enter");
  await on("Third");
  await expect.poll(waiting).toHaveLength(3);
  expect(await prompt(second, 2)).toMatch(/a joke, please\n\nOn coder \/ output, line 1:\n> .+\nShorter/);

  await keys(page, "e", "Control+a");
  await page.keyboard.type("My own words");
  await keys(page, "Control+Enter");
  await on("Second");
  expect((await baton.call("Artifact", third, { node: "coder", name: "output", version: 0 })).text).toBe(
    "My own words",
  );
  await keys(page, "a");
  await on("First");
  await keys(page, "o");
  await page.waitForURL(`**/executions/${first}`);
  await page.goBack();
  await on("First");
  await keys(page, "a");
  await shows(page.locator("main"), "Nothing needs you");
});

test("a folder is browsed, and hostile Markdown, HTML and SVG in it stay inert", async () => {
  const bait = `${new URL(baton.url).origin}/bait`;
  const html = `<script>window.ran = 1</script><img src="${bait}" onerror="window.ran = 1"><iframe src="${bait}"></iframe>`;
  const dir = folder("handed", {
    "a.md": `# Notes\n\n${html}\n\n[click](javascript:window.ran=1) ![chart](${bait})\n\n- [x] done`,
    "b.html": html,
    "c.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="120" height="80" onload="top.ran = 1"><script>top.ran = 1</script><image href="${bait}"/><circle cx="60" cy="40" r="30" fill="teal"/></svg>`,
    "d.json": '{"id":12345678901234567890,"tags":["<b>new</b>"]}',
    "e.bin": Buffer.from([0, 1, 2]),
    "f <img src=x>.docx": "not a document",
    ...Object.fromEntries(Array.from({ length: 200 }, (_, i) => [`src/part${i}.ts`, `export const part = ${i};\n`])),
  });
  const workflow = flow(
    "Look",
    { look: { type: "human_task", instructions: "Look it over." } },
    { handed: { type: "directory" } },
  );
  await baton.call("Run", { workflow, request: "", inputs: { handed: [dir] }, rehearse: true });
  const page = await inbox();
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  await page.reload();
  const panel = review(page, "task");
  const file = (name: string) => panel.getByTestId("file").filter({ has: page.getByTitle(name) });
  const jump = (name: string) => panel.getByTestId("file-row").filter({ hasText: name }).click();

  await shows(file("a.md"), "<script>window.ran = 1</script>");
  await file("a.md").getByText("click").click();
  await shows(file("b.html"), html);
  await expect
    .poll(() =>
      file("c.svg")
        .locator("img")
        .evaluate((img: HTMLImageElement) => img.naturalWidth),
    )
    .toBe(120);
  await shows(file("d.json"), '  "id": 12345678901234567890,');
  await accessible(page);
  await shoot(page, "reviews-folder");
  await jump("e.bin");
  await shows(panel, /no preview.*cannot be read/s);
  expect(await panel.locator("script, iframe, a[href^=javascript], img:not([src^='data:'])").count()).toBe(0);
  expect(await page.evaluate("window.ran")).toBeUndefined();
  expect(fetched).not.toContain(bait);
  expect(fetched.filter((url) => url.endsWith("/Preview")).length).toBeLessThan(30);

  await page.getByLabel("Filter files").fill("PART199");
  await shows(panel, "export const part = 199;");
  const download = page.waitForEvent("download");
  await file("src/part199.ts").getByLabel("Download").click();
  expect((await download).suggestedFilename()).toBe("part199.ts");
  expect(readFileSync(await (await download).path(), "utf8")).toBe("export const part = 199;\n");
  await page.getByTestId("accept").click();
  await shows(page.locator("main"), "Nothing needs you");
});
