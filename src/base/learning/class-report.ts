import { total, type Stratum } from "../statistics/intervals.js";
import type { Distiller } from "./distiller.js";

/** What is known of one label. Agreement over all rows can hide a rare class that is missed altogether. */
export interface ClassReport {
  /** The rows that have it in the result, and those of them that the model labelled. */
  readonly rows: number;
  readonly labelled: number;
  /** The test's random rows for which the classifier guessed it, and those on which the model agreed. */
  readonly checked: number;
  readonly agreed: number;
  /** The share of its `rows` on which the model would agree: the low end of a 95% interval. */
  readonly agreement: number;
  /** The rows that the model would have given it, had it labelled all: a 95% interval. */
  readonly count: { readonly low: number; readonly high: number };
}

/** For each class, by its number. The rows that were checked are a random sample of those that were guessed. */
export function classReports({ labels, guesses, checked }: Distiller, classes: number): ClassReport[] {
  const tally = (rows: Iterable<number>, of: Int32Array): Uint32Array => {
    const counts = new Uint32Array(classes);
    for (const row of rows) counts[of[row] as number] = (counts[of[row] as number] ?? 0) + 1;
    return counts;
  };
  const rest = [...labels.keys()].filter((row) => labels[row] === -1);
  const right = checked.filter((row) => labels[row] === guesses[row]);
  const tallies = [
    tally(labels.keys(), labels),
    tally(rest, guesses),
    tally(checked, guesses),
    tally(checked, labels),
    tally(right, labels),
  ];
  return Array.from({ length: classes }, (_, label) => {
    const [labelled = 0, guessed = 0, drawn = 0, found = 0, agreed = 0] = tallies.map((counts) => counts[label]);
    const rows = labelled + guessed;
    const seen = { rows, labelled, checked: drawn, agreed };
    if (rest.length === 0) return { ...seen, agreement: 1, count: { low: rows, high: rows } };
    const own: Stratum = { size: guessed + drawn, drawn, hits: agreed };
    const size = rest.length + checked.length - own.size;
    const others: Stratum = { size, drawn: checked.length - drawn, hits: found - agreed };
    const { low, high } = total([own, others].filter((stratum) => stratum.size > 0));
    const rightGuesses = guessed === 0 ? 0 : total([own]).low - agreed;
    return {
      ...seen,
      agreement: (labelled + rightGuesses) / rows,
      count: { low: labelled - found + low, high: labelled - found + high },
    };
  });
}
