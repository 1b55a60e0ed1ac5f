import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { grouped } from "../../base/diagnostics/wording.js";

const MEGABYTE = 1_000_000;

/** Each keeps a run inside Node's default heap. docs/inputs.md states them. */
export const LIMITS = {
  bytes: 400 * MEGABYTE,
  tableBytes: 100 * MEGABYTE,
  /** One HTML file, or the XML inside one Word file. */
  markupBytes: 50 * MEGABYTE,
  files: 100_000,
  rows: 1_000_000,
  cells: 10_000_000,
  pages: 20_000,
  /** What reading one PDF may take, beyond twice its size. */
  pdfMemory: 300 * MEGABYTE,
  pixels: 60_000_000,
  /** What merged and missing cells add to the tables of one document. */
  spannedText: 20_000_000,
  /** How often a selector is tried on an element, in one page. */
  styleTests: 50_000_000,
  mailBytes: 100 * MEGABYTE,
  mailDepth: 20,
  jsonDepth: 200,
  htmlDepth: 500,
} as const;

export function tooLarge(subject: string, most: number, unit: string): Fault {
  const limit = unit === "bytes" ? `${grouped(most / MEGABYTE)} MB` : `${grouped(most)} ${unit}`;
  const hint = "run the program on a part of it at a time";
  return new Fault(error("input/too-large", `${subject} is over the limit of ${limit}`, { hint }));
}
