import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { main } from "../../src/tools/cli/main.js";

/** The built command, for plain Node. */
export const COMMAND = join(process.env.LAMRUN_BUILT!, "lamrun.js");

/** A folder with these files, removed after the test. */
export function folderWith(files: Record<string, string | Uint8Array> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "lamrun-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** None of the user's keys, servers or caches. */
export function cleanEnvironment(home: string, more: Record<string, string> = {}) {
  return { PATH: process.env.PATH ?? "", HOME: home, XDG_CACHE_HOME: join(home, ".cache"), ...more };
}

interface Options {
  readonly cwd?: string;
  readonly env?: Record<string, string>;
  /** Without it, standard input stays open. */
  readonly stdin?: string | Uint8Array;
}

/** Starts the built command. Its cache is in `cwd`, so two commands in one folder share it. */
export function startLamrun(args: readonly string[], { cwd = folderWith(), env, stdin }: Options = {}) {
  const child = spawn(process.execPath, [COMMAND, ...args], { cwd, env: cleanEnvironment(cwd, env) });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  child.stdin.on("error", () => undefined);
  if (stdin !== undefined) child.stdin.end(stdin);
  const finished = once(child, "close").then(([code]) => ({
    code: code as number | null,
    ...output,
    json: () => JSON.parse(output.stdout),
  }));
  return { child, output, finished };
}

/** These read standard input, or the files that the build puts beside the command. */
const NEEDS_PROCESS = ["-", "repl", "lsp", "mcp", "worker", "--report"];

/** Runs a command to its end. Starting a process costs a second, so it runs in this one where it can. */
export function lamrun(args: readonly string[], options: Options = {}) {
  if (options.stdin !== undefined || options.env?.NODE_OPTIONS || args.some((word) => NEEDS_PROCESS.includes(word)))
    return startLamrun(args, { stdin: "", ...options }).finished;
  const { cwd = folderWith(), env } = options;
  const finished = turn.then(() => inThisProcess(args, cwd, cleanEnvironment(cwd, env)));
  turn = finished.catch(() => undefined);
  return finished;
}

/** A command takes over the folder, the environment and the outputs, so commands take turns. */
let turn: Promise<unknown> = Promise.resolve();

async function inThisProcess(args: readonly string[], cwd: string, env: Record<string, string>) {
  const output = { stdout: "", stderr: "" };
  const before = { cwd: process.cwd(), env: { ...process.env } };
  const spies = (["stdout", "stderr"] as const).map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text, ...rest) => {
      output[name] += typeof text === "string" ? text : Buffer.from(text).toString();
      rest.find((one) => typeof one === "function")?.();
      return true;
    }),
  );
  process.chdir(cwd);
  setEnvironment(env);
  try {
    const code: number | null = await main(args);
    return { code, ...output, json: () => JSON.parse(output.stdout) };
  } finally {
    setEnvironment(before.env);
    process.chdir(before.cwd);
    for (const spy of spies) spy.mockRestore();
  }
}

function setEnvironment(variables: Record<string, string | undefined>) {
  for (const name of Object.keys(process.env)) if (!(name in variables)) delete process.env[name];
  Object.assign(process.env, variables);
}
