import { total, type Estimate, type Stratum } from "../../base/statistics/intervals.js";
import { shareOf, tallied } from "../counts.js";
import { strataOf } from "./strata.js";

export interface AuditCount {
  readonly label: string;
  /** How many rows the table gives this label. */
  readonly labelled: number;
  /** How many would have it if every row were checked. */
  readonly count: Estimate;
  readonly share: Estimate;
}

export interface Audit {
  readonly rows: number;
  readonly checked: number;
  /** The checked rows whose label the verdict changed. */
  readonly corrected: number;
  /** The share of all rows whose label is right. */
  readonly accuracy: Estimate;
  readonly estimates: readonly AuditCount[];
}

/** `verdicts` has the true label of each row that `drawnFrom` gave, by its position. */
export function corrected(labels: readonly string[], verdicts: ReadonlyMap<number, string>): Audit {
  const rows = labels.length;
  const strata = strataOf(labels, verdicts.size).map((own) => ({
    size: own.length,
    counts: new Map(tallied(own.map((at) => labels[at] as string))),
    checked: own.flatMap((at) => (verdicts.has(at) ? [{ label: labels[at], verdict: verdicts.get(at) }] : [])),
  }));
  const labelled = new Map(tallied(labels));
  const estimates = [...new Set([...labelled.keys(), ...verdicts.values()])].map((name): AuditCount => {
    // In a shared stratum, the checked rows that have this label are a random sample of those that do, and so are the others.
    const parts = strata.flatMap(({ size, counts, checked }) =>
      [true, false].map((hasLabel) => {
        const own = checked.filter(({ label }) => (label === name) === hasLabel);
        const given = counts.get(name) ?? 0;
        const hits = own.filter(({ verdict }) => verdict === name).length;
        return { size: hasLabel ? given : size - given, drawn: own.length, hits, hasLabel };
      }),
    );
    const { estimate, low, high } = total(parts.filter(({ size }) => size > 0));
    // Where none was checked, the labels stand, and the interval allows for all to be wrong.
    const unchecked = parts.reduce((sum, part) => sum + (part.hasLabel && part.drawn === 0 ? part.size : 0), 0);
    const count = { estimate: Math.round(estimate + unchecked), low, high };
    return { label: name, labelled: labelled.get(name) ?? 0, count, share: shareOf(count, rows) };
  });
  const right = strata.map(({ size, checked }): Stratum => {
    return { size, drawn: checked.length, hits: checked.filter(({ label, verdict }) => label === verdict).length };
  });
  return {
    rows,
    checked: verdicts.size,
    corrected: right.reduce((sum, { drawn, hits }) => sum + drawn - hits, 0),
    accuracy: shareOf(total(right), rows),
    estimates: estimates.sort((a, b) => b.count.estimate - a.count.estimate),
  };
}
