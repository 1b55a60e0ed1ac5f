import { sqlText } from "../../sql/names.js";
import type { InputColumn, InputTable } from "./input.js";
import { COMMON, datesIn, MONTHS, wordsOf } from "./words.js";

/** Something that a condition can be about. */
export interface Subject {
  readonly sql: string;
  readonly values: readonly string[];
}

export const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
const whole = (pattern: string, flags = "iu"): RegExp =>
  new RegExp(`(?<![\\p{L}\\p{N}])(?:${pattern})(?![\\p{L}\\p{N}])`, flags);
const namePattern = ({ name }: InputColumn): string => `${wordsOf(name).join("[ _]").replace(/y$/, "(?:y|ie)")}s?`;

/** The part of a question that no rule has read yet. */
export class Unread {
  text: string;
  private readonly columns: readonly InputColumn[];

  constructor(question: string, table: InputTable) {
    this.text = datesIn(question).rewritten;
    this.columns = table.columns.toSorted((a, b) => b.name.length - a.name.length);
  }

  take(pattern: RegExp): RegExpExecArray | undefined {
    const found = pattern.exec(this.text) ?? undefined;
    this.text = this.text.replace(pattern, "  ");
    return found;
  }

  peek(cue: string, suits: (column: InputColumn) => boolean): InputColumn | undefined {
    return this.columns.find((column) => suits(column) && whole(`${cue} ${namePattern(column)}`).test(this.text));
  }

  /** Takes the column whose name comes straight after a cue, and gives the cue's first group. */
  field(cue: string, suits: (column: InputColumn) => boolean): { column: InputColumn; cue: string } | undefined {
    const column = this.peek(cue, suits);
    const found = column && this.take(whole(`${cue} ${namePattern(column)}`));
    return column && found && { column, cue: (found[1] ?? "").toLowerCase() };
  }
}

const AFTER_COLON = /(?<=\b(?:labels?|categories|classes|kinds|topics|one of|into)\b[^:.?]{0,200}: *)[^.?:\n]+/gi;
const AFTER_AS = /(?<=\b(?:as|into) )[^.?:\n]+ (?:or|and) [^.?:\n]+/gi;

/** A list such as "labels: a, b, c" or "as a, b or c", from the question or else from the input's own preamble. */
export function labelsIn(question: string, preamble: string): { readonly labels: string[]; readonly rest: string } {
  const itemsOf = (list = ""): string[] =>
    list
      .split(list.includes(",") ? /, *(?:and |or )?| or / : / (?:or|and) /)
      .map((item) => item.trim().replace(/^['"‘“]|['"’”]$/g, ""))
      .filter((item) => item !== "");
  const lists = (text: string, pattern: RegExp): string | undefined =>
    Array.from(text.matchAll(pattern), ([list]) => list).find((list) => itemsOf(list).length > 1);
  const stated = lists(preamble, AFTER_COLON);
  const listed = lists(question, AFTER_COLON) ?? (stated === undefined ? lists(question, AFTER_AS) : undefined);
  // A question may name only the labels that it compares, so the input's own list is the one to label with.
  return { labels: itemsOf(stated ?? listed), rest: listed === undefined ? question : question.replace(listed, "") };
}

const DAY = String.raw`(\d{4}-\d\d-\d\d)`;

const TIMES: readonly (readonly [pattern: string, test: (date: string, one: string, other: string) => string])[] = [
  [`(?:between|from) ${DAY} (?:and|to) ${DAY}`, (date, one, other) => `${date} BETWEEN '${one}' AND '${other}'`],
  [`before ${DAY}`, (date, day) => `${date} < '${day}'`],
  [`after ${DAY}`, (date, day) => `${date} > '${day}'`],
  [`since ${DAY}`, (date, day) => `${date} >= '${day}'`],
  [`on ${DAY}`, (date, day) => `${date} = '${day}'`],
  [`in (${MONTHS.join("|")}),? (\\d{4})`, (date, month, year) => `month(${date}) = '${year}-${monthNumber(month)}'`],
  [`in (${MONTHS.join("|")})(?: of any year)?`, (date, month) => `strftime('%m', ${date}) = '${monthNumber(month)}'`],
  [String.raw`in (\d{4})`, (date, year) => `year(${date}) = ${year}`],
];

const monthNumber = (name: string): string => String(MONTHS.indexOf(name.toLowerCase()) + 1).padStart(2, "0");

// prettier-ignore
const RELATIONS: Readonly<Record<string, string>> = {
  "over": ">", "above": ">", "more than": ">", "greater than": ">", "at least": ">=",
  "under": "<", "below": "<", "less than": "<", "at most": "<=", "exactly": "=", "": "=",
};

/** The dates, numbers, values and labels that a question names. */
export function conditionsIn(unread: Unread, { columns }: InputTable, label: Subject | undefined): string[] {
  const conditions: string[] = [];
  const takeAll = (pattern: string, test: (...groups: string[]) => string): void => {
    for (let found = unread.take(whole(pattern)); found; found = unread.take(whole(pattern)))
      conditions.push(test(...found.slice(1)));
  };
  const dated = columns.filter(({ type }) => type === "date" || type === "time");
  for (const column of dated) {
    // Of several dates, the question must say which it means.
    const named = `(?:${namePattern(column)} )${dated.length === 1 ? "?" : ""}`;
    for (const [pattern, test] of TIMES)
      takeAll(named + pattern, (one = "", other = "") => test(column.name, one, other));
  }
  for (const column of columns.filter(({ type }) => type === "number")) {
    const pattern = `${namePattern(column)}(?: ids?)?(?: is| of| was)? (?:(${Object.keys(RELATIONS).join("|")}) )?(-?\\d+(?:\\.\\d+)?)(?![,.]?\\d)`;
    takeAll(pattern, (relation = "", figure) => `${column.name} ${RELATIONS[relation.toLowerCase()]} ${figure}`);
  }
  if (label) conditions.push(...valuesNamed(unread, label, ""));
  for (const column of columns.filter(({ type, isProse }) => type === "text" && !isProse)) {
    const values = (column.choices ?? column.values).filter((value) => typeof value === "string");
    conditions.push(...valuesNamed(unread, { sql: column.name, values }, namePattern(column)));
  }
  return [...new Set(conditions)];
}

/** One value, or several with "or" between them. Any other way of naming two is left unread. */
function valuesNamed(unread: Unread, { sql, values }: Subject, name: string): string[] {
  const lower = unread.text.toLowerCase();
  // A short value, such as "US" or "a", may be in a question by chance.
  const isNamed = (value: string): boolean =>
    value.length > 2
      ? !COMMON.has(value.toLowerCase()) && whole(`${escaped(value)}s?`).test(unread.text)
      : value.length > 1 && whole(escaped(value), "u").test(unread.text) && !/\p{Ll}/u.test(value);
  const named = [...new Set(values.filter((value) => lower.includes(value.toLowerCase())))]
    .filter(isNamed)
    .sort((a, b) => b.length - a.length);
  if (named.length === 0) return [];
  const one = `['"]?(?:${named.map(escaped).join("|")})s?['"]?`;
  const field = name && `(?:${name}(?: ids?| is| of)? )?`;
  const taken =
    unread.take(
      whole(`${field}${one}(?:(?:, ${one})*,? or (?:in |from |about |the )*${one})*${name && `(?: ${name})?`}`),
    )?.[0] ?? "";
  let rest = taken;
  const found = named.filter((value) => {
    const pattern = whole(`${escaped(value)}s?`);
    const isThere =
      pattern.test(rest) || named.some((other) => other !== value && other.toLowerCase() === value.toLowerCase());
    rest = rest.replace(pattern, " ");
    return isThere;
  });
  return [
    found.length === 1 ? `${sql} = ${found.map(sqlText).join()}` : `${sql} IN (${found.map(sqlText).join(", ")})`,
  ];
}
