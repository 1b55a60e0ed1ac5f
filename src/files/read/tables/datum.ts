import { quoted } from "../../../base/diagnostics/wording.js";
import type { Origin } from "../../../base/text/text.js";
import type { Datum } from "../../../machine/values/datum.js";

/** The rows of one file, before they are given types. */
export interface Sheet {
  readonly path: string;
  /** Its name in a workbook. */
  readonly name?: string | undefined;
  /** Absent when the rows are not records, and then each has one cell. */
  readonly columns: readonly string[] | undefined;
  readonly rows: readonly Row[];
  /** Where semicolons separate the cells, 1.234 is likely to be over a thousand. */
  readonly mayGroupWithPoints: boolean;
  /** Its rows are objects, as in JSON and Parquet, and not the lines of a grid. */
  readonly isJson: boolean;
  /** For CSV and TSV: a cell with any spaces around it. */
  readonly verbatim?: (row: Row, column: number) => string;
}

export interface Row {
  /** As a spreadsheet numbers it, or its position in a JSON list. */
  readonly row: number;
  readonly line: number;
  /** A cell is `undefined` where a JSON object lacks the key. */
  readonly cells: readonly (Datum | undefined)[];
}

export function titleOf({ path, name }: Pick<Sheet, "path" | "name">): string {
  return name === undefined ? path : `${path}, sheet ${quoted(name)}`;
}

export function originOf({ path, isJson }: Sheet, { row, line }: Row): Origin {
  // A line break inside a JSON string is none in the file.
  return isJson ? { path, row, line, isOneLine: true } : { path, row, line };
}

/** What `createdAt`, `Created At` and `created_at` have in common. */
export function nameKey(name: string): string {
  return name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** The positions of the headers that a field could mean. One that is spelled exactly as the field wins. */
export function matching(field: string, headers: readonly string[]): number[] {
  const where = (isMatch: (header: string) => boolean): number[] =>
    headers.flatMap((header, at) => (isMatch(header) ? [at] : []));
  const [exact, key] = [where((header) => header === field), nameKey(field)];
  return exact.length > 0 ? exact : where((header) => nameKey(header) === key);
}
