import { counted, grouped } from "../base/diagnostics/wording.js";
import type { Estimate } from "../base/statistics/intervals.js";
import type { Audit } from "./audit/correct.js";
import type { Count, Estimates } from "./counts.js";
import {
  aligned,
  countWithInterval,
  oneLine,
  percent,
  rowsUnder,
  sharesBetween,
  withInterval,
  type Rows,
} from "./show.js";

export function showEstimates(result: Estimates & { readonly understood?: Readonly<Record<string, string>> }): string {
  const { sample, estimates, unseen, understood = {} } = result;
  const isAll = sample.rows === sample.of;
  const facts = Object.entries(understood).map(
    ([name, text]) => name.padEnd(12) + text.replaceAll("\n", `\n${" ".repeat(12)}`),
  );
  return [
    isAll
      ? `The sample has all ${counted(sample.of, "row")}:`
      : `Estimated from a random sample of ${grouped(sample.rows)} of ${counted(sample.of, "row")}:`,
    "",
    ...aligned(estimates.map(lineOf), "ll"),
    ...(unseen ? [`at most ${grouped(unseen)} of any kind that the sample does not have`] : []),
    "",
    ...(facts.length > 0 ? [...facts, ""] : []),
    "The intervals allow for the sampling, and not for wrong labels. `lamrun audit` measures those.",
    "",
  ].join("\n");
}

function lineOf({ label, count, share }: Count): string[] {
  const name = oneLine(label);
  if (share === null) return [`${name}: not known, since no sampled row is of that kind`];
  if (count === null) return [`${name}: about ${percent(share.estimate)}, 95% between ${sharesBetween(share)}`];
  return [`about ${countWithInterval(name, count)}`, withInterval(share)];
}

/** Each row says that it is from a sample, since a table is often read with nothing around it. */
export function estimateRows({ sample, estimates }: Estimates): Rows {
  const ends = (one: Estimate | null): (number | null)[] =>
    one ? [one.estimate, one.low, one.high] : [null, null, null];
  return rowsUnder(
    [
      "label",
      ...["count", "share"].flatMap((kind) => [`estimated_${kind}`, `${kind}_low`, `${kind}_high`]),
      "found_in_sample",
      "rows_sampled",
      "rows_in_all",
    ],
    estimates.map(({ label, count, share, found }) => [
      label,
      ...ends(count),
      ...ends(share),
      found,
      sample.rows,
      sample.of,
    ]),
  );
}

export function showAudit({ rows, checked, corrected, accuracy, estimates }: Audit): string {
  const lines = estimates.map(({ label, labelled, count, share }) => [
    countWithInterval(oneLine(label), count),
    withInterval(share),
    `labelled ${grouped(labelled)}`,
  ]);
  return [
    `You checked ${grouped(checked)} of ${counted(rows, "row")}, and corrected ${grouped(corrected)}. If you checked them all, you would find:`,
    "",
    ...aligned(lines, "lll"),
    "",
    `${percent(accuracy.estimate)} of the labels are right, 95% between ${sharesBetween(accuracy)}.`,
    "",
  ].join("\n");
}
