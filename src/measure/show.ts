import { grouped } from "../base/diagnostics/wording.js";
import type { Estimate } from "../base/statistics/intervals.js";
import { Text } from "../base/text/text.js";
import { listOf, TEXT } from "../language/types/builtin.js";
import type { Type } from "../language/types/type.js";
import { List } from "../machine/values/list.js";
import { mostOf } from "../machine/values/unknown.js";
import { none, type RecordValue, type Value } from "../machine/values/value.js";

/** The ends of an interval are rounded outward, so that none claims more than was found. */
export function percent(share: number, round: (tenths: number) => number = Math.round): string {
  return `${(round(Number((1000 * share).toFixed(6))) / 10).toFixed(1)}%`;
}

export const sharesBetween = ({ low, high }: Estimate, word = "and"): string =>
  `${percent(low, Math.floor)} ${word} ${percent(high, Math.ceil)}`;

export const withInterval = (share: Estimate): string => `${percent(share.estimate)} (${sharesBetween(share, "to")})`;

export const countWithInterval = (label: string, { estimate, low, high }: Estimate): string =>
  `${grouped(estimate)} ${label}, 95% between ${grouped(low)} and ${grouped(high)}`;

export const oneLine = (text: string): string => text.replace(/\s+/g, " ");

/** Lines of cells in columns. `sides` has "r" for each column that is set to the right. */
export function aligned(rows: readonly (readonly string[])[], sides: string): string[] {
  const widths = Array.from(sides, (_, at) => mostOf(rows, (row) => row[at]?.length ?? 0));
  const padded = (cell: string, at: number): string =>
    sides[at] === "r" ? cell.padStart(widths[at] ?? 0) : cell.padEnd(widths[at] ?? 0);
  return rows.map((row) => row.map(padded).join("  ").trimEnd());
}

/** A table, as the writers and the report take it. */
export interface Rows {
  readonly value: Value;
  readonly type: Type;
}

/** A writer needs the type only for the header of an empty table. */
export function asRows(records: readonly RecordValue[], header: readonly string[] = []): Rows {
  const fields = new Map(header.map((name) => [name, TEXT]));
  return { value: List.of(records), type: listOf({ kind: "record", fields, rest: undefined }) };
}

export function rowsUnder(names: readonly string[], rows: readonly (readonly (string | number | null)[])[]): Rows {
  const valueOf = (cell: string | number | null): Value => (typeof cell === "string" ? Text.of(cell) : (cell ?? none));
  return asRows(
    rows.map((row) => ({ kind: "record", names, items: row.map(valueOf) })),
    names,
  );
}
