import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Page } from "playwright-core";
import { beforeAll, expect, test } from "vitest";
import { accessible } from "./rig/axe";
import { type Baton, startBaton } from "./rig/baton";
import { open, press, review, shoot, shows } from "./rig/browser";
import { root } from "./rig/build";

let baton: Baton;
const git = (...args: string[]) => execFileSync("git", args, { cwd: baton.project, encoding: "utf8" }).trim();

beforeAll(async () => {
  baton = await startBaton(JSON.parse(readFileSync(join(root, "backend/testrig/tracks.json"), "utf8")));
  git("init", "-q");
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.com");
  git("add", ".");
  git("commit", "-qm", "Start");
  await baton.call("OpenProject", baton.project);
  return baton.close;
});

const card = (page: Page, column: string) => page.locator(`[data-column=${column}] [data-task]`);
const over = (page: Page, column: string) => page.locator(`[data-testid=column-${column}][data-over=true]`).waitFor();

async function drag(page: Page, from: string, to: string) {
  await card(page, from).hover();
  await page.mouse.down();
  const box = await page.getByTestId(`column-${to}`).boundingBox();
  await page.mouse.move((box?.x ?? 0) + 15, 300, { steps: 3 });
  await over(page, to);
  await page.mouse.up();
  await page.waitForTimeout(100); // dnd-kit swallows the clicks that follow a drop
}

async function create(page: Page, kind: string, title: string) {
  await press(page, "New task");
  await page.getByLabel("Title").fill(title);
  await page.getByLabel("Kind").selectOption(kind);
  await press(page, "Create");
  await shows(page.getByTestId("drawer"), title);
}

async function closeDrawer(page: Page) {
  await page.getByTestId("drawer").press("Escape");
  await page.getByTestId("drawer").waitFor({ state: "detached" });
}

async function approvePlan(page: Page) {
  await shows(
    review(page, "output").getByTestId("plan"),
    /Write the greeting\s+greeting.txt says hello\s+\$ grep hello/,
  );
  await shoot(page, "board-plan");
  await page.getByTestId("accept").click();
  await page.getByRole("button", { name: "Sign off" }).waitFor();
  await shows(page.getByTestId("evidence"), /grep hello greeting.txt\s+Passed/);
}

async function commit(page: Page) {
  await shows(page.getByTestId("diff"), "greeting.txt");
  await shoot(page, "board-commit");
  await page.getByTestId("commit").click();
  await shows(page.getByTestId("standing"), "Completed");
}

test("a task of each track goes from new to archived, and a forbidden drag names its gate", async () => {
  const page = await open(`${baton.url}#/board`);
  writeFileSync(join(baton.project, "mine.txt"), "No task wrote this.");

  await create(page, "feat", "Greet the user");
  await press(page, "Pin as the current task");
  await closeDrawer(page);
  await drag(page, "backlog", "in_progress");
  await shows(page.locator("[data-gate=plan]"), /No plan has been approved\s+Advance the task and approve its plan/);
  await shoot(page, "board-gate");
  await accessible(page);
  await press(page, "Close");
  await page.getByRole("dialog").waitFor({ state: "detached" }); // until then no card can take the focus
  await card(page, "backlog").press("Space");
  await over(page, "backlog");
  await page.keyboard.press("ArrowRight");
  await over(page, "planning");
  await page.keyboard.press("Space");
  await shows(card(page, "planning"), "Your decision");
  await card(page, "planning").press("Enter");
  await approvePlan(page);
  await page.getByTestId("pinned").click();
  await shows(page.getByRole("region", { name: "Current task" }), /1\/2\s+Write the greeting\s+Agree the wording/);
  await shoot(page, "board-steps");
  await accessible(page);
  await page.keyboard.press("Escape");
  await press(page, "Send back");
  await page.getByLabel("Reason").fill("Make it warmer.");
  await page.keyboard.press("Control+Enter");
  await expect.poll(baton.heard).toContain("Make it warmer.");
  await press(page, "Sign off");
  await page.getByTestId("commit").waitFor();
  await closeDrawer(page);
  await drag(page, "review", "completed");
  await shows(page.locator("[data-gate=git_dirty]"), "greeting.txt");
  await press(page, "See the changes");
  await commit(page);
  await page.getByRole("button", { name: "Record lessons" }).waitFor();
  await page.getByTestId("tab-documents").click();
  await press(page, "prd.md 32 B");
  await shows(page.getByTestId("task-document"), "Greet the user.");
  await page.getByTestId("tab-history").click();
  await shows(page.getByTestId("drawer"), "Agree the wording → Completed");
  await shoot(page, "board-history");
  await closeDrawer(page);
  await drag(page, "completed", "archived");
  await page.getByText("No open tasks").waitFor();

  for (const [kind, title] of Object.entries({ issue: "No greeting shows", refactor: "Move the greeting" })) {
    await create(page, kind, title);
    await press(page, "Advance");
    await approvePlan(page);
    await press(page, "Sign off");
    await commit(page);
    await press(page, "Archive");
    await shows(page.getByTestId("standing"), "Archived");
    await closeDrawer(page);
  }

  await page.getByLabel("Open or archived").selectOption({ index: 2 });
  await shows(page.locator("[data-task]"), /Greet the user.*No greeting shows.*Move the greeting/s);
  await shoot(page, "board-archive");
  await page.getByLabel("Search tasks").fill("shows");
  await shows(page.getByTestId("filter-all"), "All 1");
  expect(git("log", "--format=%s")).toBe("Move the greeting\nNo greeting shows\nGreet the user\nStart");
  expect(git("status", "--porcelain", "mine.txt", "greeting.txt")).toBe("?? mine.txt");
});

test("edits and dependencies hold a task back, and the settings are saved", async () => {
  const { folder } = await baton.call("NewTask", { dir: baton.project, type: "feat", title: "Gift wrap" });
  const file = resolve(baton.project, folder, "task.json");
  writeFileSync(file, readFileSync(file, "utf8").replace('"planning"', '"completed"'));
  const page = await open(baton.url, { locale: "zh-CN", viewport: { width: 1920, height: 1080 } });
  await page.getByTestId("open-palette").click();
  await page.keyboard.type("gift");
  await page.getByRole("option", { name: "Gift wrap" }).click();
  await shows(page.getByTestId("drawer"), /status\s+planning → completed/);
  await shoot(page, "board-edited");
  await press(page, "放弃修改");
  await expect.poll(() => JSON.parse(readFileSync(file, "utf8")).status).toBe("planning");

  await press(page, "新建任务");
  await page.getByLabel("标题").fill("Ship the wrapping");
  await page.getByLabel("类型").selectOption("card");
  await page.getByLabel("工作流").selectOption(join(baton.project, "ship.yaml"));
  await page.getByLabel("依赖").fill("gift");
  await page.getByRole("dialog").getByRole("button", { name: "Gift wrap" }).click();
  await shoot(page, "board-new");
  await press(page, "创建");
  await shows(page.getByTestId("drawer"), /gift-wrap（未完成）/);
  await press(page, "推进");
  await shows(page.locator("[data-gate=dependencies]"), "gift-wrap");
  await page.keyboard.press("Escape");
  await press(page, "编辑任务");
  await press(page, "删除");
  await press(page, "删除任务？文档会保留。");
  await shows(page.getByTestId("filter-card"), "普通卡片 0");

  await press(page, "看板设置");
  await page.getByLabel("在制任务上限").fill("5");
  await page.getByLabel("严格的 git 检查").check();
  await shoot(page, "board-settings");
  await press(page, "保存");
  await expect.poll(() => baton.call("TaskSettings", baton.project)).toMatchObject({ limit: 5, strict: true });
  await press(page, "看板设置");
  await page.getByTestId("track-issue").getByRole("button").click();
  await page.locator(".react-flow__node").first().waitFor();
});

test("a person edits a task, accepts its file, moves its steps, and finds it among all projects", async () => {
  const dir = join(baton.bin, "depot");
  const file = join(dir, ".trellis/tasks/feat-01-01-stock/task.json");
  const stock = (verification: string) =>
    JSON.stringify({ title: "Count stock", status: "in_progress", steps: [{ id: "a", title: "Count", verification }] });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, stock("human"));
  await baton.call("OpenProject", dir);
  await baton.call("OpenProject", baton.project);
  await baton.call("AdaptTrack", baton.project, "refactor");
  const page = await open(`${baton.url}#/board`, { viewport: { width: 1440, height: 900 } });
  const drawer = page.getByTestId("drawer");

  await press(page, "Board settings");
  await page.getByTestId("track-refactor").getByRole("button", { name: "Use the built-in one" }).click();
  await press(page, "Stop using the copy?");
  await expect.poll(() => page.getByTestId("track-refactor").getByRole("button").count()).toBe(1);
  expect((await baton.call("TaskSettings", baton.project)).tracks.refactor).toBe("template:track-refactor");
  await press(page, "Cancel");

  await page.getByLabel("Projects shown").selectOption("all");
  await shows(card(page, "in_progress"), /depot/);
  await card(page, "in_progress").click();
  writeFileSync(file, stock("ai"));
  await shows(drawer, /verification\s+human → ai/);
  await shoot(page, "board-everywhere");
  await press(page, "Accept changes");
  await page.locator(".task-edits").waitFor({ state: "detached" });

  await press(page, "Edit task");
  await page.getByLabel("Title").fill("Count the shelves");
  await press(page, "Save");
  await shows(card(page, "in_progress"), "Count the shelves");

  for (const [verb, status] of [
    ["Block", "blocked"],
    ["Unblock", "in_progress"],
    ["Block", "blocked"],
    ["Waive verification", "completed"],
  ] as const) {
    await press(page, verb);
    await page.getByRole("dialog").getByRole("textbox").fill("The depot is shut.");
    await page.getByRole("dialog").getByRole("button", { name: verb }).click();
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await drawer.locator(`li[data-step=${status}]`).waitFor();
  }
  await shows(drawer, "Verification waived: The depot is shut.");
  await shoot(page, "board-waived");
  expect(JSON.parse(readFileSync(file, "utf8"))).toMatchObject({
    title: "Count the shelves",
    steps: [{ status: "completed", verification: "ai" }],
  });
});

test("a task skips planning, its branch is merged, and it offers its lessons", async () => {
  const settings = await baton.call("TaskSettings", baton.project);
  await baton.call("SaveTaskSettings", baton.project, { ...settings, strict: false, branches: true });
  const { id, slug } = await baton.call("NewTask", { dir: baton.project, type: "refactor", title: "Greet again" });
  const page = await open(`${baton.url}#/board/${id}`);
  await press(page, "Skip planning");
  await press(page, "Change code with no plan?");
  await shows(review(page, "command"), "grep hello greeting.txt");
  await page.getByTestId("accept").click();
  await review(page, "question").getByRole("textbox").fill("test -s greeting.txt");
  await page.getByTestId("accept").click();
  await shows(page.getByTestId("standing"), "Completed");
  await page.getByTestId("tab-changes").click();
  await shows(page.getByTestId("diff"), slug);
  await shoot(page, "board-merge");
  await press(page, "Merge");
  await page.getByTestId("commit").waitFor({ state: "detached" });
  expect(git("show", "HEAD:greeting.txt")).toContain(slug);
  await page.getByTestId("tab-steps").click();
  await press(page, "Record lessons");
  await page.waitForURL(/#\/executions\//);
  await shows(page.locator("main"), "Greet again");
  await shoot(page, "board-lessons");
});
