import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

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

export function lamrun(args: readonly string[], options: Options = {}) {
  return startLamrun(args, { stdin: "", ...options }).finished;
}
