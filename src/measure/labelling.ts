import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { present } from "../base/diagnostics/fault.js";
import { counted, listed, quoted } from "../base/diagnostics/wording.js";
import type { Json } from "../base/model.js";
import { originOf } from "../base/text/place.js";
import { matching } from "../files/read/tables/datum.js";
import type { Missing } from "../machine/step/missing.js";
import { List } from "../machine/values/list.js";
import { resultJson } from "../machine/values/result.js";
import { fieldOf, type RecordValue, type Value } from "../machine/values/value.js";
import { LamrunError } from "../session/errors.js";
import type { Pipeline } from "./pipeline.js";
import { placeOf, type Table } from "./table.js";

/** What a program said of each row of a table, in the table's order. */
export interface Labelling {
  /** A row that got no answer has `undefined`. */
  readonly labels: readonly (Json | undefined)[];
  /** Then a row's label is whether it was kept. */
  readonly isFilter: boolean;
}

export interface Finished {
  readonly table: Table;
  /** The table as `main` got it. */
  readonly input: Value;
  readonly results: readonly Value[];
  readonly missing: readonly Missing[];
  readonly pipeline: Pipeline | undefined;
}

export interface Naming {
  /** The field of a result that has its label. */
  readonly field?: string | undefined;
  /** A field of this name has it, where there is a choice. */
  readonly likely?: string | undefined;
}

export const KEEP_THE_ROW = "give each row back with its label, as in `map (λrow. {row with label = labelOf row})`";

export function unaligned(why: string): Diagnostic {
  return error("type/not-labels", `the results cannot be matched with the rows: ${why}`, { hint: KEEP_THE_ROW });
}

/** Matches each result with its row: by the row or cell that it holds, or else by its position, where that is safe. */
export function labellingOf(finished: Finished, naming: Naming): Labelling {
  const { table, results, missing, pipeline } = finished;
  const rows = new RowFinder(finished);
  const skipped = new Set(missing.flatMap(({ file, row }) => rows.at(file, row) ?? []));
  const labelOf = labelReader(finished, naming, rows);
  const own = results.map((result) => rows.of(result, labelOf?.(result)));
  const positions = own.every((at) => at !== undefined) ? own : byPosition(own, table.rows.length, skipped, pipeline);

  const isFilter = labelOf === undefined;
  const labels: (Json | undefined)[] = table.rows.map(() => (isFilter ? false : undefined));
  const seen = new Set<number>();
  for (const [at, position] of positions.entries()) {
    if (seen.has(position))
      throw new LamrunError([unaligned(`there are several for ${placeOf(present(table.rows[position]))}`)]);
    seen.add(position);
    const label = labelOf === undefined || resultJson(labelOf(present(results[at])));
    labels[position] = label === "" ? undefined : label;
  }
  for (const position of skipped) labels[position] = undefined;
  return { labels, isFilter };
}

function byPosition(
  own: readonly (number | undefined)[],
  count: number,
  skipped: ReadonlySet<number>,
  pipeline: Pipeline | undefined,
): number[] {
  const all = Array.from({ length: count }, (_, at) => at);
  const positions = own.length === count ? all : all.filter((at) => !skipped.has(at));
  if (own.length !== positions.length)
    throw new LamrunError([
      unaligned(`there are ${counted(own.length, "result")} for ${counted(count, "row")}, and they name no row`),
    ]);
  if (!pipeline?.keepsOrder || own.some((position, at) => position !== undefined && position !== positions[at]))
    throw new LamrunError([unaligned(UNKNOWN_ORDER)]);
  return positions;
}

export const UNKNOWN_ORDER = "they name no row, and the program may give them in another order";

const isRecord = (value: Value): value is RecordValue => typeof value === "object" && value.kind === "record";

const partsOf = (value: Value): readonly Value[] =>
  typeof value === "object" && "items" in value ? (value.items as readonly Value[]) : [];

class RowFinder {
  private readonly byPlace: ReadonlyMap<string, number>;
  /** A row that a program has updated still reads its cells with the same function. */
  private readonly byCells = new Map<unknown, number>();

  constructor({ table, input }: Finished) {
    this.byPlace = new Map(table.rows.map(({ sheet, row }, at) => [`${row.row} ${sheet.path}`, at]));
    if (input instanceof List)
      input.items.forEach((row, at) => isRecord(row) && row.source && this.byCells.set(row.source.cell, at));
  }

  at(path: string | null | undefined, row: number | null | undefined): number | undefined {
    return this.byPlace.get(`${row} ${path}`);
  }

  /** A label may be a text from another row, so it counts only when nothing else names one. */
  of(result: Value, label?: Value): number | undefined {
    const whole = isRecord(result) ? this.byCells.get(result.source?.cell) : undefined;
    const beside = whole === undefined ? this.within(result, label) : [whole];
    const [position, other] = new Set(beside.length > 0 ? beside : this.within(result));
    if (other !== undefined) throw new LamrunError([unaligned("one of them holds parts of several rows")]);
    return position;
  }

  within(value: Value, except?: Value): number[] {
    if (typeof value !== "object" || value === except) return [];
    if (value.kind === "text") {
      const origins = (value.size === 0 ? [value] : value.leaves()).map(originOf);
      return origins.flatMap((origin) => this.at(origin?.path, origin?.row) ?? []);
    }
    const whole = isRecord(value) ? this.byCells.get(value.source?.cell) : undefined;
    return whole === undefined ? partsOf(value).flatMap((part) => this.within(part, except)) : [whole];
  }
}

/** Absent for a filter, whose results are the rows themselves. */
function labelReader(
  { results, pipeline }: Finished,
  { field, likely }: Naming,
  rows: RowFinder,
): ((result: Value) => Value) | undefined {
  const [first] = results;
  if (first === undefined) return pipeline?.filters === false || field !== undefined ? (result) => result : undefined;
  const isTuple = typeof first === "object" && first.kind === "tuple";
  const names = isRecord(first) ? first.names : isTuple ? first.items.map((_, at) => String(at + 1)) : [];
  const read = (name: string) => (result: Value) =>
    present(isRecord(result) ? fieldOf(result, name) : partsOf(result)[Number(name) - 1]);
  const named = (wanted: string | undefined, among: readonly string[]): string | undefined =>
    wanted === undefined ? undefined : among[matching(wanted, among)[0] ?? -1];
  const refuse = (message: string, among: readonly string[]): never => {
    const hint = among.length > 0 ? `give --field with ${listed(among.map(quoted), "or")}` : "leave --field out";
    throw new LamrunError([error("input/option", message, { hint })]);
  };
  if (field !== undefined) return read(named(field, names) ?? refuse(`a result has no field ${quoted(field)}`, names));

  const isFromRows = (part: (result: Value) => Value): boolean =>
    results.every((result) => rows.within(part(result)).length > 0);
  const isBareText = typeof first === "object" && first.kind === "text";
  if (names.length === 0) return isBareText && pipeline?.filters && isFromRows((one) => one) ? undefined : (one) => one;
  const added =
    isRecord(first) && first.source
      ? [...new Set(results.flatMap((result) => (result as RecordValue).source?.updated ?? []))]
      : names.filter((name) => !isFromRows(read(name)));
  if (added.length === 0 && pipeline?.filters !== false) return undefined;
  const among = added.length > 0 ? added : names;
  const chosen = among.length === 1 ? among[0] : (named(likely, among) ?? named("label", among));
  return read(chosen ?? refuse("it is not clear which field of a result is its label", among));
}
