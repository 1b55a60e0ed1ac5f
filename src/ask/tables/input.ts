import * as E from "fp-ts/lib/Either.js";
import { warning, type Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { caught, present } from "../../base/diagnostics/fault.js";
import { counted } from "../../base/diagnostics/wording.js";
import { describeOrigin, originOf } from "../../base/text/place.js";
import { filesIn } from "../../base/text/records.js";
import type { Text } from "../../base/text/text.js";
import { ITEMS, namedTables, type NamedTable } from "../../files/read/tables/named.js";
import { typedTables, type TypedColumn } from "../../files/read/tables/typed.js";
import type { List } from "../../machine/values/list.js";
import { sumOf } from "../../machine/values/unknown.js";
import { orThrow } from "../../session/errors.js";
import type { Session } from "../../session/session.js";
import type { SqlColumn, SqlTable, SqlValue } from "../../sql/query.js";
import { TaskProgram } from "../program/task-program.js";
import type { Unit } from "../tasks.js";
import type { Column } from "./column.js";

export interface InputColumn extends SqlColumn {
  readonly header: string;
  readonly values: readonly SqlValue[];
  readonly written: readonly string[];
  /** Its different values, when they are few and short. */
  readonly choices?: readonly string[] | undefined;
  /** Whether it holds sentences. */
  readonly isProse: boolean;
  /** Why it is text, when it looks like numbers or dates. */
  readonly refusal?: Diagnostic | undefined;
  /** Set when the model fills it. It has no values yet. */
  readonly added?: Column | undefined;
}

export interface InputTable extends SqlTable {
  /** The name under which a program finds it in the input. */
  readonly source: string;
  readonly count: number;
  readonly columns: readonly InputColumn[];
}

/** The input, as the tables that a query sees. */
export interface Input {
  readonly unit: Unit;
  /** Those that the model is shown. */
  readonly tables: readonly InputTable[];
  /** Each of several files that `items` joins. */
  readonly parts: readonly InputTable[];
  /** The lines above the first record, which may say what the records and their labels are. */
  readonly preamble: string;
}

/** Whether the input is mostly records. Those of a broken table count, or a search would answer in place of its error. */
export function isTabular(session: Session, doc: Text): boolean {
  const tables = caught(() => typedTables(doc, session.options));
  if (E.isLeft(tables)) return 3 * sumOf(filesIn(doc).filter(isBrokenTable), lineCount) >= lineCount(doc);
  if (tables.right.length === 0) return false;
  const unread = sumOf(tables.right, ({ others }) => others.length) + sumOf(proseFiles(doc), lineCount);
  return (
    unread <=
    2 *
      Math.max(
        1,
        sumOf(tables.right, ({ count }) => count),
      )
  );
}

/** JSON that does not parse is more often settings with comments. */
const isBrokenTable = (file: Text): boolean =>
  !/\.json$/i.test(originOf(file)?.path ?? "") && E.isLeft(caught(() => typedTables(file)));

const lineCount = (file: Text): number => file.toString().split(/\n+/).length;

function proseFiles(doc: Text): Text[] {
  const paths = new Set(typedTables(doc).map(({ path }) => path));
  return paths.has(undefined) ? [] : filesIn(doc).filter((file) => !paths.has(originOf(file)?.path));
}

export async function inputOf(session: Session, doc: Text, question: string, given: Unit | undefined): Promise<Input> {
  // A broken table is reported here, and not counted as lines.
  if (given === undefined || given === "records") orThrow(caught(() => typedTables(doc, session.options)));
  const unit = given ?? (isTabular(session, doc) ? "records" : plainUnit(doc, question));
  if (unit !== "records") return { unit, tables: [await plainTable(session, doc, unit)], parts: [], preamble: "" };

  const [named, typed] = [namedTables(doc), typedTables(doc)];
  const others = typed.flatMap((table) => table.others);
  session.report([
    ...typed.flatMap(({ warnings }) => warnings),
    ...leftOut(others, "line"),
    ...leftOut(proseFiles(doc), "file"),
  ]);
  const firstLine = (typed[0]?.count && originOf(typed[0].rowText(0))?.line) || Infinity;
  const preamble = (typed[0]?.others ?? []).filter((line) => (originOf(line)?.line ?? 0) < firstLine).join("\n");
  const inputTable = (table: NamedTable): InputTable => tableOf(table, session.options.trial !== undefined);
  const [first, last] = [named[0], named.at(-1)];
  if (first === undefined || last === undefined || named.length === typed.length)
    return { unit, tables: named.map(inputTable), parts: [], preamble };
  if (typed.length > 1)
    return { unit, tables: [inputTable(last)], parts: named.slice(0, -1).map(inputTable), preamble };
  const name = ["input", "stdin", "unnamed"].includes(first.name) ? ITEMS : first.name;
  return { unit, tables: [{ ...inputTable(last), name }], parts: [], preamble };
}

function leftOut(others: readonly Text[], noun: string): Diagnostic[] {
  const place = others[0] && originOf(others[0]);
  if (others.length === 0) return [];
  const message = `${counted(others.length, noun)} ${others.length === 1 ? "is not a record, and is" : "are not records, and are"} not counted`;
  const notes = place ? [`the first is at ${describeOrigin(place)}`] : [];
  return [warning("input/not-records", message, { notes, hint: `to count every ${noun}, give \`--items ${noun}s\`` })];
}

const TYPES = { Num: "number", Bool: "bool", Date: "date", Time: "time", Text: "text" } as const;

/** Any column may be blank in the rows that a sample leaves out. */
function tableOf({ name, count, columns }: NamedTable, isSample: boolean): InputTable {
  const read = Array.from(columns, (column) => inputColumn(...column));
  return { name, source: name, count, columns: isSample ? read.map((one) => ({ ...one, isOptional: true })) : read };
}

const FEW_VALUES = 12;
const LONGEST_CHOICE = 40;
const SAMPLE = 100;
const LEAST_WORDS = 5;

// Chinese and Japanese have no spaces, and about two characters to a word.
const wordsIn = (text: string): number =>
  text.slice(0, 200).match(/\p{Ideographic}{1,2}|[^\s\p{Ideographic}]+/gu)?.length ?? 0;

function areSentences(texts: readonly string[]): boolean {
  const sample = spread(texts, SAMPLE);
  return sumOf(sample, wordsIn) >= LEAST_WORDS * Math.max(1, sample.length);
}

const textsIn = ({ type, values }: Pick<TypedColumn, "type" | "values">): string[] =>
  type === "Text" ? values.filter((value) => typeof value === "string") : [];

/** Whether some column of a tabular input holds sentences. */
export function hasProseColumn(doc: Text): boolean {
  const tables = caught(() => typedTables(doc));
  // A broken table may still be summarised or translated.
  return E.isLeft(tables) || tables.right.some(({ columns }) => columns.some((one) => areSentences(textsIn(one))));
}

function inputColumn(name: string, { header, type, values: cells, written, refusal }: TypedColumn): InputColumn {
  const values = type === "Bool" ? cells.map((cell) => (cell === null ? null : Number(cell))) : (cells as SqlValue[]);
  const texts = textsIn({ type, values: cells });
  const isProse = areSentences(texts);
  const different = new Set<string>();
  const isFew = texts.every((text) => text.length <= LONGEST_CHOICE && different.add(text).size <= FEW_VALUES);
  const choices = isFew && !isProse && different.size > 0 ? [...different] : undefined;
  return {
    name,
    header,
    type: TYPES[type],
    isOptional: values.includes(null),
    values,
    written,
    choices,
    isProse,
    refusal,
  };
}

/** Up to so many items, from all over a list. */
export function spread<Item>(items: readonly Item[], most: number): Item[] {
  const count = Math.min(most, items.length);
  return Array.from({ length: count }, (_, at) => present(items[Math.floor((at * items.length) / count)]));
}

async function plainTable(session: Session, doc: Text, unit: Unit): Promise<InputTable> {
  const work = new TaskProgram("parts/items.lam").work("itemsIn", { unit: unitName(unit) }, doc);
  const items = ((await session.run(work)) as List<Text>).items;
  const column = (header: string, values: string[]): InputColumn =>
    inputColumn(header, { header, type: "Text", values, written: values, refusal: undefined });
  const text = { ...column("text", items.map(String)), isProse: true, choices: undefined };
  const file =
    filesIn(doc).length > 1 || unit === "files"
      ? [
          column(
            "file",
            items.map((item) => originOf(item)?.path ?? ""),
          ),
        ]
      : [];
  return { name: ITEMS, source: ITEMS, count: items.length, columns: [...file, text] };
}

export const unitName = (unit: Unit): string => unit.replace(/^./, (letter) => letter.toUpperCase());

/** A block of more lines than this is a list, not a paragraph. */
const LONGEST_PARAGRAPH = 12;

export function plainUnit(doc: Text, question: string): Unit {
  const named = /\b(line|paragraph|file)s?\b/i.exec(question.replace(/\b(this|the) file\b/gi, ""))?.[1];
  if (named !== undefined) return `${named.toLowerCase()}s` as Unit;
  const files = filesIn(doc);
  if (files.length > 1) return files.every((file) => originOf(file)?.path.endsWith(".log")) ? "lines" : "files";
  if (/^(?!.*\b(each|every|all|how many)\b).*\bthis\b/is.test(question)) return "whole";
  const blocks = doc
    .toString()
    .trim()
    .split(/\n\s*\n/);
  const lines = blocks.reduce((all, block) => all + block.split("\n").length, 0);
  return blocks.length > 1 && lines <= blocks.length * LONGEST_PARAGRAPH ? "paragraphs" : "lines";
}

const ADDED_TYPES = {
  bool: "bool",
  number: "number",
  date: "date",
  text: "text",
  oneOf: "text",
  anyOf: "list",
} as const;

export function withColumn(table: InputTable, added: Column): InputTable {
  const { name, type } = added;
  const choices = "labels" in type && type.labels.length > 0 ? type.labels : undefined;
  const column = {
    name,
    header: name,
    type: ADDED_TYPES[type.kind],
    isOptional: true,
    values: [],
    written: [],
    choices,
    isProse: false,
    added,
  };
  const at = table.columns.findIndex((one) => one.name === name);
  return { ...table, columns: at < 0 ? [...table.columns, column] : table.columns.with(at, column) };
}

export function columnAt(
  tables: readonly SqlTable[],
  base: { readonly table: string; readonly column: string } | undefined,
): InputColumn | undefined {
  const table = (tables as readonly InputTable[]).find(({ name }) => name === base?.table);
  return table?.columns.find(({ name }) => name === base?.column);
}
