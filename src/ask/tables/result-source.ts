import { present } from "../../base/diagnostics/fault.js";
import { fieldNames } from "../../sql/check.js";
import type { SqlColumn } from "../../sql/query.js";
import type { Field } from "../../sql/resolve.js";
import type { Checked } from "./check.js";
import { columnAt } from "./input.js";
import type { Writing } from "./writing.js";

/** The fields of `value.rows`. Only a list of labels is sure to be a list of texts. */
export function resultColumns({ query }: Checked): Field[] {
  const names = fieldNames(query.fields);
  return query.fields.map((field, at) => ({
    ...field,
    name: present(names[at]),
    type: field.type === "any" || (field.type === "list" && !field.base) ? "text" : field.type,
  }));
}

const SHOW = {
  number: "figure",
  bool: "yesOrNo",
  text: "inOneLine",
  date: "dateText",
  time: "timeText",
  list: '(joinWith "; ")',
  any: "inOneLine",
};

/** The fields of the program's result, from `found`, `rows` and `counted`. */
export function resultFields(writing: Writing, evidence: string): string[] {
  const { task, query, mostRows } = writing;
  const columns = resultColumns(writing);
  const shown = ({ name, type, isOptional }: SqlColumn): string =>
    `${isOptional ? "orBlank " : ""}${SHOW[type]} row.${name}`;
  const each = (what: string): string => `map (λrow. ${what}) rows`;
  const [first, second, third] = columns;
  const label = task === "classify" ? columns.find(({ base }) => columnAt(query.tables, base)?.added) : undefined;
  const pair = task === "pairwise" && first && second && !third ? [shown(first), shown(second)] : undefined;
  const isTie = !second && mostRows === undefined && query.parsed.root.limit !== undefined;
  const isLabelled =
    label !== undefined && query.cores.get(query.parsed.root.select)?.node.columns[0]?.type === "StarResultColumn";
  const [last, keys] = [present(columns.at(-1)), columns.slice(0, -1)];
  const isGroups = keys.length > 0 && last.type === "number" && query.cores.get(query.parsed.root.select)?.isGrouped;
  const others = columns.filter((column) => column !== label && (column.name !== "file" || writing.unit === "records"));

  const lines = pair
    ? each(`["({{${pair[0]}}}, {{${pair[1]}}})"]`)
    : isTie
      ? `[[joinWith ", " (${each(shown(present(first)))})]]`
      : isLabelled
        ? `if count rows == 1 then ${each(`[${shown(label)}]`)} else ${each(`[${[label, ...others].map(shown).join(", ")}]`)}`
        : each(`[${columns.map(shown).join(", ")}]`);
  const groups = isGroups
    ? each(`(joinWith ", " [${keys.map(shown).join(", ")}], row.${last.name})`)
    : "([] : [(Text, Num)])";
  return [
    `answer = inLines (${lines})`,
    "rows = rows",
    "tied = count found - count rows",
    "counted = count counted",
    `groups = ${groups}`,
    ...(task === "classify" ? [`labels = ${label ? each(shown(label)) : "([] : [Text])"}`] : []),
    ...(task === "pairwise"
      ? [`pairs = ${first && second ? each(`(${shown(first)}, ${shown(second)})`) : "([] : [(Text, Text)])"}`]
      : []),
    `evidence = ${evidence}`,
  ];
}
