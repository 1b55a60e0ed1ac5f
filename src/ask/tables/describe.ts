import { grouped, shortened } from "../../base/diagnostics/wording.js";
import { sqlText } from "../../sql/names.js";
import type { SqlType, SqlValue } from "../../sql/query.js";
import type { InputColumn, InputTable } from "./input.js";

const DECLARED: Readonly<Record<SqlType, string>> = {
  number: "REAL",
  bool: "BOOLEAN",
  text: "TEXT",
  date: "DATE",
  time: "DATETIME",
  list: "JSON",
  any: "TEXT",
};

/** The tables as a model is shown them. Without `hasValues`, it has only the columns' names and types. */
export function describeTables(tables: readonly InputTable[], hasValues = true): string {
  const described = tables.map(({ name, count, columns }) => {
    const lines = columns.map(
      (one) => `  ${one.name} ${DECLARED[one.type]},${hasValues || one.added ? ` -- ${about(one)}` : ""}`,
    );
    return `CREATE TABLE ${name} ( -- ${grouped(count)} rows\n${lines.join("\n")}\n);`;
  });
  return described.join("\n");
}

const shown = (text: string, most: number): string => sqlText(shortened(text.replace(/\s+/g, " "), most));

function about(column: InputColumn): string {
  const { added, choices, isOptional } = column;
  if (added)
    return [added.question.replace(/\s+/g, " "), ...(choices ? [choices.map(sqlText).join(", ")] : [])].join(" ");
  return `${valuesOf(column)}${isOptional ? ", or NULL" : ""}`;
}

function valuesOf({ type, values, choices, isProse }: InputColumn): string {
  const filled = values.filter((value) => value !== null);
  const [first] = filled;
  if (first === undefined) return "empty";
  if (type === "bool") return "1 or 0";
  if (choices) return choices.map((choice) => shown(choice, 40)).join(", ");
  if (isProse) return `free text, like ${shown(String(first), 70)}`;
  if (type === "text")
    return `like ${[...new Set([first, filled.at(-1)])].map((one) => shown(String(one), 40)).join(", ")}`;
  return rangeOf(filled).join(" to ");
}

export function rangeOf(values: readonly SqlValue[]): SqlValue[] {
  const filled = values.filter((value) => value !== null);
  return filled.length === 0
    ? []
    : [filled.reduce((a, b) => (b < a ? b : a)), filled.reduce((a, b) => (b > a ? b : a))];
}
