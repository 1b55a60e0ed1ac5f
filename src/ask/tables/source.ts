import { present } from "../../base/diagnostics/fault.js";
import { Text } from "../../base/text/text.js";
import { List } from "../../machine/values/list.js";
import { tablesUsed } from "../../sql/engine.js";
import { freeName } from "../../sql/names.js";
import type { SqlColumn } from "../../sql/query.js";
import { literal } from "../program/literal.js";
import type { Unit } from "../tasks.js";
import type { Column } from "./column.js";
import { wantedQuery, type Filling } from "./filling.js";
import type { InputTable } from "./input.js";
import { resultColumns, resultFields } from "./result-source.js";
import { rowsCounted } from "./scope.js";
import type { Writing } from "./writing.js";

// Names come from `plainName`, and every text goes through `literal`, so nothing that was asked can become code.

const quote = (text: string): string => literal(Text.of(text));

export function block(text: string): string {
  if (!text.includes("\n")) return quote(text);
  const lines = text.split("\n").map((line) => quote(line).slice(1, -1).replace(/^ | $/g, "\\u0020"));
  return `"""\n${lines.join("\n")}\n"""`;
}

const TYPES = { number: "Num", bool: "Bool", text: "Text", date: "Date", time: "Time", list: "[Text]", any: "Text" };

const rowType = (columns: readonly SqlColumn[]): string =>
  `{${columns.map(({ name, type, isOptional }) => `${name} : ${isOptional ? "Option " : ""}${TYPES[type]}`).join(", ")}}`;

interface Reading {
  /** What asks about a batch of rows, and what makes one answer of a long row's pieces. */
  readonly rows: readonly [read: string, settle: string];
  /** The kind of a file's cell, and what reads its value. */
  readonly files: readonly [kind: string, parse: string];
}

const READINGS: Readonly<Record<Column["type"]["kind"], Reading>> = {
  bool: { rows: ["yesNo", "anyPiece"], files: ["YesNo", "asTruth"] },
  oneOf: { rows: ["oneOf", "mostPieces"], files: ["OneOf", "Some"] },
  anyOf: { rows: ["anyOf", "allPieces"], files: ["AnyOf", "asLabels"] },
  number: { rows: ["numberIn", "agreeingPieces"], files: ["Number", "parseNum"] },
  date: { rows: ["dateIn", "agreeingPieces"], files: ["Day", "parseDate"] },
  text: { rows: ["textIn", "agreeingPieces"], files: ["Words", "Some"] },
};

/** A name that starts with `_` is not seen from another file. */
export const stem = (name: string): string => name.replace(/^_/, "n");

/** For each column that is filled, what its definitions and its field of `added` are called. */
export function fillingNames(fillings: readonly Filling[]): string[] {
  const names: string[] = [];
  for (const { column } of fillings) names.push(freeName(stem(column.name), names));
  return names;
}

/** The tables that the query reads, each with the columns that it or the model needs. */
function tablesRead({ query, tables, fillings }: Writing): InputTable[] {
  return tablesUsed(query).map((used) => {
    const table = present(tables.find(({ name }) => name === used.name));
    const shown = fillings.flatMap((filling) => (filling.table === table ? filling.column.reads : []));
    const names = [...used.columns.map(({ name }) => name), ...shown];
    return { ...table, columns: table.columns.filter(({ name }) => names.includes(name)) };
  });
}

export function asWritten({ source }: InputTable, unit: Unit): string {
  return unit === "records" ? `(rowAsWritten ${quote(source)} doc)` : "(itemAt (itemsIn doc))";
}

export function tableSource({ name, source, columns }: InputTable, unit: Unit): string {
  const fields = columns.filter(({ added }) => !added);
  const picked = fields.map((field) => `${field.name} = row.${field.name}`).join(", ");
  const rows =
    unit === "records" ? `table ${quote(source)} doc` : `itemsIn doc |> map asRow |> map (λrow. {${picked}})`;
  return `let ${stem(name)}Table doc : [${rowType(fields)}] = ${rows}`;
}

/** Only a column of a few labels can be learnt, and a file is too long for its embedding to say much. */
export function isDistilled({ type }: Column, { unit, agreement = 1 }: Pick<Writing, "unit" | "agreement">): boolean {
  return agreement < 1 && unit !== "files" && (type.kind === "bool" || "labels" in type);
}

function columnSource(filling: Filling, name: string, tables: readonly InputTable[], writing: Writing): string {
  const [{ table, column }, { unit, agreement }] = [filling, writing];
  const { type } = present(table.columns.find((one) => one.name === column.name));
  const labels = "labels" in column.type ? literal(List.of(column.type.labels.map((label) => Text.of(label)))) : "";
  const {
    rows: [read, settle],
    files: [kind, parse],
  } = READINGS[column.type.kind];
  const [isFiles, question] = [unit === "files", quote(column.question)];
  const known = freeName(
    "known",
    tables.map((one) => one.name),
  );
  const given = [...tables.map((one) => `${one.name} = ${stem(one.name)}Table doc`), `${known} = ${name}Known`];
  const wanted = wantedQuery(filling, [`rowid NOT IN (SELECT n FROM ${known})`]);
  const cells = isDistilled(column, writing) ? `cellsDistilled ${agreement}` : "cellsBy";
  const fill = isFiles ? `cellsIn ${name}Reader ${parse}` : `${cells} ${name}Reader ${settle}`;
  return `
    --| Cells that need not be asked for. \`ask\` gives those in its cache.
    param ${name}Known : [{n : Num, value : Option ${TYPES[type]}${isFiles ? ", evidence : [Citation]" : ""}}] = []

    let ${name}Wanted doc : [Wanted] = sql ${block(wanted)} {${given.join(", ")}}

    let ${name}Reader ${isFiles ? `= {name = ${quote(column.name)}, ask = ${question}, kind = ${kind} ${labels}}` : `texts = ${read} ${question} ${labels} texts`}

    let ${name}Filled doc = append ${name}Known (${fill} ${asWritten(table, unit)} (${name}Wanted doc))`;
}

/** A table with its added columns. It leaves out what only the model reads, which a plan would have to measure again. */
function joinSource(table: InputTable, { query, fillings }: Writing, names: readonly string[]): string {
  const id = stem(table.name);
  const own = fillings.flatMap(({ table: { name }, column }, at) =>
    name === table.name ? [{ column, cells: `${names[at]}Cells`, as: `c${at + 1}` }] : [],
  );
  if (own.length === 0) return `let ${id}Rows = ${id}Table doc in`;
  const used = present(tablesUsed(query).find(({ name }) => name === table.name)).columns;
  const columns = table.columns.filter((column) => used.some(({ name }) => name === column.name));
  const selected = columns.map(({ name }) => {
    const cells = own.find(({ column }) => column.name === name);
    return cells ? `${cells.as}.value AS ${name}` : `t.${name}`;
  });
  const join = [
    `SELECT ${selected.join(", ")}`,
    `FROM t ${own.map(({ as }) => `LEFT JOIN ${as} ON ${as}.n = t.rowid`).join(" ")}`,
    "ORDER BY t.rowid",
  ];
  const given = own.map(({ as, cells }) => `${as} = ${cells}`).join(", ");
  return `let ${id}Rows : [${rowType(columns)}] = sql ${block(join.join("\n"))} {t = ${id}Table doc, ${given}} in`;
}

function resultSource(writing: Writing, tables: readonly InputTable[], names: readonly string[]): string {
  const { query, unit, task, text, mostRows } = writing;
  const counted = rowsCounted(query);
  const where = counted?.condition === undefined ? "" : ` WHERE ${counted.condition}`;
  const evidence =
    unit === "files" && names.length > 0
      ? `flatten [${names.map((name) => `evidenceOf counted ${name}Cells`).join(", ")}]`
      : `citing ${counted ? asWritten(counted.table, unit) : '(λ_. "")'} ${task === "classify" ? "counted" : "(take 3 counted)"}`;
  return `
    let resultOf doc =
      ${[...names.map((name) => `let ${name}Cells = ${name}Filled doc in`), ...tables.map((table) => joinSource(table, writing, names))].join("\n")}
      let tables = {${tables.map(({ name }) => `${name} = ${stem(name)}Rows`).join(", ")}} in
      let found : [${rowType(resultColumns(writing))}] = sql ${block(text)} tables in
      let rows = ${mostRows === undefined ? "found" : `take ${Math.floor(mostRows)} found`} in
      let counted : [Num] = ${counted ? `sql ${quote(`SELECT rowid FROM ${counted.table.name}${where} ORDER BY 1`)} tables` : "[]"} in
      {${resultFields(writing, evidence).join(", ")},
      added = {${names.map((name) => `${name} = ${name}Cells`).join(", ")}}}`;
}

/** The modules that programs/tasks/query imports. */
export function modulesFor(writing: Writing): Record<string, string> {
  const { fillings, unit, isSingly } = writing;
  const [tables, names] = [tablesRead(writing), fillingNames(fillings)];
  const reading =
    unit === "files"
      ? ["cells/kinds", "cells/main", "columns/files"]
      : ["columns/main", isSingly ? "columns/single" : "columns/prompts"];
  const parts = [
    ...(unit === "records" ? [] : ["items"]),
    ...(names.length > 0 ? ["columns/wanted", ...reading] : []),
    ...(fillings.some(({ column }) => isDistilled(column, writing)) ? ["columns/distilled"] : []),
    "showing",
  ];
  const imports = parts.map((part) => `import "../parts/${part}.lam"`);
  const generated = [
    ...imports,
    ...tables.map((table) => tableSource(table, unit)),
    ...fillings.map((filling, at) => columnSource(filling, present(names[at]), tables, writing)),
    resultSource(writing, tables, names),
  ];
  const each = (part: (name: string, table: InputTable) => string): string =>
    `[${fillings.map(({ table }, at) => part(present(names[at]), table)).join(", ")}]`;
  const probes = [
    ...imports,
    'import "generated.lam"',
    `let emptyCalls = ${each((name) => (unit === "files" ? `cellFraming [${name}Reader]` : `count (${name}Reader ["", ""])`))}`,
    `let wantedIn doc : [[{text : Text, rows : [Num]}]] = ${each((name) => `${name}Wanted doc`)}`,
    `let callsFor doc = sum ${each((name, table) => `callsOn ${asWritten(table, unit)} (${name}Wanted doc)`)}`,
  ];
  return { "generated.lam": generated.join("\n\n"), "probes.lam": probes.join("\n") };
}
