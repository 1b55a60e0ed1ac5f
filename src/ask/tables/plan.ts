import * as E from "fp-ts/lib/Either.js";
import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../base/diagnostics/fault.js";
import { didYouMean, quoted } from "../../base/diagnostics/wording.js";
import { LamrunError } from "../../session/errors.js";
import { freeName } from "../../sql/names.js";
import type { Inquiry } from "../descriptor.js";
import { isModestModel } from "../model-size.js";
import { checked, type Checked, type Checking } from "./check.js";
import { parseColumn, type Column } from "./column.js";
import { columnAt, withColumn, type Input, type InputTable } from "./input.js";
import { meaningOf } from "./lift.js";
import type { Memory, Remembered } from "./memory.js";
import { Objection } from "./objection.js";
import { queryByRule } from "./rules.js";
import { COMMON, touches, wordsOf } from "./words.js";
import { writeQuery } from "./write.js";

/** The checked query for a question: the user's, the rules' or the model's. */
export async function queryFor(inquiry: Inquiry, input: Input, memory: () => Promise<Memory>): Promise<Checked> {
  try {
    return await planned(inquiry, input, memory);
  } catch (thrown) {
    if (thrown instanceof Fault) throw new LamrunError([thrown.diagnostic]);
    if (!(thrown instanceof Objection)) throw thrown;
    const { hint, query } = thrown.details;
    if (inquiry.settings.sql !== undefined) throw new LamrunError([error("input/sql", thrown.message, { hint })]);
    const notes = [
      ...(query === undefined ? [] : [`the last query was: ${query}`]),
      ...(hint === undefined ? [] : [hint]),
    ];
    throw new LamrunError([
      error("model/unclear-question", `the question is not answered: ${thrown.message}`, {
        notes,
        hint: "reword it, use a stronger model, or say it yourself with --sql and --column",
      }),
    ]);
  }
}

async function planned(inquiry: Inquiry, input: Input, memory: () => Promise<Memory>): Promise<Checked> {
  const { question, settings, route } = inquiry;
  const { sql, labels, smallModel } = settings;
  const [table] = input.tables;
  if (table === undefined)
    throw new Objection("the input has no records", { hint: "for plain text, give `--items lines`" });
  const isLabelling = route.task === "classify" && labels !== undefined && sql === undefined;
  const label: Column = {
    name: freeName(
      "label",
      table.columns.map(({ name }) => name),
    ),
    question,
    reads: [],
    type: { kind: "oneOf", labels: withOther(labels ?? []) },
  };
  const given = [...(settings.columns ?? []).map(parsed), ...(isLabelling ? [label] : [])];
  const tables = [...withGiven(input.tables, given, smallModel === true), ...input.parts];
  const checking: Checking = { tables, today: today(), labels, isSample: inquiry.session.options.trial !== undefined };
  const usesGiven = ({ query }: Checked): void => {
    const used = query.taken.map(({ field }) => columnAt(query.tables, field.base)?.added?.name);
    const idle = given.find(({ name }) => !used.includes(name));
    if (idle) throw new Objection(`the query does not use the column ${quoted(idle.name)}`);
  };
  const isWritten = sql === undefined && question !== "" && !isLabelling;
  if (isWritten && !smallModel) {
    // A modest model that is shown a column will use it, whatever was asked.
    const isModest = isModestModel((await inquiry.session.models()).usual);
    const earlier = (await memory()).columnsFor(question).filter((kept) => !isModest || mayConcern(question, kept));
    const remembering = tables.map((one) =>
      earlier.filter((kept) => kept.table === one.name).reduce((so, { column }) => withKept(so, column), one),
    );
    return writeQuery(inquiry, input, { ...checking, tables: remembering }, usesGiven);
  }
  if (!isWritten && sql === undefined && input.tables.length > 1)
    throw new Objection("the input has several tables, and no query says which is meant");
  const text =
    sql ??
    (isWritten
      ? queryByRule(inquiry, { ...input, tables: tables.slice(0, input.tables.length) })
      : `SELECT * FROM ${table.name}`);
  const query = checked(text, checking);
  usesGiven(query);
  return query;
}

/** Whether a question has a label of this column, or half of the words that tell it from others. */
function mayConcern(question: string, { table, column: { name, question: asked, type, reads } }: Remembered): boolean {
  const general = ["about", table, ...reads].join(" ");
  const isNamed = (text: string): boolean => {
    const telling = wordsOf(text).filter((word) => !COMMON.has(word) && !touches(general, word));
    return 2 * telling.filter((word) => touches(question, word)).length >= Math.max(1, telling.length);
  };
  return [name, asked, ...("labels" in type ? type.labels : [])].some(isNamed);
}

const withOther = (labels: readonly string[]): readonly string[] =>
  labels.length === 1 ? [...labels, labels[0] === "other" ? "none" : "other"] : labels;

/** On the user's own clock. */
function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

const badColumn = (written: string, why: string, hint?: string): Fault =>
  new Fault(error("input/option", `the column ${quoted(written)} cannot be added: ${why}`, { hint }));

function parsed(written: string): Column {
  const column = parseColumn(written);
  if (E.isRight(column)) return column.right;
  throw badColumn(written, column.left, "for example, --column 'topic : billing|bug|other = What is it about?'");
}

function withKept(table: InputTable, column: Column): InputTable {
  const names = table.columns.map(({ name }) => name);
  const isThere = table.columns.some(({ added }) => added && meaningOf(added) === meaningOf(column));
  return isThere || !column.reads.every((name) => names.includes(name))
    ? table
    : withColumn(table, { ...column, name: freeName(column.name, names) });
}

/** Each column is offered in every table that has its fields. Only where the query uses it is it filled. */
function withGiven(tables: readonly InputTable[], given: readonly Column[], isSmall: boolean): InputTable[] {
  return given.reduce(
    (so, column) => {
      const has = ({ columns }: InputTable, name: string): boolean =>
        columns.some((one) => one.name === name && !one.added);
      const known = so.flatMap(({ columns }) => columns.map(({ name }) => name));
      if (known.includes(column.name)) throw badColumn(column.name, "there is already a column of that name");
      const fits = (table: InputTable): boolean => column.reads.every((name) => has(table, name));
      if (!so.some(fits)) {
        const absent = column.reads.find((name) => !known.includes(name)) ?? present(column.reads[0]);
        throw badColumn(
          column.name,
          `no table has the field ${quoted(absent)}, with the others that it reads`,
          didYouMean(absent, known),
        );
      }
      return so.map((table) =>
        fits(table)
          ? withColumn(table, {
              ...column,
              reads: column.reads.length > 0 ? column.reads : fieldsToShow(table, isSmall),
            })
          : table,
      );
    },
    [...tables],
  );
}

/** Ids say nothing of what a row means. A very small model is put off by anything but its sentences. */
export function fieldsToShow({ columns }: InputTable, isSmall: boolean): string[] {
  const own = columns.filter(({ added }) => !added);
  const options = [
    isSmall ? own.filter(({ isProse }) => isProse) : [],
    own.filter(({ name }) => !/(^|_)id$/.test(name)),
    own,
  ];
  return (options.find(({ length }) => length > 0) ?? []).map(({ name }) => name);
}
