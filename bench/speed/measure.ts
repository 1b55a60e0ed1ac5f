import { execFile } from "node:child_process";
import { promisify } from "node:util";

export interface Timing {
  readonly seconds: number;
}

/** Times a whole process. Its environment is empty, so that no key, proxy or option of Node's bears on it. */
export async function timedNode(args: readonly string[], env: Record<string, string> = {}) {
  const start = performance.now();
  const { stdout } = await promisify(execFile)(process.execPath, args, { env, maxBuffer: Infinity });
  return { seconds: (performance.now() - start) / 1000, stdout };
}

/** Runs the sides in turn, so that a busy moment falls on them alike, and gives the median run of each. */
export async function medians<const Sides extends readonly (() => Promise<Timing>)[]>(rounds: number, ...sides: Sides) {
  const runs = sides.map((): Timing[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, side] of sides.entries()) runs[at]!.push(await side());
  }
  const middles = runs.map((all) => all.sort((a, b) => a.seconds - b.seconds)[Math.floor(rounds / 2)]);
  return middles as { [At in keyof Sides]: Awaited<ReturnType<Sides[At]>> };
}
