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
  jsonDepth: 200,
  htmlDepth: 500,
} as const;

export function tooLarge(subject: string, most: number, unit: string): Fault {
  const limit = unit === "bytes" ? `${grouped(most / MEGABYTE)} MB` : `${grouped(most)} ${unit}`;
  const hint = "run the program on a part of it at a time";
  return new Fault(error("input/too-large", `${subject} is over the limit of ${limit}`, { hint }));
}
