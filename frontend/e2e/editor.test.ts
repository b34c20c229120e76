import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { accessible } from "./rig/axe";
import { startBaton } from "./rig/baton";
import { open, press, reaches, shoot, shows } from "./rig/browser";

const baton = await startBaton([]);
afterAll(baton.close);

const handWritten = `# Mends the shop.
baton: 1
name: 'Mend'   # shown in lists
nodes:
  start: {type: start}
  coder:
    type: agent
    role: Fix it.  # briefly
  tests: {type: check, run: make}
  end: {type: end}
edges:
  - {from: start, to: coder}
  - {from: coder, to: tests}
  - {from: tests, to: coder, when: "!passed"}
  - {from: tests, to: end, when: passed}
`.replaceAll("\n", "\r\n");

let files = 0;

/** Opens a file of the test's own in the editor. */
async function edit(options?: BrowserContextOptions) {
  const path = join(baton.project, `mend-${files++}.yaml`);
  const write = (from = "", to = "") => writeFileSync(path, handWritten.replace(from, to));
  write();
  const page = await open(`${baton.url}#/workflows/${encodeURIComponent(path)}`, options);
  await node(page, "coder").waitFor();
  return { page, write, onDisk: () => readFileSync(path, "utf8"), drafted: () => source(path) };
}

const source = async (ref: string) => (await baton.call("OpenDraft", ref)).workflow.source;
const node = (page: Page, id: string) => page.getByTestId(`node-${id}`);
const key = (page: Page, name: string) => page.getByTestId(`key-${name}`);
const choose = (page: Page, name: string | RegExp) => page.getByRole("menuitem", { name }).first().click();

type Place = Locator | { x: number; y: number };

async function at(place: Place, dx = 0, dy = 0) {
  if ("x" in place) return { x: place.x + dx, y: place.y + dy };
  await place.waitFor({ state: "attached" });
  const { x, y, width, height } = await place.evaluate((element) => element.getBoundingClientRect().toJSON());
  return { x: x + width / 2 + dx, y: y + height / 2 + dy };
}

async function drag(page: Page, from: Place, to: Place) {
  const [a, b] = [await at(from), await at(to)];
  await page.mouse.move(a.x, a.y);
  await page.mouse.down();
  await page.mouse.move(b.x, b.y, { steps: 6 });
  await page.mouse.up();
}

const wire = (page: Page, name: string) => page.locator(`path[data-edge="${name}"]`);

async function connect(page: Page, from: string, to: string) {
  await drag(page, page.getByTestId(`port-${from}`), node(page, to));
  await page.locator(`path[data-edge="${from}->${to}"] + .lit`).waitFor({ state: "attached" });
}

async function save(page: Page) {
  await page.getByTestId("unsaved").waitFor();
  await page.keyboard.press("Control+S");
  await page.getByTestId("unsaved").waitFor({ state: "detached" });
}

test("a branching, looping workflow is built by mouse from an empty canvas, saved and rehearsed", async () => {
  const page = await open(`${baton.url}#/workflows/new`, { viewport: { width: 1920, height: 1080 } });
  await page.getByTestId("add-agent").waitFor();
  await shoot(page, "editor-empty");
  await connect(page, "start", "end");

  await press(page, "Presets");
  await drag(page, page.getByTestId("add-developer"), await at(wire(page, "start->end"), -140));
  await expect.poll(() => page.getByTestId("node-id").inputValue()).toBe("developer");

  await drag(page, page.getByTestId("add-check"), await at(node(page, "developer"), 100, 240));
  await shows(page.locator(".node-problem"), "`run` is missing");
  await key(page, "run").fill("make test");
  await drag(page, node(page, "check"), wire(page, "developer->end"));
  await wire(page, "check->end").waitFor({ state: "attached" });

  await connect(page, "check", "developer");
  await key(page, "when").pressSequentially("!pas");
  await shows(page.locator(".inspector-problems"), "pas");
  await page.getByRole("option", { name: "passed" }).click();
  await key(page, "max_iterations").fill("4");
  await shows(page.locator(".wire-label"), /!passed\s+4/);

  await drag(page, page.getByTestId("port-check"), await at(node(page, "end"), 40, -140));
  await choose(page, "Human task");
  await key(page, "instructions").fill("Four rounds were not enough.");
  await page.getByTestId("node-id").fill("rescue");
  await page.getByTestId("node-id").press("Enter");
  await page.getByTestId("port-rescue").waitFor();
  await page.getByTestId("inspector").getByRole("button", { name: "check" }).click();
  await key(page, "when").fill("exhausted");
  await connect(page, "rescue", "end");
  const { x, y } = await at(wire(page, "check->end"));
  await page.mouse.click(x, y);
  await key(page, "when").fill("passed");

  await drag(
    page,
    page.locator('.wire-label[data-edge="check->developer"]'),
    await at(node(page, "developer"), 120, 130),
  );
  await expect.poll(() => source("new")).toMatch(/check->developer: \[\{x: [\d-]+, y: [\d-]+\}\]/);
  await page.locator(".bend").dblclick();
  await expect.poll(() => source("new")).not.toContain("check->developer");
  await press(page, "Lay out automatically");
  await page.mouse.click(400, 900);
  await key(page, "name").fill("Build until green");
  await press(page, "YAML");
  await shows(page.getByTestId("yaml"), "Build until green");
  await press(page, "Fit to view");
  await node(page, "developer").click();
  await shoot(page, "editor-built");
  await accessible(page);

  await page.getByTestId("save").click();
  await page.getByTestId("rehearse").check();
  expect((await baton.call("Workflows")).map(({ name }) => name)).toEqual(["Build until green"]);
  await page.getByTestId("run").click();
  await reaches(page, "completed");
  expect(await node(page, "check").getAttribute("data-status")).toBe("completed");
  expect(await node(page, "rescue").getAttribute("data-status")).toBe("skipped");
});

test("in a small window a long graph runs down, whole, and stays so once it is edited", async () => {
  const page = await open(`${baton.url}#/workflows/template:data-pipeline`);
  const [start, end] = [await at(node(page, "start")), await at(node(page, "end"))];
  expect(end.y).toBeGreaterThan(start.y + 300);
  expect(end.y).toBeLessThan(700);

  await drag(page, page.getByTestId("add-check"), page.locator('path[data-edge^="start->"]'));
  await wire(page, "start->check").waitFor({ state: "attached" });
  await page.reload();
  const [first, added, next] = await Promise.all(
    [node(page, "start"), node(page, "check"), page.locator(".node:not(.terminal)").first()].map((each) => at(each)),
  );
  expect(added?.x).toBeCloseTo(first?.x as number);
  expect(next?.y).toBeGreaterThan((added?.y as number) + 40);
});

test("the text and the canvas stay in step, and a save changes only what was edited", async () => {
  const { page, onDisk, write } = await edit();
  write("run: make", "run: just");
  await shows(node(page, "tests"), "just");
  write();
  await shows(node(page, "tests"), "make");

  await press(page, "YAML");
  await node(page, "coder").click();
  await key(page, "role").fill("Mend it.");
  await shows(page.getByTestId("yaml"), "role: Mend it.  # briefly");
  await save(page);
  expect(onDisk()).toBe(handWritten.replace("Fix it.", "Mend it."));

  await page.getByTestId("yaml").getByText("type: agent").click();
  await page.keyboard.press("End");
  await page.keyboard.type("\nname: [Co");
  await shows(page.getByTestId("yaml").locator(".cm-lintRange-error"), /./);
  await shows(node(page, "coder"), "coder"); // the last graph that could be read
  await shoot(page, "editor-unreadable");
  for (let typed = 3; typed > 0; typed--) await page.keyboard.press("Backspace");
  await page.keyboard.type("Mender");
  await shows(node(page, "coder"), "Mender");
  await shoot(page, "editor-text");
  await save(page);
  expect(onDisk()).toBe(handWritten.replace("    role: Fix", "    name: Mender\r\n    role: Mend"));
});

test("nodes are selected together, copied, disabled, deleted and brought back, by keyboard too", async () => {
  const { page, drafted } = await edit({ permissions: ["clipboard-read", "clipboard-write"] });
  await page.keyboard.down("Shift");
  await drag(page, await at(node(page, "coder"), 0, -70), await at(node(page, "tests")));
  await page.keyboard.up("Shift");
  await shows(page.getByRole("tabpanel"), "2 nodes selected");
  await page.keyboard.press("Control+C");
  await page.mouse.move(400, 480);
  await page.keyboard.press("Control+V");
  await expect.poll(drafted).toContain('{from: tests_2, to: coder_2, when: "!passed"}');

  await node(page, "coder_2").click({ button: "right" });
  await shoot(page, "editor-menu");
  await accessible(page);
  await choose(page, /^Disable/);
  await shows(node(page, "tests_2"), "Disabled");
  await page.keyboard.press("Delete");
  await expect.poll(drafted).not.toContain("_2");
  await page.keyboard.press("Control+Z");
  await shows(node(page, "tests_2"), "Disabled");
  await page.keyboard.press("Control+Shift+Z");
  await node(page, "tests_2").waitFor({ state: "detached" });

  for (const name of ["ArrowRight", "ArrowRight", "a"]) await page.keyboard.press(name);
  await page.keyboard.type("human");
  await page.keyboard.press("Enter");
  await node(page, "human_task").waitFor();
  await page.keyboard.press("c");
  await page.keyboard.type("end");
  await page.keyboard.press("Enter");
  await expect.poll(drafted).toMatch(/{from: coder, to: human_task}\s+- {from: human_task, to: end}/);
});

test("the inspector lists the agent's models, and edits nested keys, a map's node and an edge's mapping", async () => {
  const { page, drafted } = await edit({ locale: "zh-CN", viewport: { width: 1920, height: 1080 } });
  await node(page, "coder").click();
  await key(page, "model").focus();
  await expect.poll(() => page.locator("[data-testid=key-model] + datalist option").count()).toBeGreaterThan(0);
  await page.getByText("契约").click();
  await key(page, "contract.schema").fill('{"properties": {"steps": {"type": "array"}}}');
  await key(page, "access").selectOption("read");
  await key(page, "review").check();
  await key(page, "review.timeout").fill("2h");
  await page.getByLabel("终止").uncheck();
  await expect.poll(drafted).toContain("review: {timeout: 2h, actions: [accept, reject, edit]}");
  await shoot(page, "editor-agent-zh");
  await key(page, "review.timeout").fill("soon");
  await shows(page.locator(".inspector-problems"), "应为时长，如 90s、15m 或 48h。");
  await key(page, "review.timeout").fill("2h");

  await page.getByTestId("inspector").getByRole("button", { name: "tests" }).first().click();
  await page.getByText("更多设置").click();
  await press(page, "添加输入");
  await expect.poll(drafted).toContain("{from: coder, to: tests, mapping: {input: output}}");
  await shoot(page, "editor-edge-zh");
  await page.getByTestId("add-map").click();
  await key(page, "each.preset").selectOption("developer");
  await key(page, "over").pressSequentially("output.s");
  await page.getByRole("option", { name: "output.steps" }).first().waitFor();
  await shoot(page, "editor-map-zh");
  await accessible(page);
  await page.keyboard.press("Enter");
  await expect.poll(drafted).toMatch(/map:\s+type: map\s+each: {preset: developer}\s+over: output.steps/);
  await page.locator(".page-header .failed").waitFor({ state: "detached" });

  const before = await at(node(page, "tests"));
  await page.getByTestId("minimap").click({ position: { x: 110, y: 40 } });
  await expect.poll(async () => (await at(node(page, "tests"))).x).toBeLessThan(before.x - 100);
});

test("a save over a changed file is merged, or refused with both changes shown", async () => {
  const { page, onDisk, write } = await edit();
  await node(page, "coder").click();
  await key(page, "role").fill("Mine.");
  await page.getByTestId("unsaved").waitFor();
  write("run: make", "run: just");
  await save(page);
  expect(onDisk()).toBe(handWritten.replace("Fix it.", "Mine.").replace("make", "just"));

  await key(page, "role").fill("Mine again.");
  await page.getByTestId("unsaved").waitFor();
  write("Fix it.", "Theirs.");
  await page.getByTestId("save").click();
  await shows(page.getByRole("dialog"), /Theirs\..*Mine again\./s);
  await shoot(page, "editor-conflict");
  await accessible(page);
  expect(onDisk()).toContain("Theirs.");
  await press(page, "Save mine");
  await expect.poll(onDisk).toContain("Mine again.");
  await press(page, "Undo");
  await expect.poll(() => key(page, "role").inputValue()).toBe("Theirs.");
});

test("a draft and its steps survive a crash", async () => {
  const { page, onDisk, drafted } = await edit();
  await node(page, "tests").click();
  await key(page, "run").fill("make all");
  await expect.poll(drafted).toContain("make all");
  await baton.crash();
  await baton.reopen();
  await page.reload();
  await shows(node(page, "tests"), "make all");
  expect(onDisk()).toBe(handWritten);
  await press(page, "Undo");
  await expect.poll(drafted).toBe(handWritten);
});

test("a template's copy gains revisions, and becomes a template, a preset and a file", async () => {
  const page = await open(`${baton.url}#/workflows/template:write-and-review`);
  await press(page, "Save a copy");
  await shows(page.locator(".page-header"), "revision 1");
  await page.getByTestId("tab-inspect").click();
  await key(page, "name").fill("My review");
  await press(page, "Add an input");
  await key(page, "inputs.input.type").selectOption("number");
  await shoot(page, "editor-workflow");
  await save(page);
  await page.getByTestId("tab-history").click();
  await page.getByRole("button", { name: "Revision 2" }).click();
  await shows(page.getByRole("dialog"), /name: My review.*type: number/s);
  await press(page, "Close");

  async function answer(item: string, text: string) {
    await choose(page, item);
    await page.getByRole("dialog").getByRole("textbox").fill(text);
    await page.keyboard.press("Enter");
    await page.getByRole("dialog").waitFor({ state: "detached" });
  }
  await page.locator(".node:not(.terminal)").first().click({ button: "right" });
  await answer("Save as preset", "mine");
  await press(page, "More actions");
  await answer("Save as template", "mine");
  await press(page, "More actions");
  await answer("Export to a file", join(baton.project, "exported.yaml"));
  expect((await baton.call("Presets")).at(-1)?.id).toBe("mine");
  expect(readFileSync(join(baton.project, "exported.yaml"), "utf8")).toBe(await source("template:mine"));

  await press(page, "More actions");
  await choose(page, "Disable workflow");
  await shows(page.locator(".page-header"), "Disabled");
  await press(page, "More actions");
  await choose(page, "Delete workflow");
  await press(page, "Delete");
  await expect.poll(async () => (await baton.call("Workflows")).map(({ name }) => name)).not.toContain("My review");
});

test("keys that belong to an input method are neither shortcuts nor Enter", async () => {
  const { page, drafted } = await edit({ locale: "zh-CN" });
  const keys = await page.context().newCDPSession(page);
  /** WebKit's order: the composition has ended, and only the key code tells. */
  const composed = (key: string) =>
    keys.send("Input.dispatchKeyEvent", { type: "keyDown", key, windowsVirtualKeyCode: 229 });
  /** Chromium's order: the key comes while composing. */
  async function confirm(text: string) {
    await keys.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
    await page.keyboard.press("Enter");
    await keys.send("Input.insertText", { text });
    await composed("Enter");
  }

  await node(page, "coder").click();
  for (const name of ["Backspace", "d", "a"]) await composed(name);
  expect(await page.getByRole("menu").count()).toBe(0);
  await page.keyboard.press("a");
  await confirm("检查");
  await shows(page.getByRole("menu"), "检查");
  await page.keyboard.press("Escape");

  await page.getByTestId("node-id").fill("");
  await confirm("编码");
  await page.evaluate(() => fetch("/")); // any call that a key made has been seen by now
  expect(await drafted()).toBe(handWritten);
  await page.keyboard.press("Enter");
  await expect.poll(drafted).toBe(handWritten.replaceAll("coder", "编码"));
  await shoot(page, "editor-zh");
});
