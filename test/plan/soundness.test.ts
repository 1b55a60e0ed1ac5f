import { expect, test } from "vitest";
import { faultOfRule, RULES } from "./primitive-rules.js";
import { trial } from "./trial.js";

/** A case is one run of one program on one input. For a long check: `PLAN_CASES=100000 PLAN_SEED=0`. */
const CASES = Number(process.env.PLAN_CASES ?? 2100);
const FIRST_SEED = Number(process.env.PLAN_SEED ?? 0);

test(
  "every accepted program ends, and every run stays inside its plan",
  { timeout: 120_000 + 100 * CASES },
  async () => {
    const fates = {};
    let [seed, runs] = [FIRST_SEED, 0];
    while (runs < CASES) {
      const outcome = await trial(seed++);
      expect(outcome.faults).toEqual([]);
      fates[outcome.fate] = (fates[outcome.fate] ?? 0) + 1;
      runs += outcome.runs;
    }
    if (process.env.PLAN_CASES) console.log({ nextSeed: seed, runs, ...fates });
    // A plan with no maximum, or a refusal, would pass for nothing.
    expect(fates.exact + fates.range).toBeGreaterThan(0.7 * (seed - FIRST_SEED));
    expect(fates.range).toBeGreaterThan(0.15 * (seed - FIRST_SEED));
  },
);

test.each(RULES)("what `$name` does to an unknown covers what it does to a value", (rule) => {
  const seeds = Array.from({ length: Math.ceil(CASES / 10) }, (_, at) => FIRST_SEED + at);
  expect(seeds.flatMap((seed) => faultOfRule(rule, seed) ?? [])).toEqual([]);
});
