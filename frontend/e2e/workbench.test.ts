import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { accessible } from "./rig/axe";
import { type Baton, startBaton } from "./rig/baton";
import { open, press, reaches, review, shoot, shows } from "./rig/browser";

let baton: Baton;
beforeAll(async () => {
  baton = await startBaton();
  return baton.close;
});

const workflow = (file: string) => `${baton.url}#/workflows/${encodeURIComponent(join(baton.project, file))}`;

test("with no agent, the first screen says how to install one and offers a rehearsal", async () => {
  const page = await open(baton.url);
  await shows(page.getByTestId("no-agent"), "@deepseek-ai/dsh");
  await shoot(page, "first-run");
  await accessible(page);

  await page.getByTestId("rehearse-example").click();
  await shows(page.getByTestId("rehearsal"), "Rehearsal");
  await page.getByTestId("accept").click();
  await reaches(page, "completed");
  await shows(page.getByTestId("result"), "placeholder");
});

test("the token leaves the address bar and survives a reload; without it, the page says what to do", async () => {
  const page = await open(`${baton.url}#/reviews`);
  await shows(page.getByRole("main"), "Nothing needs you");
  expect(page.url()).toBe(`${new URL(baton.url).origin}/#/reviews`);
  await page.reload();
  await shows(page.getByRole("main"), "Nothing needs you");

  await shows((await open(page.url())).locator("body"), "needs its token");
});

test("a typed folder becomes the project; a wrong one is refused, and an input method's Enter does nothing", async () => {
  const page = await open(baton.url);
  await page.getByTestId("choose-folder").click();
  const path = page.getByLabel("Path");
  await path.fill(join(baton.project, "missing"));
  await path.press("Enter");
  await shows(page.getByRole("alert"), "missing");
  await shoot(page, "folder-dialog");

  await path.fill(baton.project);
  const keys = await page.context().newCDPSession(page);
  const opened: string[] = [];
  page.on("request", (request) => request.url().endsWith("/OpenProject") && opened.push(request.url()));
  // WebKit's order: the composition has ended, and only the key code tells.
  await keys.send("Input.dispatchKeyEvent", { type: "keyDown", key: "Enter", text: "\r", windowsVirtualKeyCode: 229 });
  // Chromium's order: the key comes while composing.
  await keys.send("Input.imeSetComposition", { text: "/", selectionStart: 1, selectionEnd: 1 });
  await page.keyboard.press("Enter");
  await keys.send("Input.insertText", { text: "/" });
  await page.evaluate(() => fetch("/")); // any call that a key made has been seen by now
  expect(opened).toEqual([]);

  await page.keyboard.press("Enter");
  await shows(page.getByTestId("workflow-file"), "Fix until green");
  await shows(page.getByTestId("project"), "shop");

  await page.getByTestId("project").click();
  await page.getByRole("dialog").getByRole("button", { name: "Choose folder" }).click();
  await path.fill(baton.bin);
  await press(page, "Open");
  await shows(page.getByRole("main"), "No workflow files");
  await page.getByTestId("project").click();
  await page.getByRole("dialog").getByRole("button", { name: "shop" }).click();
  await shows(page.getByTestId("workflow-file"), "Fix until green");
});

test("a real run without an agent is refused, and never becomes a rehearsal", async () => {
  const before = await baton.call("Executions", {});
  const page = await open(workflow("fix.yaml"));
  await shows(page.locator(".wire-label"), /!passed\s+3/);
  await page.getByLabel("Folder").fill(baton.project);
  await page.getByTestId("request").fill("Fix the cart");
  await page.getByTestId("run").click();
  await shows(page.getByRole("alert"), "dsh");
  expect(await baton.call("Executions", {})).toHaveLength(before.length);
  expect(await page.getByTestId("request").inputValue()).toBe("Fix the cart");
});

test("a broken workflow shows its problems in place of the form", async () => {
  const page = await open(baton.url);
  await page.getByTestId("open-workflow").click();
  await page.getByLabel("Path").fill(join(baton.project, "broken.yaml"));
  await press(page, "Open");
  await shows(page.getByTestId("problems"), /line 5.*retrys/s);
  await page.getByTestId("node-coder").getByLabel("Has a problem").waitFor();
  expect(await page.getByTestId("run").count()).toBe(0);
  await shoot(page, "problems");
});

test("typed inputs reach the execution, and the inbox takes a task, a route, an edge and a dead end", async () => {
  const page = await open(workflow("triage.yaml"));
  await page.getByLabel("Ticket").fill("4711");
  expect(await page.getByLabel("Notify the team").isChecked()).toBe(true);
  await page.getByLabel("Urgency").selectOption("high");
  await page.getByTestId("rehearse").check();
  await shoot(page, "inputs");
  await page.getByTestId("request").press("Control+Enter");
  await shows(review(page, "task"), /4711.*high.*true/s);
  const execution = page.url();

  await page.getByTestId("nav-reviews").click();
  await page.getByTestId("open-execution").waitFor();
  await page.getByTestId("reason").fill("A crash at checkout");
  await shoot(page, "task");
  await press(page, "Mark as done");
  await review(page, "route").getByRole("radio", { name: "bug" }).check();
  await shoot(page, "route");
  await press(page, "Continue");
  await review(page, "edge").getByTestId("accept").dispatchEvent("click", { detail: 2 }); // the rest of a double click
  await review(page, "edge").getByTestId("accept").click();
  await review(page, "dead_end").getByRole("checkbox").first().check();
  await shoot(page, "dead-end");
  await press(page, "Continue");
  await shows(page.getByRole("main"), "Nothing needs you");

  await page.goto(execution);
  await reaches(page, "completed");
  expect(await page.getByTestId("node-docs").getAttribute("data-status")).toBe("skipped");
  await shows(page.getByRole("region", { name: "Decisions" }), "A crash at checkout");
});

test("an execution is stepped, resumed, paused, stopped with two clicks and deleted", async () => {
  const page = await open(workflow("fix.yaml"));
  await page.getByTestId("rehearse").check();
  await page.getByLabel("Start paused").check();
  await page.getByTestId("run").click();
  await reaches(page, "paused");
  await page.getByTestId("step").click();
  await shows(page.getByTestId("attempt"), "coder");
  await page.getByTestId("resume").click();
  await reaches(page, "waiting");
  await page.getByTestId("pause").click();
  await reaches(page, "paused");

  const id = page.url().split("/").at(-1) as string;
  await page.getByTestId("stop").click();
  await shows(page.getByTestId("stop"), "Click again");
  expect((await baton.call("Timeline", id)).status).toBe("paused");
  await page.getByTestId("stop").click();
  await reaches(page, "stopped");

  await page.getByTestId("delete").click();
  await page.getByTestId("delete").click();
  await page.getByTestId("no-agent").waitFor();
  await expect(baton.call("Timeline", id)).rejects.toThrow(id);
});

test("a long transcript opens on its end, and earlier parts load on scrolling up", async () => {
  const page = await open(baton.url + (await baton.run("noisy.yaml", "Count")));
  await reaches(page, "failed");
  await page.getByTestId("attempt").click();
  await page.getByTestId("tab-activity").click();
  const transcript = page.getByTestId("transcript");
  await shows(transcript, "200000");
  await shoot(page, "failed-check");
  const lowest = async () => Number((await transcript.innerText()).split("\n")[1]);
  expect(await lowest()).toBeGreaterThan(150_000);

  await transcript.hover();
  await expect
    .poll(async () => {
      await page.mouse.wheel(0, -200_000);
      return lowest();
    })
    .toBeLessThan(150_000);
  await press(page, "Latest");
  await shows(transcript, "200000");
});

test("a long history is listed a screenful at a time, to its end", async () => {
  for (let i = 0; i < 110; i++) await baton.run("solo.yaml", `Errand ${i}.`, true);
  const page = await open(`${baton.url}#/executions`);
  const rows = page.getByTestId("execution");
  await shows(rows, "Errand 109.");
  await rows.first().hover();
  await expect
    .poll(async () => {
      await page.mouse.wheel(0, 2000);
      return (await rows.allInnerTexts()).join();
    })
    .toContain("Errand 0.");
  expect(await rows.count()).toBeLessThan(45);

  await baton.run("solo.yaml", "A late errand.", true);
  await page.getByLabel("Search executions").fill("errand 10");
  await expect.poll(() => rows.count()).toBe(11);
  await accessible(page);
  await page.getByLabel("Search executions").fill("late");
  await shows(rows, /^A late errand/);
  await baton.run("solo.yaml", "A later errand.", true);
  await shows(rows, /^A later errand.*A late errand/s);
  await page.getByLabel("Status").selectOption("failed");
  await shows(page.getByRole("main"), "No execution matches");
});

test("settings add an agent, save guards, and refuse a bad threshold", async () => {
  const page = await open(`${baton.url}#/settings`);
  await press(page, "Add agent");
  await page.getByLabel("Name").fill("mine");
  await page.getByLabel("Program").fill("/opt/my agent/run");
  await page.getByLabel("Arguments").fill("--acp\n--name=a b\n");
  await shoot(page, "agent-dialog");
  await accessible(page);
  await press(page, "Save");
  await page.getByTestId("agent-mine").getByRole("button", { name: "Make default" }).click();
  await shows(page.getByTestId("agent-mine"), /Unavailable\s+Default/);
  await shoot(page, "agents");

  await page.getByTestId("tab-agents").press("ArrowRight");
  expect(await page.getByLabel("One visit").inputValue()).toBe("");
  await page.getByLabel("One execution").fill("50000");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("status"), "Saved");
  await page.getByTestId("tab-guards").click();
  await page.getByLabel("Repeated tool calls").fill("1");
  await press(page, "Save");
  await shows(page.getByRole("alert"), "repeated_calls");
  await page.getByLabel("Repeated tool calls").fill("25");
  await press(page, "Save");
  await shows(page.getByRole("status"), "Saved");
  await shoot(page, "guards");
  expect(await baton.call("Settings")).toMatchObject({
    default_agent: "mine",
    agents: { mine: { kind: "acp", command: ["/opt/my agent/run", "--acp", "--name=a b"] } },
    guards: { repeated_calls: 25 },
    budgets: { execution: 50000, visit: 0 },
  });

  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    await page.getByRole("tabpanel").getByRole("heading").first().waitFor();
    await accessible(page);
  }
});

test("settings diagnose the machine, and delete what retention no longer keeps and a preset", async () => {
  for (let i = 0; i < 4; i++) await baton.run("solo.yaml", "Dust the shelves", true);
  await baton.call("SavePreset", join(baton.project, "fix.yaml"), "coder", "my-coder");
  const page = await open(`${baton.url}#/settings`);
  await press(page, "Diagnose");
  await shows(page.getByRole("region", { name: "Diagnosis" }), /git\s+In order/);

  await page.getByTestId("tab-storage").click();
  await page.getByLabel("Executions to keep").fill("3");
  await press(page, "Save");
  await page.getByRole("button", { name: /^Delete \d+ now/ }).click();
  await press(page, "Click again to delete");
  await shows(page.getByTestId("stored-executions"), /^3$/);

  await press(page, "Delete");
  await press(page, "Click again to delete");
  await page.getByText("my-coder").first().waitFor({ state: "detached" });
  expect((await baton.call("Presets")).map(({ id }) => id)).not.toContain("my-coder");
});

test("settings offer a known ACP agent that is on the PATH", async () => {
  symlinkSync(process.execPath, join(baton.bin, "qwen")); // it is looked for, and never started
  const page = await open(`${baton.url}#/settings`);
  await press(page, "Add qwen");
  await shows(page.getByTestId("agent-qwen"), "Available");
  await press(page, "Remove qwen");
  await press(page, "Remove qwen");
  await page.getByRole("button", { name: "Add qwen" }).waitFor();
});

test("language and theme follow the system until they are chosen, and are then remembered", async () => {
  const page = await open(`${baton.url}#/settings`, { locale: "zh-CN" });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await page.getByRole("tab", { name: "外观" }).click();
  const light = await background();
  await page.getByLabel("主题").selectOption("dark");
  await page.getByLabel("语言").selectOption("en");
  await page.reload();
  await shows(page.getByRole("heading", { level: 1 }), "Settings");
  expect(await background()).not.toBe(light);
});
