import { grouped } from "../../base/diagnostics/wording.js";
import type { Certificate } from "../../machine/values/certificate.js";

const MOST_CLASSES = 20;

/** Rounded down, since it is a bound. */
const percent = (share: number): string => `${Math.floor(share * 1000 + 1e-9) / 10}%`;

export function showCertificate({ rows, labelled, checked, agreement, confidence, classes }: Certificate): string {
  if (labelled === rows)
    return `distil: no classifier passed the test, so the model labelled all ${grouped(rows)} rows`;
  const table = [
    ["label", "rows", "by the model", "checks agreed", "agreement", "the model's count (95%)"],
    ...classes
      .slice(0, MOST_CLASSES)
      .map((one) => [
        JSON.stringify(one.label).slice(0, 40),
        grouped(one.rows),
        grouped(one.labelled),
        `${one.agreed} of ${one.checked}`,
        `≥ ${percent(one.agreement)}`,
        `${grouped(one.count.low)} to ${grouped(one.count.high)}`,
      ]),
  ];
  const widthOf = (column: number): number => Math.max(...table.map((cells) => cells[column]?.length ?? 0));
  const lineOf = (cells: readonly string[]): string =>
    cells.map((cell, at) => (at === 0 ? cell.padEnd(widthOf(at)) : cell.padStart(widthOf(at)))).join("  ");
  const more = classes.length - MOST_CLASSES;
  return [
    `distil: the model labelled ${grouped(labelled)} of ${grouped(rows)} rows, ${grouped(checked)} of them as a random check`,
    `  with ${percent(confidence)} confidence, at least ${percent(agreement)} of all the labels are what it would have given`,
    ...table.map((cells) => `  ${lineOf(cells)}`),
    ...(more > 0 ? [`  and ${grouped(more)} more, which --json lists`] : []),
  ].join("\n");
}
