import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, test } from "vitest";
import { startBaton } from "./rig/baton";
import { open, shoot } from "./rig/browser";
import { report } from "./rig/report";

const tasks = 5000;
const subjects = ["checkout", "invoice", "search", "shipping", "coupon", "refund", "basket"];

function seed(project: string) {
  for (let n = 0; n < tasks; n++) {
    const type = ["feat", "issue", "refactor"][n % 3];
    const status = ["planning", "in_progress", "completed", "planning"][n % 4];
    const steps = [0, 1, 2, 3].map((i) => ({
      id: `${i}`,
      title: `Step ${i}`,
      status: status === "completed" || i < n % 5 ? "completed" : "pending",
    }));
    const folder = join(project, ".trellis/tasks", `${type}-01-15-task-${n}`);
    const title = `Rework the ${subjects[n % subjects.length]} page, part ${n}`;
    mkdirSync(folder, { recursive: true });
    const task = { title, status, work: { type }, steps: status === "planning" ? [] : steps };
    writeFileSync(join(folder, "task.json"), JSON.stringify(task));
  }
}

/** Runs in the page: the time from going to the board, or from typing `text`, until its cards are painted. */
async function timed(text: string) {
  const started = performance.now();
  const field = document.querySelector("[type=search]");
  if (text) {
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value")?.set?.call(field, text);
    field?.dispatchEvent(new Event("input", { bubbles: true }));
  } else {
    location.hash = "#/board";
  }
  const shown = () => {
    const cards = [...document.querySelectorAll("[data-task]")];
    return cards.length > 0 && cards.every((card) => card.textContent?.includes(text));
  };
  while (!shown()) await new Promise(requestAnimationFrame);
  await new Promise((painted) => setTimeout(painted));
  return performance.now() - started;
}

// A benchmark, which build/bench.sh runs.
test.runIf(process.env.BATON_BENCH)("the board's speed with many tasks", async () => {
  const baton = await startBaton();
  onTestFinished(baton.close);
  seed(baton.project);
  await baton.call("OpenProject", baton.project);
  const page = await open(baton.url, { viewport: { width: 1920, height: 1080 } });

  const [opens, searches]: [number[], number[]] = [[], []];
  for (const _ of subjects) {
    await page.getByTestId("nav-reviews").click();
    await page.waitForTimeout(300); // for the other page to settle
    opens.push(await page.evaluate(timed, ""));
  }
  await shoot(page, "board-large");
  for (const subject of subjects) {
    await page.waitForTimeout(300);
    searches.push(await page.evaluate(timed, subject));
  }
  report(`BoardPage: open, ${tasks} tasks`, opens);
  report(`BoardPage: search, ${tasks} tasks`, searches);
});
