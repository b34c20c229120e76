import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { type Baton, startBaton } from "./rig/baton";
import { open, press, reaches, review, shoot, shows } from "./rig/browser";

const use = (tool: string, args: object) => ({ calls: [{ tool, args }] });
const shell = (command: string, more = {}) => use("bash", { command, description: "Run a command", ...more });
const summary =
  "## Empty carts\n\nAn empty cart now totals **zero**.\n\n<img src=x> ![chart](http://127.0.0.1/chart.png)";

const script = [
  { when: "Release writer", replies: [{ text: "Checkout no longer fails on an empty cart." }] },
  { when: "Mention the discount", replies: [{ text: `${summary}\n\nThe discount is kept.` }] },
  {
    when: "Senior Go developer",
    replies: [
      {
        reasoning: "The total divides by the number of items.",
        ...use("write", { file_path: "cart.go", content: "package cart\n" }),
      },
      { text: summary, hold: "coder" },
    ],
  },
  { when: "Use tabs", replies: [{ text: "Tabs it is." }] },
  { when: "Take your time", replies: [{ text: "Thinking it over.", hold: "thinking" }] },
  {
    when: "Count slowly",
    replies: [{ text: Array.from({ length: 60 }, (_, i) => `w${i}`).join(" "), pace_ms: 50, hold: "counted" }],
  },
  {
    when: "Ask first",
    replies: [
      use("ask_user_question", {
        questions: [{ id: "q", question: "Which database?", options: [{ label: "SQLite" }, { label: "Postgres" }] }],
      }),
      shell("echo outside", { sandbox_permissions: "danger-full-access", justification: "The task needs it." }),
      { text: "All set." },
    ],
  },
  { when: "Keep no count", replies: [{ text: "Uncounted.", no_usage: true }] },
  { when: "Break down", replies: [{ status: 401, text: "Invalid API key" }] },
  { when: "Stop circling", replies: [{ text: "Out of the loop." }] },
  { when: "Go in circles", replies: [{ ...shell("true"), usage: { input: 1, cache_read: 60, output: 1 } }] },
  {
    when: "Spend a lot",
    times: 1,
    replies: [{ ...shell("sleep 20"), usage: { input: 9000, cache_read: 60, output: 9 } }],
  },
];

let baton: Baton;
beforeAll(async () => {
  baton = await startBaton(script);
  await baton.call("OpenProject", baton.project);
  return baton.close;
});

const start = async (request: string) => open(baton.url + (await baton.run("solo.yaml", request)));

test("two agents and a review: streamed, sent back, edited after a restart, accounted for and reworked", async () => {
  const page = await open(baton.url);
  await page.getByTestId("workflow-file").filter({ hasText: "fix.yaml" }).click();
  const warmed = page.waitForRequest("**/api/Warm");
  await page.getByTestId("request").fill("Checkout fails on an empty cart");
  await warmed;
  await page.getByTestId("node-coder").click();
  await shoot(page, "workflow");
  await page.getByTestId("tab-run").click();
  await page.getByTestId("run").click();

  await shows(page.getByTestId("transcript"), /divides by the number.*cart\.go.*An empty cart/s);
  await page.getByTestId("tool-call").getByRole("button").click();
  await shoot(page, "streaming");
  await baton.release("coder");
  const output = review(page, "output");
  await output.getByRole("heading", { name: "Empty carts" }).waitFor();
  await shows(output, "<img src=x>");
  expect(await output.locator("img").count()).toBe(0);
  expect(readFileSync(join(baton.project, "cart.go"), "utf8")).toBe("package cart\n");
  await shoot(page, "review");

  await page.getByTestId("reject").click();
  await page.getByTestId("reason").fill("Mention the discount");
  await shoot(page, "reject");
  await page.getByTestId("confirm-reject").click();
  await shows(output, "The discount is kept.");

  await baton.quit();
  await shows(page.getByRole("status"), "Reconnecting");
  await baton.reopen();
  await page.getByRole("status").waitFor({ state: "hidden" });
  await page.getByTestId("edit").click();
  await page.getByTestId("edited").fill("An empty cart totals zero, as edited.");
  await page.getByTestId("overview").click(); // a look elsewhere loses nothing
  await page.getByTestId("waiting").click();
  expect(await page.getByTestId("edited").inputValue()).toContain("as edited");
  await shoot(page, "edit");
  await page.getByTestId("confirm-edit").click();
  await reaches(page, "completed");
  await shows(page.getByTestId("result"), "Checkout no longer fails");
  await shows(page.getByTestId("tokens"), "428 tokens");
  await shoot(page, "completed");

  await page.getByTestId("attempt").first().click();
  await page.getByTestId("tab-prompt").click();
  await shows(page.getByTestId("prompt"), /Senior Go developer.*Checkout fails on an empty cart/s);
  await shoot(page, "prompt");
  await page.getByTestId("tab-files").click();
  await shows(page.getByTestId("attempt-panel"), "cart.go");

  const first = page.url();
  await page.getByTestId("nav-settings").click();
  await page.getByTestId("tab-prices").click();
  await press(page, "Add price");
  const { attempts } = await baton.call("Timeline", first.split("/").at(-1) as string);
  await page.getByLabel("Model").fill(attempts[0]?.model as string);
  await page.getByLabel("Input").fill("10000");
  await press(page, "Save");
  await shows(page.getByRole("status"), "Saved");
  await shoot(page, "prices");
  await page.goBack();
  await page.getByTestId("tab-tokens").click();
  await shows(
    page.getByTestId("usage"),
    /Total\s+160\s+240\s+0\s+28\s+4\s+60%\s+[\dms ]+\s+1\.60 USD.*Senior Go developer/s,
  );
  await shoot(page, "tokens");

  await page.getByTestId("tab-artifacts").click();
  await page
    .getByTestId("artifact")
    .filter({ hasText: /coder \/ output.*v2/ })
    .click();
  await page.getByLabel("View", { exact: true }).selectOption("1");
  await shows(page.locator(".diff .added"), "The discount is kept.");
  await shoot(page, "diff");
  await page.getByTestId("restore").click();
  await page.getByTestId("restore").click();
  await page.waitForURL((url) => url.href !== first);
  await shows(page.getByTestId("rework-tree"), "Rework from coder");
  await reaches(page, "completed");

  await page.getByTestId("node-writer").click();
  await page.getByTestId("rework-here").click();
  await page.getByLabel("What was wrong?").fill("Too terse");
  await shoot(page, "rework");
  await press(page, "Start rework");
  await shows(page.getByTestId("rework-tree"), /Rework from coder.*Rework from writer/s);
  await reaches(page, "completed");
  expect(await baton.heard()).toContain("Too terse");
  await shoot(page, "rework-tree");
  await page.getByLabel("View", { exact: true }).selectOption({ index: 1 });
  await shows(page.getByTestId("result"), "The two versions are the same.");
});

test("a person's message reaches the running agent", async () => {
  const page = await start("Take your time");
  await shows(page.getByTestId("transcript"), "Thinking it over.");
  expect(await page.getByRole("main").innerText()).not.toContain("Tokens unknown"); // its first call has yet to end
  await page.getByTestId("tell").fill("Use tabs");
  await page.getByTestId("tell").press("Enter");
  await shows(page.getByTestId("transcript"), "Use tabs");
  await baton.release("thinking");
  await shows(page.getByTestId("result"), "Tabs it is.");
});

test("what streamed while the page was cut off is shown once, without a reload", async () => {
  const page = await start("Count slowly");
  const transcript = page.getByTestId("transcript");
  await shows(transcript, "w0");
  await page.context().setOffline(true);
  await shows(page.getByRole("alert"), "not answering");
  const execution = page.url().split("/").at(-1) as string;
  await expect
    .poll(async () => JSON.stringify(await baton.call("Transcript", { execution, attempt: 1 })))
    .toContain("w59");
  await page.context().setOffline(false);
  await shows(transcript, "w59");
  expect((await transcript.innerText()).match(/w\d+/g)).toEqual(Array.from({ length: 60 }, (_, i) => `w${i}`));
  await baton.release("counted");
  await reaches(page, "completed");
});

test("a question is answered, and a permission is allowed for the project and taken back", async () => {
  const page = await start("Ask first");
  await review(page, "question").getByLabel("Postgres").check();
  await page.getByTestId("reason").fill("Version 16");
  await shoot(page, "question");
  await press(page, "Answer");
  await shows(review(page, "permission"), "echo outside");
  await shoot(page, "permission");
  await page.getByTestId("always").click();
  await reaches(page, "completed");
  expect(await baton.heard()).toContain("Version 16");

  await page.getByTestId("nav-settings").click();
  await page.getByTestId("tab-project").click();
  await shows(page.getByTestId("permission"), "echo outside");
  await shoot(page, "project");
  await press(page, "Ask again");
  await shows(page.getByRole("main"), "Nothing is allowed in advance");
});

test("usage that nobody reported is unknown, and the project's total says that it is incomplete", async () => {
  const page = await start("Keep no count");
  await reaches(page, "completed");
  await shows(page.getByTestId("tokens"), "unknown");
  await page.getByTestId("nav-costs").click();
  await page.getByTestId("by-execution").waitFor();
  for (const more of await page.getByTestId("by-execution").getByRole("button").all()) await more.click();
  await shows(page.getByTestId("by-execution"), /Keep no count\s+Unknown/);
  await shows(page.getByTestId("by-role"), /Assistant\s+Incomplete/);
  await shows(page.getByTestId("total-tokens"), "≥");
  await shows(page.getByRole("main"), "the true figures are higher");
});

test("in trouble, a person supplies the output", async () => {
  const page = await start("Break down");
  await shows(review(page, "trouble"), /key/i);
  await shoot(page, "trouble");
  await press(page, "Supply the output");
  await page.getByTestId("edited").fill("Done by hand.");
  await page.getByTestId("confirm-edit").click();
  await reaches(page, "completed");
  await shows(page.getByTestId("result"), "Done by hand.");
});

test("after a guard trips, advice goes with the retry", async () => {
  const page = await start("Go in circles");
  await review(page, "guard").getByTestId("reason").fill("Stop circling");
  await shoot(page, "guard");
  await press(page, "Continue");
  await shows(page.getByTestId("result"), "Out of the loop.");
});

test("a budget below what was spent is refused, and terminating takes two clicks", async () => {
  const page = await start("Spend a lot");
  await review(page, "budget").getByLabel("New budget").fill("5");
  await press(page, "Continue");
  await shows(page.getByRole("alert"), "above");
  await shoot(page, "budget");
  await page.getByTestId("terminate").click();
  await page.getByTestId("terminate").click();
  await reaches(page, "stopped");
});

test("settings test an agent in the project, and say when it ran no command", async () => {
  const page = await open(`${baton.url}#/settings`);
  await press(page, "Test");
  await shows(page.getByTestId("agent-dsh"), "The test failed.");
});
