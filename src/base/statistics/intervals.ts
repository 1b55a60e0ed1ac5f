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

/** The chances of some numbers of steps, from `first` upward. Those of all others are negligible. */
interface Distribution {
  readonly first: number;
  readonly chances: Float64Array;
}

const NEGLIGIBLE = 1e-14;

function upperLimit(strata: readonly Stratum[], size: number): number {
  const unit = strata.length === 1 ? 1 : Math.ceil(size / STEPS);
  const { first, chances } = strata.map((stratum) => upperDistribution(stratum, unit)).reduce(convolved);
  let [steps, above] = [chances.length - 1, 0];
  while (steps > 0 && (above += chances[steps] ?? 0) <= TAIL) steps--;
  const unseen = strata.reduce((sum, { drawn, hits }) => sum + drawn - hits, 0);
  return Math.min((first + steps) * unit, size - unseen);
}

/** Its mass from a count upward is the chance that so many hits would have shown as few as were found. */
function upperDistribution({ size, drawn, hits }: Stratum, unit: number): Distribution {
  if (hits === drawn) return { first: Math.ceil(size / unit), chances: Float64Array.of(1) };
  const chanceOf = (count: number): number =>
    Math.exp(logChoose(count, hits) + logChoose(size - count - 1, drawn - hits - 1) - logChoose(size, drawn));
  // It has one peak, which is near the estimate.
  let least = Math.min(size - (drawn - hits), Math.round((size * hits) / drawn));
  while (chanceOf(least - 1) > NEGLIGIBLE) least--;
  const first = Math.ceil(least / unit);
  const chances: number[] = [];
  for (let count = least, chance = chanceOf(count); chance > NEGLIGIBLE; chance = chanceOf(++count)) {
    const step = Math.ceil(count / unit) - first;
    chances[step] = (chances[step] ?? 0) + chance;
  }
  return { first, chances: Float64Array.from(chances) };
}

function convolved(one: Distribution, other: Distribution): Distribution {
  const [left, right] = [one.chances, other.chances];
  const chances = new Float64Array(left.length + right.length - 1);
  left.forEach((chance, at) => {
    if (chance < NEGLIGIBLE) return;
    for (let step = 0; step < right.length; step++)
      chances[at + step] = (chances[at + step] ?? 0) + chance * (right[step] ?? 0);
  });
  return { first: one.first + other.first, chances };
}

/** McNemar's exact test: the chance of so uneven a split of the rows on which only one of two labellers is right. */
export function chanceOfSplit(onlyFirst: number, onlySecond: number): number {
  return Math.min(1, 2 * binomialAtMost(Math.min(onlyFirst, onlySecond), onlyFirst + onlySecond, 0.5));
}
