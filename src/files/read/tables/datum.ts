import type { Datum } from "../../../machine/values/datum.js";

/** The rows of one file, before they are given types. */
export interface Sheet {
  readonly path: string;
  /** Absent when the rows are not records, and then each has one cell. */
  readonly columns: readonly string[] | undefined;
  readonly rows: readonly Row[];
  /** Where semicolons separate the cells, 1.234 is likely to be over a thousand. */
  readonly mayGroupWithPoints: boolean;
  readonly isJson: boolean;
}

export interface Row {
  /** As a spreadsheet numbers it, or its position in a JSON list. */
  readonly row: number;
  readonly line: number;
  /** A cell is `undefined` where a JSON object lacks the key. */
  readonly cells: readonly (Datum | undefined)[];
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
