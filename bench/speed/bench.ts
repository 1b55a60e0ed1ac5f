import { mkdtempSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Figure } from "./figure.js";
import type { LongTexts } from "./long-text.js";
import { timedNode } from "./measure.js";

/** What every benchmark is given. */
export interface Bench {
  /** The folder of a new build of lamrun. */
  readonly built: string;
  readonly scratch: string;
  readonly texts: LongTexts;
}

export type Benchmark = (bench: Bench) => Promise<Figure[]>;

export const ROOT = resolve(import.meta.dirname, "../..");

export const clientPath = (name: string): string => join(import.meta.dirname, "clients", name);

export const newFolder = ({ scratch }: Bench): string => mkdtempSync(join(scratch, "run-"));

export function programWith(bench: Bench, source: string): string {
  const path = join(newFolder(bench), "main.lam");
  writeFileSync(path, source);
  return path;
}

/** Node's arguments for `lamrun run` against a server, with the cache on and empty. */
export function runArguments(bench: Bench, url: string, concurrency: number): string[] {
  const model = ["--base-url", url, "--window", "8192", "--concurrency", String(concurrency)];
  return [join(bench.built, "lamrun.js"), "run", ...model, "--cache-dir", newFolder(bench), "--json", "--quiet"];
}

/** Times a process that prints a JSON object with a `value`. One that times its own work adds `seconds`. */
export async function timedClient(args: readonly (string | number)[], env?: Record<string, string>) {
  const { seconds, stdout } = await timedNode(args.map(String), env);
  return { seconds, ...(JSON.parse(stdout) as { value: unknown }) };
}
