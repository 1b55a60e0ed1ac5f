import { present } from "../base/diagnostics/fault.js";
import type { Json } from "../base/model.js";
import { chanceOfSplit, proportion, type Estimate } from "../base/statistics/intervals.js";
import { Labels, labelText } from "./labels.js";

export interface ClassScore {
  readonly label: string;
  /** The rows that have this known answer, those that were given it, and those that are both. */
  readonly known: number;
  readonly given: number;
  readonly right: number;
  /** Null when no row was given the label. */
  readonly precision: Estimate | null;
  /** Null when no row has it as its known answer. */
  readonly recall: Estimate | null;
}

export interface Marking {
  readonly isRight: readonly boolean[];
  /** In the known answers' spelling, or null where there was no answer. */
  readonly given: readonly (string | null)[];
  readonly classes: readonly ClassScore[];
}

export function marked(known: readonly string[], labels: readonly (Json | undefined)[]): Marking {
  const names = new Labels(
    known,
    labels.filter((label) => label !== undefined),
  );
  const spelled = (label: string): string => names.find(label) ?? label;
  const truths = known.map(spelled);
  const given = labels.map((label) => (label === undefined ? null : spelled(labelText(label))));
  const isRight = given.map((label, at) => label === truths[at]);

  const counts = new Map<string, { known: number; given: number; right: number }>();
  const add = (label: string, kind: "known" | "given" | "right"): void => {
    const own = counts.get(label) ?? { known: 0, given: 0, right: 0 };
    own[kind]++;
    counts.set(label, own);
  };
  truths.forEach((truth) => add(truth, "known"));
  given.forEach((label, at) => {
    if (label !== null) add(label, "given");
    if (isRight[at]) add(present(truths[at]), "right");
  });
  const classes = Array.from(counts, ([label, own]): ClassScore => {
    const shareOf = (all: number): Estimate | null => (all === 0 ? null : proportion(own.right, all));
    return { label, ...own, precision: shareOf(own.given), recall: shareOf(own.known) };
  });
  return { isRight, given, classes: classes.sort((a, b) => b.known - a.known || b.given - a.given) };
}

/** Two labellers on the same rows. Each is its position among the scores, from 0. */
export interface Comparison {
  readonly first: number;
  readonly second: number;
  /** The rows on which only that one is right. */
  readonly onlyFirst: number;
  readonly onlySecond: number;
  /** The chance of so uneven a split if they were equally accurate, raised to allow for the number of pairs. */
  readonly p: number;
  /** Null when the difference could be chance, at 5%. */
  readonly better: number | null;
}

const LEVEL = 0.05;

/** McNemar's exact test for each pair, with Holm's correction. */
export function compared(marks: readonly (readonly boolean[])[]): Comparison[] {
  const pairs = marks.flatMap((one, first) =>
    marks.slice(first + 1).map((other, after) => {
      const onlyFirst = one.filter((isRight, at) => isRight && !other[at]).length;
      const onlySecond = other.filter((isRight, at) => isRight && !one[at]).length;
      return { first, second: first + 1 + after, onlyFirst, onlySecond, p: chanceOfSplit(onlyFirst, onlySecond) };
    }),
  );
  let highest = 0;
  for (const [rank, pair] of pairs.toSorted((a, b) => a.p - b.p).entries())
    pair.p = highest = Math.max(highest, Math.min(1, pair.p * (pairs.length - rank)));
  return pairs.map((pair) => ({
    ...pair,
    better: pair.p > LEVEL ? null : pair.onlyFirst > pair.onlySecond ? pair.first : pair.second,
  }));
}
