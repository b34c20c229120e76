import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { beforeAll, expect, test } from "vitest";
import { accessible } from "./rig/axe";
import { type Baton, startBaton } from "./rig/baton";
import { open, press, reaches, review, shoot, shows } from "./rig/browser";

let baton: Baton;
beforeAll(async () => {
  baton = await startBaton();
  return baton.close;
});

/** A project folder of the test's own. */
function folder(name: string) {
  const dir = join(baton.bin, name);
  mkdirSync(dir);
  return {
    dir,
    has: (file: string) => existsSync(join(dir, file)),
    read: (file: string) => readFileSync(join(dir, file), "utf8"),
    write: (file: string, text: string) => writeFileSync(join(dir, file), text),
    git: (...args: string[]) => execFileSync("git", args, { cwd: dir, encoding: "utf8" }),
  };
}

/** Writes a workflow of one node, and returns its path. */
function single(name: string, node: object) {
  const path = join(baton.bin, `${name}.yaml`);
  const nodes = { start: { type: "start" }, work: node, end: { type: "end" } };
  const edges = [
    { from: "start", to: "work" },
    { from: "work", to: "end" },
  ];
  writeFileSync(path, JSON.stringify({ baton: 1, name, nodes, edges }));
  return path;
}

const start = async (workflow: string, dir: string, request = "Make it so") =>
  open(`${baton.url}#/executions/${await baton.call("Run", { workflow, dir, request })}`);

async function twice(button: Locator) {
  await button.click();
  await button.click();
}

async function signOff(page: Page) {
  await review(page, "task").getByTestId("reason").fill("Good to go");
  await press(page, "Mark as done");
  await reaches(page, "completed");
}

test("a looping execution is charted, inspected, reworked with a restore, and compared", async () => {
  const project = folder("charted");
  project.write("word", "first\n");
  const page = await start(join(baton.project, "ship.yaml"), project.dir, "Release the checkout fix");
  await review(page, "task").waitFor();
  await shows(page.locator(".comes-round"), /^Build\s+2/);
  await page.getByTestId("waiting").locator(".bar").waitFor();
  // All in one frame, since the chart rescales as the wait grows.
  const bars = await page
    .locator("[data-testid=attempt] .bar, [data-testid=waiting] .bar")
    .evaluateAll((found) => found.map((bar) => bar.getBoundingClientRect()).map((at) => [at.left, at.right]));
  const bar = (index: number) => ({ from: bars.at(index)?.[0] ?? Number.NaN, to: bars.at(index)?.[1] ?? Number.NaN });
  const [build, lint, types, waiting] = [bar(0), bar(1), bar(2), bar(-1)];
  expect(lint.from).toBeCloseTo(types.from);
  expect(lint.from).toBeGreaterThan(build.from);
  expect(types.to).toBeGreaterThan(lint.to);
  expect(waiting.from).toBeGreaterThan(types.to);
  await shoot(page, "timeline-waiting");

  await signOff(page);
  await shows(page.getByTestId("result"), "Good to go");
  await shoot(page, "timeline-result");
  await accessible(page);

  await page.getByTestId("node-build").click();
  await page.getByTestId("tab-inputs").click();
  await shows(page.getByTestId("inputs"), /Release the checkout fix.*Round 2 of at most 3.*tests/s);
  await shoot(page, "timeline-inputs");
  await page.getByTestId("tab-files").click();
  await shows(page.getByRole("tabpanel").last(), /log\.txt.*built/s);
  await shoot(page, "timeline-files");
  await accessible(page);

  await page
    .getByTestId("file")
    .getByRole("button", { name: /line 2/ })
    .click();
  await page.getByTestId("comment").fill("Log it once");

  project.write("word", "second\n");
  project.write("out.txt", "mine\n");
  await page.getByTestId("rework-here").click();
  await page.getByLabel("What was wrong?").fill("Use the other word");
  await page.getByLabel("Restore the files first").check();
  await shows(page.getByTestId("restore-preview"), /out\.txt\s+Edited since.*log\.txt\s+Delete/s);
  await press(page, "Start rework");
  await shows(page.getByRole("dialog").getByRole("alert"), "Agree to overwrite");
  expect(project.read("out.txt")).toBe("mine\n");
  await page.getByLabel("Overwrite the 1 file").check();
  await shoot(page, "timeline-restore");
  await accessible(page);
  await press(page, "Start rework");
  await signOff(page);
  expect([project.read("out.txt"), project.read("log.txt")]).toEqual(["second\n", "built\nbuilt\n"]);
  await page.getByTestId("node-build").click();
  await page.getByTestId("tab-inputs").click();
  await shows(page.getByTestId("inputs"), /Use the other word.*log\.txt, line 2.*Log it once/s);

  await page.getByTestId("overview").click();
  await press(page, "Undo restore");
  await shows(page.getByTestId("restored").getByRole("alert"), "out.txt");
  await shoot(page, "timeline-undo");
  await twice(page.getByTestId("overwrite"));
  await shows(page.getByTestId("restored"), "has been undone");
  expect(project.read("out.txt")).toBe("mine\n");

  await page.getByTestId("rework-tree").getByRole("button", { name: "Compare", disabled: false }).click();
  await shows(page.getByTestId("compared").filter({ hasText: "Differs" }), /^Build/);
  await shows(page.getByTestId("comparison"), /first.*second/s);
  await shoot(page, "timeline-compare");
  await accessible(page);
  await press(page, "Choose another");
  await page.getByTestId("comparand").click();
  await page.getByTestId("compared").filter({ hasText: "Lint" }).click();
  await shows(page.getByTestId("comparison"), "Lint gave the same in both.");
});

test("files show as they change, stopped work in a copy can be landed, and an ended page asks nothing", async () => {
  const project = folder("isolated");
  const run = "until test -e seen; do echo draft > notes.txt; sleep 0.2; done";
  const page = await start(single("copy", { type: "check", isolate: true, run }), project.dir);
  await page.getByTestId("tab-files").click();
  await shows(page.getByTestId("attempt-panel"), /so far.*notes\.txt/s);
  await twice(page.getByTestId("stop"));
  await reaches(page, "stopped");
  expect(project.has("notes.txt")).toBe(false);

  await page.getByTestId("overview").click();
  await press(page, "View");
  await shows(page.getByTestId("unmerged"), /notes\.txt.*draft/s);
  await shoot(page, "timeline-unmerged");
  await press(page, "Land");
  await page.getByTestId("unmerged").waitFor({ state: "detached" });
  expect(project.read("notes.txt")).toBe("draft\n");

  await press(page, "Open work");
  await page.getByTestId("transcript").waitFor();
  let last = Date.now();
  page.on("request", () => {
    last = Date.now();
  });
  await expect.poll(() => Date.now() - last).toBeGreaterThan(3500); // longer than a call for more ever waits
});

test("a run on a branch asks about uncommitted edits once, and is merged when a person says so", async () => {
  const project = folder("branched");
  project.write("word", "committed\n");
  project.git("init", "--quiet", "--initial-branch=main");
  project.git("config", "user.name", "Test");
  project.git("config", "user.email", "test@example.com");
  project.git("add", ".");
  project.git("commit", "--quiet", "--message=Start");
  project.write("word", "edited\n");
  const workflow = single("branch", { type: "check", run: "cat word > out.txt" });
  const page = await open(`${baton.url}#/workflows/${encodeURIComponent(workflow)}`);
  await page.getByTestId("request").fill("Copy the word");

  const dataTransfer = await page.evaluateHandle(() => {
    const dragged = new DataTransfer();
    dragged.items.add(new File([""], "brief.md"));
    return dragged;
  });
  await page.getByTestId("request").dispatchEvent("drop", { dataTransfer });
  await shows(page.getByRole("note"), "Type its path");

  await page.getByLabel("Folder", { exact: true }).fill(project.dir);
  await page.getByLabel("Work on a new branch").check();
  await page.getByLabel("Branch name").fill("copy-word");
  await shows(page.getByRole("group", { name: "1 file has uncommitted edits" }), "word");
  await page.getByLabel("Start from my edits").check();
  await shoot(page, "run-branch");
  await accessible(page);
  await page.getByTestId("request").press("Control+Enter");
  await reaches(page, "completed");
  await shows(page.getByTestId("branch"), "copy-word");
  await shoot(page, "timeline-branch");
  expect(project.has("out.txt")).toBe(false);

  await press(page, "Merge");
  await shows(page.getByTestId("branch"), "Merged");
  expect(project.read("out.txt")).toBe("edited\n");
  expect(project.git("status", "--short")).toBe(" M word\n");
});

test("a flood is followed with a few rows on the page, and can be stopped", async () => {
  const run = "i=0; while :; do seq $i $((i + 19999)); i=$((i + 20000)); sleep 0.01; done";
  const page = await start(single("flood", { type: "check", access: "read", run }), baton.project);
  const transcript = page.getByTestId("transcript");
  await shows(transcript, /\d{7}/);
  expect((await transcript.innerText()).length).toBeLessThan(30_000);
  await twice(page.getByTestId("stop"));
  await reaches(page, "stopped");
  await shows(page.getByTestId("result"), "Nothing reached End.");
});
