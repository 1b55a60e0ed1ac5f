import { proportion, total, type Estimate } from "../base/statistics/intervals.js";

/** How many rows of the whole input have a label, or meet a condition. */
export interface Count {
  readonly label: string;
  /** How many of the sampled rows do. */
  readonly found: number;
  /** Null when only a share was asked for. */
  readonly count: Estimate | null;
  /** From 0 to 1. Beside a count, it is of all rows. Null when no sampled row is of the kind that it is a share of. */
  readonly share: Estimate | null;
}

/** What a run on all the rows would give, going by a sample. It has no `value`, so that it cannot pass for that. */
export interface Estimates {
  readonly sample: Sample;
  readonly estimates: readonly Count[];
  /** The most rows that a label or group can have, at 95%, if the sample has none. Null when there are no groups. */
  readonly unseen: number | null;
}

export interface Sample {
  readonly rows: number;
  readonly of: number;
  /** Sampled rows that got no answer. Each interval allows for any answer to them. */
  readonly unanswered: number;
}

export function countFrom(label: string, found: number, { rows, of, unanswered }: Sample): Count {
  const withHits = (hits: number, drawn = rows): Estimate => total([{ size: of, drawn, hits: Math.min(hits, drawn) }]);
  const count = {
    estimate: Math.round(withHits(found, rows - unanswered).estimate),
    low: withHits(found).low,
    high: withHits(found + unanswered).high,
  };
  return { label, found, count, share: shareOf(count, of) };
}

/** A share among some of the rows, whose number in the whole input is not known either. */
export function shareFrom(label: string, found: number, among: number, { rows, of, unanswered }: Sample): Count {
  const estimate = found / among;
  const share =
    rows === of && unanswered === 0
      ? { estimate, low: estimate, high: estimate }
      : {
          estimate,
          low: proportion(found, among + unanswered).low,
          high: proportion(found + unanswered, among + unanswered).high,
        };
  return { label, found, count: null, share: among === 0 ? null : share };
}

export function shareOf({ estimate, low, high }: Estimate, rows: number): Estimate {
  return { estimate: estimate / rows, low: low / rows, high: high / rows };
}

export const mostUnseen = (sample: Sample): number => countFrom("", 0, sample).count?.high ?? sample.of;

/** Most frequent first. */
export function tallied(labels: Iterable<string>): [label: string, times: number][] {
  const counts = new Map<string, number>();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}
