import { createHash } from "node:crypto";
import { BadInput, type Supply, type TaskName } from "./case.js";
import { attempt, type Method, type Subject } from "./methods.js";
import { Random } from "./random.js";
import type { Journal, Result } from "./results.js";
import { score } from "./scoring.js";

export interface Suite {
  readonly task: TaskName;
  readonly source: string;
  readonly supply: Supply;
  /** For each length. */
  readonly cases: number;
}

export interface Schedule {
  readonly suites: readonly Suite[];
  readonly lengths: readonly number[];
  readonly methods: readonly Method[];
  /** Asked before each case is begun. */
  readonly shouldStop: () => boolean;
  readonly onResult: (result: Result) => void;
}

const KEPT_CHARACTERS = 300;

/** Runs what the journal lacks, and says whether that was all. Every task and length advances in step. */
export async function runAll(schedule: Schedule, subject: Subject, journal: Journal): Promise<boolean> {
  const turns = schedule.suites
    .flatMap((suite) => Array.from({ length: suite.cases }, (_, index) => ({ suite, index })))
    .sort((a, b) => a.index / a.suite.cases - b.index / b.suite.cases)
    .flatMap((turn) => schedule.lengths.map((length) => ({ ...turn, length })));

  for (const { suite, index, length } of turns) {
    const { task, source } = suite;
    const example = suite.supply(length, index);
    if (example === undefined) continue;
    const digest = createHash("sha256")
      .update(JSON.stringify([example.input, example.question]))
      .digest("hex")
      .slice(0, 12);
    const held = journal.results.filter((one) => one.task === task && one.length === length && one.index === index);
    if (held.some((one) => one.digest !== digest))
      throw new BadInput(`the results so far for ${task} come from other data: give another --out`);
    const methods = schedule.methods.filter((method) => !held.some((one) => one.method === method));
    if (methods.length > 0 && schedule.shouldStop()) return false;

    for (const method of methods) {
      const began = performance.now();
      const random = new Random(journal.settings.seed, method, task, length, index);
      const { reply, usage, ...outcome } = await attempt(method, example, subject, random);
      const result: Result = {
        task,
        source,
        length,
        index,
        method,
        digest,
        kind: example.kind,
        ...(outcome.error === undefined ? score(example.gold, reply) : { strict: 0, lenient: 0 }),
        guess: example.guess,
        calls: usage.calls - usage.cached + usage.retries,
        inputTokens: usage.inputTokens,
        outputTokens: usage.outputTokens,
        cost: usage.cost,
        seconds: Math.round(performance.now() - began) / 1000,
        ...outcome,
        gold: JSON.stringify(example.gold.value).slice(0, KEPT_CHARACTERS),
        reply: reply.slice(0, KEPT_CHARACTERS),
      };
      journal.add(result);
      schedule.onResult(result);
    }
  }
  return true;
}
