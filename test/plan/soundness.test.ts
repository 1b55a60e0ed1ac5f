import { expect, test } from "vitest";
import { faultOfRule, RULES } from "./primitive-rules.js";
import { trial } from "./trial.js";

/** For a long check there is bench/plans/soundness.ts. */
const PROGRAMS = 80;
const ARGUMENTS = Number(process.env.PLAN_ARGUMENTS ?? 100);

test("every accepted program ends, and every run stays inside its plan", async () => {
  const fates = {};
  for (let seed = 0; seed < PROGRAMS; seed++) {
    const outcome = await trial(seed);
    expect(outcome.faults).toEqual([]);
    fates[outcome.fate] = (fates[outcome.fate] ?? 0) + 1;
  }
  // A plan with no maximum, or a refusal, would pass for nothing.
  expect(fates.exact + fates.range).toBeGreaterThan(0.7 * PROGRAMS);
  expect(fates.range).toBeGreaterThan(0.15 * PROGRAMS);
});

test.each(RULES)("what `$name` does to an unknown covers what it does to a value", (rule) => {
  const seeds = Array.from({ length: ARGUMENTS }, (_, seed) => seed);
  expect(seeds.flatMap((seed) => faultOfRule(rule, seed) ?? [])).toEqual([]);
});

test.each([
  ["a recursion that is unbounded with and without its list", 12_544],
  ["a merge of a list that is known to be empty", 13_548],
])("%s is planned soundly", async (_, seed) => {
  expect((await trial(seed)).faults).toEqual([]);
});
