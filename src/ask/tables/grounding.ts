import { quoted } from "../../base/diagnostics/wording.js";
import { CALENDAR } from "../../sql/functions.js";
import { sqlText } from "../../sql/names.js";
import { argumentsOf, constantOf, isCall, nodesIn } from "../../sql/parse.js";
import { Printer } from "../../sql/print.js";
import type { Resolved } from "../../sql/resolve.js";
import { testsIn, type Test } from "./constants.js";
import { rangeOf } from "./describe.js";
import { columnAt, type InputColumn } from "./input.js";
import { Objection } from "./objection.js";
import { COMMON, figuresIn, isLetIn, monthsIn, positionOf, spelledNumbersIn, touches, wordsOf } from "./words.js";

/** A question, with the comments in which a query quotes it. */
export interface Asked {
  readonly question: string;
  /** `country = 'DE' /* Germany *\/` says where a constant comes from, when its spelling does not. */
  readonly glosses: readonly { readonly constant: string; readonly words: string }[];
}

export function askedIn(question: string, text: string): Asked {
  const all = ` ${wordsOf(question).join(" ")} `;
  const comments = text.matchAll(/(\([^()]*\)|'(?:[^']|'')*'|[\w.]+)?\s*\/\*(.*?)\*\//gs);
  const glosses = Array.from(comments, ([, constant = "", words = ""]) => ({
    constant,
    words: wordsOf(words).join(" "),
  }));
  return { question, glosses: glosses.filter(({ words }) => all.includes(` ${words} `)) };
}

/** A question may give in days what a column has in hours, or a percentage for a share. */
const FACTORS = [1, 7, 12, 24, 30, 60, 100, 168, 365, 1_000, 1_440, 3_600, 1e6];

export function isConverted(said: number, written: number): boolean {
  const isNear = (value: number): boolean => Math.abs(Math.abs(written) - value) <= 1e-9 * value;
  return FACTORS.some((factor) => isNear(said * factor) || isNear(said / factor));
}

const RELATIVE =
  /\b(today|yesterday|tomorrow|now|ago|last|past|this|next|current|recent\w*|so far|to date|ytd|overdue|expired?|upcoming)\b/i;

const PERIODS =
  /\d|\b(\w+day|week\w*|quarter|half|spring|summer|autumn|fall|winter|morning|afternoon|evening|night|noon|midnight)s?\b/i;

/** In milliseconds. Today's date is within this of now, in any zone. */
const TWO_DAYS = 2 * 86_400_000;

const UNITS = /\b(hour|day|week|fortnight|month|year|minute)\b/i;

export const LITERALLY =
  /["“”`]|(^|\s)['‘]|\b(words?|phrase|string|contain\w*|start\w*|begin\w*|end\w*|spel\w*|includ\w*|literal\w*|named|called)\b/i;

/** Whether a test looks for letters in sentences, where the question is about what they mean. */
export function isForMeaning({ constant, column, isPattern }: Test, question: string): boolean {
  const isName =
    typeof constant === "string" && /[\d\p{Lu}]/u.test(constant) && question.includes(constant.replaceAll("%", ""));
  return isPattern && column?.isProse === true && !LITERALLY.test(question) && !isName;
}

/** Each condition of the query must come from the question. */
export function checkGrounded(query: Resolved, { question, glosses }: Asked): void {
  const printer = new Printer(query.parsed);
  for (const test of testsIn(query)) {
    const { constant, column, one, other } = test;
    if (isForMeaning(test, question) && column)
      throw new Objection(
        `the query looks for the letters ${sqlText(String(constant))}, but the question is about what ${quoted(column.name)} means`,
        {
          advice: `ask of each row, as in yes_no('Is it about …?', ${column.name})`,
        },
      );
    if (glosses.some((gloss) => gloss.constant.toLowerCase().includes(String(constant).toLowerCase())) || column?.added)
      continue;
    if (!isGrounded(test, query, question))
      throw new Objection(
        `the query tests ${quoted(printer.text(one))} against ${printer.text(other)}, which the question does not say`,
        {
          advice: "leave out what the question does not ask",
          mayGloss: true,
        },
      );
  }
  checkDates(query, { question, glosses });
  checkReaders(query);
  for (const node of nodesIn(query.parsed.root)) {
    const column = columnAt(query.tables, query.references.get(node)?.field.base);
    const isCondition = !query.fields.some(({ expr }) => expr === node);
    if (
      column?.type === "bool" &&
      // One that an earlier question added is as easy to misuse as the table's own.
      (!column.added || column.added.isGuess === false) &&
      isCondition &&
      !touches(question, column.name) &&
      glosses.length === 0
    )
      throw unaskedCondition(column);
  }
}

export const unaskedCondition = ({ name }: InputColumn): Objection =>
  new Objection(`the query has a condition on ${quoted(name)}, which the question does not name`, {
    advice: "leave it out",
    mayGloss: true,
  });

/** A date that is computed with, and not compared, must come from the question too. */
function checkDates(query: Resolved, { question, glosses }: Asked): void {
  const dates = nodesIn(query.parsed.root)
    .flatMap((node) => (isCall(node, "julianday", "unixepoch") ? argumentsOf(node).map(constantOf) : []))
    .filter((date) => typeof date === "string");
  const isNow = (date: string): boolean => Math.abs(Date.parse(date) - Date.now()) < TWO_DAYS;
  const foreign = dates.find((date) => !isNow(date) && !isDated(date, query, question));
  if (foreign !== undefined && glosses.length === 0)
    throw new Objection(`the query counts from ${sqlText(foreign)}, which the question does not say`, {
      advice: "for the days between two columns, write julianday(later) - julianday(earlier)",
      mayGloss: true,
    });
}

/** What a column states needs no reader, who would cost more and might be wrong. */
function checkReaders(query: Resolved): void {
  for (const { field } of query.taken) {
    const added = columnAt(query.tables, field.base)?.added;
    const read =
      added?.reads.flatMap((column) => columnAt(query.tables, field.base && { ...field.base, column }) ?? []) ?? [];
    const isStated = ({ type, choices = [] }: InputColumn): boolean =>
      type !== "text" || choices.some((value) => positionOf(value, wordsOf(added?.question ?? "")) >= 0);
    if (added?.isGuess && read.every(isStated))
      throw new Objection(`the query has a reader say what ${quoted(added.reads.join(", "))} already states`, {
        advice: "test the column itself",
      });
  }
}

/** "In May 2025" names no one day of it. */
function namesDay(date: string, question: string): boolean {
  const figures = [...(question.match(/\d+/g) ?? []).map(Number), ...spelledNumbersIn(question)];
  return (
    figures.includes(Number(date.slice(8))) || RELATIVE.test(question) || /\b\w*(day|eve)\b|christmas/i.test(question)
  );
}

function isGrounded({ constant, column, one, isEquality }: Test, query: Resolved, question: string): boolean {
  const { type } = query.typeOf(one);
  const isMoment = type === "date" || type === "time";
  const isPart = nodesIn(one).some((node) =>
    isCall(node, ...CALENDAR.filter((name) => name !== "julianday" && name !== "unixepoch")),
  );
  if (isEquality && /^\d{4}-\d\d-\d\d$/.test(String(constant)) && !isPart && !namesDay(String(constant), question))
    return false;
  if (isMoment || isPart) return isDated(constant, query, question);
  if (typeof constant === "string" && isLetIn(constant, question)) return false;
  if (typeof constant === "string")
    return isNamed(constant, question) || (column !== undefined && isFlag(constant) && touches(question, column.name));
  if (constant === 0 || constant === 1) return true;
  const said = [
    ...figuresIn(question),
    ...spelledNumbersIn(question),
    ...(UNITS.test(question) ? [1] : []),
    ...monthsIn(question),
  ];
  const inNames = (question.match(/\d+/g) ?? []).map(Number);
  return (
    said.some(
      (figure) => isConverted(figure, constant) || (Number.isInteger(figure) && Math.abs(figure - constant) === 1),
    ) || inNames.includes(constant)
  );
}

const isFlag = (constant: string): boolean => /^(y|n|yes|no|true|false|x)$/i.test(constant);

/** A value may be short for the question's words, as EU is for Europe and US for the United States. */
function isNamed(constant: string, question: string): boolean {
  const words = wordsOf(question).filter((word) => !COMMON.has(word));
  const short = wordsOf(constant).join("");
  const initials = words.map((word) => word[0]).join("");
  const isShort =
    short.length <= 4 &&
    (words.some((word) => word.startsWith(short)) || (short.length > 1 && initials.includes(short)));
  return isShort || touches(question, constant);
}

function isDated(constant: string | number, query: Resolved, question: string): boolean {
  if (RELATIVE.test(question)) return true;
  if (!PERIODS.test(question) && monthsIn(question).length === 0) return false;
  const year = Number(/^\d{4}/.exec(String(constant))?.[0]);
  if (Number.isNaN(year)) return true;
  const dates = query.taken.flatMap(({ field }) =>
    field.type === "date" || field.type === "time" ? rangeOf(columnAt(query.tables, field.base)?.values ?? []) : [],
  );
  const [named, inData] = [
    question.match(/(?<!\d)\d{4}(?!\d)/g),
    new Set(dates.map((date) => String(date).slice(0, 4))),
  ];
  // With no year in the question, the data must have only one.
  const years = (named ?? (inData.size === 1 ? [...inData] : [])).map(Number);
  return years.some(
    (one) =>
      one === year ||
      (year === one + 1 && /-01(-01)?$/.test(String(constant))) ||
      (year === one - 1 && String(constant).endsWith("-12-31")),
  );
}

/** A LIMIT that the question gives no ground for would hide rows. */
export function hasIdleLimit({ parsed: { root } }: Resolved, question: string, ranks: boolean): boolean {
  const most = constantOf(root.limit?.expr);
  if (typeof most !== "number") return false;
  if ([...figuresIn(question), ...spelledNumbersIn(question)].includes(most)) return false;
  return most === 1 ? !ranks : !/\b(top|some|few|sample|examples?)\b/i.test(question);
}
