import { describe, expect, test } from "vitest";
import { binomialAtMost, hypergeometricAtMost } from "../../src/base/statistics/distributions.js";
import { chanceOfSplit, proportion, total } from "../../src/base/statistics/intervals.js";
import { drawn, seededRandom } from "../../src/base/statistics/random.js";

describe("known values", () => {
  test("tails", () => {
    expect(binomialAtMost(2, 10, 0.5)).toBeCloseTo(56 / 1024, 12);
    // No ace, and at most one, in five cards.
    expect(hypergeometricAtMost(0, 5, 52, 4)).toBeCloseTo(1_712_304 / 2_598_960, 12);
    expect(hypergeometricAtMost(1, 5, 52, 4)).toBeCloseTo((1_712_304 + 778_320) / 2_598_960, 12);
  });

  // The first four are the examples of Newcombe (1998), "Two-sided confidence intervals for the single proportion".
  test.for([
    [81, 263, 0.2527, 0.3676],
    [15, 148, 0.0578, 0.1617],
    [0, 20, 0, 0.1684],
    [1, 29, 0.0009, 0.1776],
    [29, 29, 0.025 ** (1 / 29), 1],
  ])("%i of %i", ([hits, trials, low, high]) => {
    expect(proportion(hits, trials).low).toBeCloseTo(low, 4);
    expect(proportion(hits, trials).high).toBeCloseTo(high, 4);
  });

  test("McNemar's test is twice the smaller tail of a fair coin", () => {
    expect(chanceOfSplit(1, 9)).toBeCloseTo(22 / 1024, 12);
    expect(chanceOfSplit(6, 0)).toBeCloseTo(2 / 64, 12);
    expect([chanceOfSplit(0, 0), chanceOfSplit(4, 4)]).toEqual([1, 1]);
  });
});

test("one stratum's interval has exactly the counts that neither tail rules out", () => {
  const [size, count] = [90, 17];
  for (let hits = 0; hits <= count; hits++) {
    const kept = [...Array(size + 1).keys()].filter(
      (marked) =>
        hypergeometricAtMost(hits, count, size, marked) > 0.025 &&
        1 - hypergeometricAtMost(hits - 1, count, size, marked) > 0.025,
    );
    expect(total([{ size, drawn: count, hits }])).toMatchObject({ low: kept[0], high: kept.at(-1) });
  }
});

test("strata that were read whole leave no doubt, and one that was not read leaves all of it", () => {
  const whole = [
    { size: 9_001, drawn: 9_001, hits: 1_234 },
    { size: 77, drawn: 77, hits: 70 },
  ];
  expect(total(whole)).toEqual({ estimate: 1_304, low: 1_304, high: 1_304 });
  expect(total([whole[1], { size: 10, drawn: 0, hits: 0 }])).toMatchObject({ low: 70, high: 80 });
});

test("a draw is even, repeats with its seed, and begins with any smaller one", () => {
  const items = [...Array(10).keys()];
  const [random, times] = [seededRandom("even"), items.map(() => 0)];
  for (let trial = 0; trial < 3_000; trial++) for (const item of drawn(items, 2, random)) times[item]++;
  // Each is expected 600 times, give or take 22.
  expect(times.filter((count) => Math.abs(count - 600) > 80)).toEqual([]);
  expect(drawn(items, 20, seededRandom("a")).slice(0, 4)).toEqual(drawn(items, 4, seededRandom("a")));
  expect(drawn(items, 20, seededRandom("a")).toSorted((a, b) => a - b)).toEqual(items);
});
