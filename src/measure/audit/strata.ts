import { present } from "../../base/diagnostics/fault.js";
import { drawn, seededRandom } from "../../base/statistics/random.js";
import { tallied } from "../counts.js";

/** Each stratum in which no error is seen still widens every interval, so there are few. */
const MOST_STRATA = 6;
const ROWS_FOR_A_STRATUM = 20;

/** So that a rare label is looked at, though its share of the sample would be a row or two. */
const LEAST_DRAWN = 10;

/** The positions of each stratum's rows. The commonest labels have one each, and the others share the last. */
export function strataOf(labels: readonly string[], size: number): number[][] {
  const names = tallied(labels).map(([label]) => label);
  const count = Math.max(1, Math.min(MOST_STRATA, names.length, Math.floor(size / ROWS_FOR_A_STRATUM)));
  const places = new Map(names.map((name, at) => [name, Math.min(at, count - 1)]));
  const strata = Array.from({ length: count }, (): number[] => []);
  labels.forEach((label, at) => present(strata[present(places.get(label))]).push(at));
  return strata;
}

/** Random rows of each stratum, mixed, so that whoever checks them does not meet one label after another. */
export function drawnFrom(labels: readonly string[], size: number, seed: string): number[] {
  const random = seededRandom(seed);
  const shares = strataOf(labels, size).map((rows) => ({ rows, count: Math.min(rows.length, LEAST_DRAWN, size) }));
  const given = shares.reduce((sum, { count }) => sum + count, 0);
  for (let left = Math.min(size, labels.length) - given; left > 0; left--)
    shares.reduce((a, b) => (b.rows.length / b.count > a.rows.length / a.count ? b : a)).count++;
  const chosen = shares.flatMap(({ rows, count }) => drawn(rows, count, random));
  return drawn(chosen, chosen.length, random);
}
