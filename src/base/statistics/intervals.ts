import { binomialAtMost, logChoose } from "./distributions.js";

// No interval here rests on a normal approximation: for a class of 2% and 50 labels, that "95%" covers half of the time.

/** An estimate with its 95% interval. */
export interface Estimate {
  readonly estimate: number;
  readonly low: number;
  readonly high: number;
}

/** The chance that is left outside an interval, on each side. */
const TAIL = 0.025;

/** Clopper and Pearson's exact interval for a proportion. */
export function proportion(hits: number, trials: number): Estimate {
  const highest = (seen: number): number => {
    let [low, high] = [0, 1];
    for (let step = 0; step < 40 && seen < trials; step++) {
      const middle = (low + high) / 2;
      [low, high] = binomialAtMost(seen, trials, middle) > TAIL ? [middle, high] : [low, middle];
    }
    return high;
  };
  return { estimate: hits / trials, low: 1 - highest(trials - hits), high: highest(hits) };
}

/** `drawn` random items of `size`, among which `hits` were found. */
export interface Stratum {
  readonly size: number;
  readonly drawn: number;
  readonly hits: number;
}

/**
 * How many hits all the strata hold together. For one stratum this is the exact hypergeometric interval. Several are
 * melded (Fay, Proschan and Brittain, 2015): each one's confidence distribution is added to the others'.
 */
export function total(strata: readonly Stratum[]): Estimate {
  const size = strata.reduce((sum, stratum) => sum + stratum.size, 0);
  return {
    estimate: strata.reduce((sum, { size, drawn, hits }) => sum + (drawn === 0 ? 0 : (size * hits) / drawn), 0),
    low:
      size -
      upperLimit(
        strata.map((stratum) => ({ ...stratum, hits: stratum.drawn - stratum.hits })),
        size,
      ),
    high: upperLimit(strata, size),
  };
}

/** Counts are added in at most so many steps, rounded up, so that a million rows take no longer than a few thousand. */
const STEPS = 4_000;

function upperLimit(strata: readonly Stratum[], size: number): number {
  const unit = strata.length === 1 ? 1 : Math.ceil(size / STEPS);
  const chances = strata.map((stratum) => upperDistribution(stratum, unit)).reduce(convolved);
  let [steps, above] = [chances.length - 1, 0];
  while (steps > 0 && (above += chances[steps] ?? 0) <= TAIL) steps--;
  const unseen = strata.reduce((sum, { drawn, hits }) => sum + drawn - hits, 0);
  return Math.min(steps * unit, size - unseen);
}

/** Its mass from a count upward is the chance that so many hits would have shown as few as were found. */
function upperDistribution({ size, drawn, hits }: Stratum, unit: number): Float64Array {
  const chances = new Float64Array(Math.ceil(size / unit) + 1);
  if (hits === drawn) return chances.fill(1, -1);
  for (let count = hits; count <= size - (drawn - hits); count++) {
    const step = Math.ceil(count / unit);
    const log = logChoose(count, hits) + logChoose(size - count - 1, drawn - hits - 1) - logChoose(size, drawn);
    chances[step] = (chances[step] ?? 0) + Math.exp(log);
  }
  return chances;
}

const NEGLIGIBLE = 1e-12;

function convolved(first: Float64Array, second: Float64Array): Float64Array {
  const sum = new Float64Array(first.length + second.length - 1);
  first.forEach((chance, at) => {
    if (chance < NEGLIGIBLE) return;
    for (let other = 0; other < second.length; other++)
      sum[at + other] = (sum[at + other] ?? 0) + chance * (second[other] ?? 0);
  });
  return sum;
}

/** McNemar's exact test: the chance of so uneven a split of the rows on which only one of two labellers is right. */
export function chanceOfSplit(onlyFirst: number, onlySecond: number): number {
  return Math.min(1, 2 * binomialAtMost(Math.min(onlyFirst, onlySecond), onlyFirst + onlySecond, 0.5));
}
