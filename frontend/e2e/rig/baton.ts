import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import type { Methods } from "../../src/api/generated";
import { headless, scriptedModel } from "./build";

/** Starts a program that prints one line of JSON once it is ready. */
async function launch<Ready>(program: string, args: string[], env: NodeJS.ProcessEnv) {
  const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  for await (const line of createInterface(child.stdout)) return { child, ...(JSON.parse(line) as Ready) };
  throw new Error(`${program} ended before it was ready`);
}

async function end(child: ChildProcess, signal?: NodeJS.Signals) {
  if (child.kill(signal)) await once(child, "exit");
}

export type Baton = Awaited<ReturnType<typeof startBaton>>;

/**
 * Starts `baton serve` in a scratch home, with a project that holds the files of e2e/workflows.
 * With a script, the pinned DSH is installed and talks to a model that follows it; without, there is no agent.
 */
export async function startBaton(script?: object[]) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "baton-e2e-")));
  const project = join(scratch, "shop");
  cpSync(join(import.meta.dirname, "../workflows"), project, { recursive: true });
  writeFileSync(join(scratch, "script.json"), JSON.stringify(script ?? []));

  const model = await launch<{ url: string; env: Record<string, string> }>(
    scriptedModel,
    [join(scratch, "script.json")],
    process.env,
  );
  const env: NodeJS.ProcessEnv = { ...model.env, BATON_TOKEN: "e2e" };
  if (!script) env.PATH = env.PATH?.split(delimiter).slice(1).join(delimiter); // the pinned DSH comes first
  env.PATH = [scratch, env.PATH].join(delimiter);
  const serve = (port: number) =>
    launch<{ url: string; port: number }>(headless, ["serve", "--json", `--port=${port}`], env);
  let server = await serve(0);

  async function call<M extends keyof Methods>(method: M, ...args: Parameters<Methods[M]>) {
    const response = await fetch(new URL(`/api/${method}`, server.url), {
      method: "POST",
      headers: { Authorization: "Bearer e2e" },
      body: JSON.stringify(args),
    });
    if (!response.ok) throw new Error(await response.text());
    return (await response.json()) as Awaited<ReturnType<Methods[M]>>;
  }

  return {
    url: server.url,
    project,
    env,
    dshHome: env.DSH_HOME as string,
    /** A folder on its PATH. */
    bin: scratch,
    call,
    /** Starts one of the project's workflows, and returns the link to its execution. */
    run: async (file: string, request: string, rehearse = false) =>
      `#/executions/${await call("Run", { workflow: join(project, file), dir: project, request, rehearse })}`,
    release: (hold: string) => fetch(`${model.url}/release/${hold}`, { method: "POST" }),
    /** All that the model has been told. */
    heard: async () => (await fetch(`${model.url}/requests`)).text(),
    quit: () => end(server.child),
    crash: () => end(server.child, "SIGKILL"),
    async reopen() {
      server = await serve(server.port);
    },
    async close() {
      await end(server.child);
      await end(model.child);
      rmSync(scratch, { recursive: true });
    },
  };
}
