import { expect, test } from "vitest";
import { binomialAtMost, hypergeometricAtMost } from "../../src/base/statistics/distributions.js";
import { proportion } from "../../src/base/statistics/intervals.js";
import { drawn, seededRandom } from "../../src/base/statistics/random.js";
import { corrected } from "../../src/measure/audit/correct.js";
import { drawnFrom } from "../../src/measure/audit/strata.js";
import { countFrom } from "../../src/measure/counts.js";
import { compared } from "../../src/measure/score.js";

// With TRIALS=1000, it prints how often each interval missed.
const TRIALS = Number(process.env.TRIALS ?? 100);

/** An interval that misses in just 5% of all trials misses more often than this in one run of a thousand. */
const MOST_MISSES = [...Array(TRIALS).keys()].find((misses) => binomialAtMost(misses, TRIALS, 0.05) > 0.999);

function missesOf(trial) {
  const misses = {};
  for (let seed = 0; seed < TRIALS; seed++)
    for (const [name, { low, high }, truth] of trial(`trial ${seed}`))
      misses[name] = (misses[name] ?? 0) + Number(truth < low || truth > high);
  if (process.env.TRIALS) console.log(expect.getState().currentTestName, JSON.stringify(misses));
  return Object.values(misses);
}

const sortedRows = (counts) => Object.entries(counts).flatMap(([label, count]) => Array(count).fill(label));
const timesIn = (labels, label) => labels.filter((one) => one === label).length;

const COUNTS = { common: 580, usual: 300, some: 100, rare: 20 };
const TRUTH = sortedRows(COUNTS);

test.for([50, 300])("a sample of %i from sorted rows with a rare class", (rows) => {
  const misses = missesOf((seed) => {
    const sample = drawn(TRUTH, rows, seededRandom(seed));
    return Object.entries(COUNTS).flatMap(([label, count]) => {
      const found = timesIn(sample, label);
      return [
        [label, countFrom(label, found, { rows, of: TRUTH.length, unanswered: 0 }).count, count],
        [`share of ${label}`, proportion(found, rows), count / TRUTH.length],
      ];
    });
  });
  expect(Math.max(...misses)).toBeLessThanOrEqual(MOST_MISSES);
});

test.for([50, 300])("summed over every sample of %i, a count is missed with a chance of at most 0.05", (rows) => {
  const sample = { rows, of: TRUTH.length, unanswered: 0 };
  const intervals = Array.from({ length: rows + 1 }, (_, found) => countFrom("", found, sample).count);
  const chances = Array.from({ length: TRUTH.length + 1 }, (_, count) => {
    const atMost = (found) => hypergeometricAtMost(found, rows, TRUTH.length, count);
    const [least, most] = [
      intervals.findIndex(({ high }) => high >= count),
      intervals.findLastIndex(({ low }) => low <= count),
    ];
    return 1 - (atMost(most) - atMost(least - 1));
  });
  if (process.env.TRIALS)
    console.log(
      rows,
      Math.max(...chances),
      Object.values(COUNTS).map((count) => chances[count]),
    );
  expect(Math.max(...chances)).toBeLessThanOrEqual(0.05);
});

const MANY = sortedRows({ a: 120, b: 80, c: 60, d: 50, e: 40, f: 40, g: 40, h: 30, i: 30, rare: 10 });

test.for([
  ["errs on a tenth", TRUTH, 120, (label, at) => (at % 10 === 0 ? (label === "common" ? "usual" : "common") : label)],
  ["never gives the 2% class", TRUTH, 60, (label) => (label === "rare" ? "common" : label)],
  ["is useless", TRUTH, 80, (_, at) => Object.keys(COUNTS)[at % 4]],
  ["has more labels than strata", MANY, 120, (label, at) => (at % 7 === 0 ? "i" : label)],
])("an audit of a labeller that %s", ([, truth, size, labelOf]) => {
  const labels = truth.map(labelOf);
  const right = labels.filter((label, at) => label === truth[at]).length / truth.length;
  const counts = new Map(Array.from(new Set(truth), (label) => [label, timesIn(truth, label)]));
  const misses = missesOf((seed) => {
    const verdicts = new Map(drawnFrom(labels, size, seed).map((at) => [at, truth[at]]));
    const { estimates, accuracy } = corrected(labels, verdicts);
    return [["accuracy", accuracy, right], ...estimates.map(({ label, count }) => [label, count, counts.get(label)])];
  });
  expect(Math.max(...misses)).toBeLessThanOrEqual(MOST_MISSES);
});

test("of four equally good labellers, one is seldom called better", () => {
  const misses = missesOf((seed) => {
    const random = seededRandom(seed);
    const rows = Array.from({ length: 60 }, () => Math.floor(random() * 4 ** 4));
    const marks = [0, 2, 4, 6].map((shift) => rows.map((row) => ((row >> shift) & 3) > 0));
    return [["better", { low: 0, high: 0 }, compared(marks).filter(({ better }) => better !== null).length]];
  });
  expect(misses[0]).toBeLessThanOrEqual(MOST_MISSES);
});
