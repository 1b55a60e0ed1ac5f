import type * as Sql from "sqlite3-parser";
import { QueryFault, type SqlType, type SqlValue } from "./query.js";
import { argumentsOf, isCall, nameOf } from "./parse.js";

const names = (written: string): string[] => written.split(/\s+/);

/** These take numbers, and SQLite would read any text as 0. */
export const ARITHMETIC = names(`sum total avg median percentile percentile_cont percentile_disc abs round floor ceil
  ceiling trunc sign sqrt pow power exp ln log log10 log2 mod sin cos tan asin acos atan atan2 radians degrees`);

export const COUNTING = names("count row_number rank dense_rank ntile percent_rank cume_dist");

export const CALENDAR = names("date time datetime julianday unixepoch strftime timediff year month quarter week");

/** These give one of their arguments. */
export const CHOOSING = names("min max coalesce ifnull nullif iif if lag lead first_value last_value nth_value");

const RESULTS: readonly (readonly [SqlType, readonly string[]])[] = [
  [
    "number",
    [...ARITHMETIC, ...COUNTING, ...names("pi length instr unicode julianday unixepoch year json_array_length")],
  ],
  ["bool", names("has like glob")],
  ["date", names("date week")],
  ["list", names("json_array json_group_array")],
  ["any", [...CHOOSING, "json_extract"]],
  [
    "text",
    names(`time datetime strftime timediff month quarter lower upper trim ltrim rtrim substr substring replace concat
      concat_ws char format printf group_concat string_agg typeof json_object json_group_object`),
  ],
];

/** Every function that a query may call, with the type of its result. None reads a file, the clock or chance. */
export const FUNCTIONS: ReadonlyMap<string, SqlType> = new Map(
  RESULTS.flatMap(([type, all]) => all.map((name) => [name, type] as const)),
);

const AGGREGATES = names(`count sum total avg median percentile percentile_cont percentile_disc min max group_concat
  string_agg json_group_array json_group_object`);

export function isAggregate(node: Sql.AstNode): boolean {
  if (!isCall(node, ...AGGREGATES) || node.filterOver?.overClause) return false;
  return !["min", "max"].includes(nameOf(node)) || argumentsOf(node).length === 1;
}

export const ISO_MOMENT = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$/;

export const MODIFIER =
  /^([+-]?\d+(\.\d+)? (second|minute|hour|day|month|year)s?|start of (day|month|year)|weekday [0-6]|unixepoch|floor|ceiling)$/i;

const DAY = 86_400_000;

/** The day as it is written, whatever the offset after it. */
function ofDay(part: (day: string) => SqlValue): (moment: SqlValue) => SqlValue {
  return (moment) => {
    if (moment === null) return null;
    if (ISO_MOMENT.test(String(moment))) return part(String(moment).slice(0, 10));
    throw new QueryFault("value", `${JSON.stringify(moment)} is not a date in the form YYYY-MM-DD`);
  };
}

function monday(day: string): string {
  const date = new Date(day);
  return new Date(date.getTime() - ((date.getUTCDay() + 6) % 7) * DAY).toISOString().slice(0, 10);
}

/** What SQLite lacks. Its own `lower` and `upper` change only ASCII. */
export const ADDED: Readonly<Record<string, (one: SqlValue, other: SqlValue) => SqlValue>> = {
  year: ofDay((day) => Number(day.slice(0, 4))),
  month: ofDay((day) => day.slice(0, 7)),
  quarter: ofDay((day) => `${day.slice(0, 4)}-Q${Math.ceil(Number(day.slice(5, 7)) / 3)}`),
  week: ofDay(monday),
  has: (list, item) => (list === null ? null : Number((JSON.parse(String(list)) as unknown[]).includes(item))),
  lower: (text) => (text === null ? null : String(text).toLowerCase()),
  upper: (text) => (text === null ? null : String(text).toUpperCase()),
};
