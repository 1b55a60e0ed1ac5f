import type * as Sql from "sqlite3-parser";
import { present } from "../../base/diagnostics/fault.js";
import { freeName, plainName, sqlName } from "../../sql/names.js";
import { argumentsOf, constantOf, isCall, nameOf, nodesIn, type Call } from "../../sql/parse.js";
import { Printer } from "../../sql/print.js";
import type { Resolved, Source } from "../../sql/resolve.js";
import { labelsIn, type Column } from "./column.js";
import { withColumn, type InputTable } from "./input.js";
import { Objection } from "./objection.js";
import { COMMON, wordsOf } from "./words.js";

/** The functions with which a query asks for a column. A small model manages these better than a list beside the query. */
export const READERS = {
  yes_no: "bool",
  one_of: "oneOf",
  any_of: "anyOf",
  number_in: "number",
  date_in: "date",
  text_in: "text",
} as const;

export const isReader = (node: Sql.AstNode): node is Call => isCall(node, ...Object.keys(READERS));

const WORDS_IN_A_NAME = 3;

/** No number answers "Is it about billing?". */
const YES_OR_NO = /^(is|was|are|were|does|did)\b(?!.*(\d|\b(how|what|amount|number|scale)\b))/is;

/** Turns each call of a reader into a column of its table. So every column that is added is used. */
export function lifted(query: Resolved, given: readonly string[] | undefined): { text: string; tables: InputTable[] } {
  const nodes = nodesIn(query.parsed.root);
  const tables = [...query.tables] as InputTable[];
  const aliases = new Map(
    nodes.flatMap((node) =>
      node.type === "ExprResultColumn" && node.alias ? [[node.expr, node.alias.name.text] as const] : [],
    ),
  );
  const names = new Map<Sql.AstNode, string>();
  const texts = new Map<Sql.AstNode, string>();
  for (const call of nodes.filter(isReader)) {
    const { source, table, ...wanted } = wantedBy(call, query, given);
    const at = tables.findIndex(({ name }) => name === table);
    const taken = tables.flatMap(({ columns }) => columns.map(({ name }) => name));
    const same = present(tables[at]).columns.find(({ added }) => added && meaningOf(added) === meaningOf(wanted));
    const others = [...aliases].flatMap(([expr, alias]) => (expr === call ? [] : [alias.toLowerCase()]));
    const telling = wordsOf(wanted.question).filter((word) => !COMMON.has(word) && !table.startsWith(word));
    const name =
      same?.name ??
      freeName(plainName(aliases.get(call) ?? (telling.slice(0, WORDS_IN_A_NAME).join(" ") || "answer")), [
        ...taken,
        ...others,
      ]);
    if (same === undefined) tables[at] = withColumn(present(tables[at]), { ...wanted, name, isGuess: true });
    const isAlone = [...query.cores.values()].every(({ sources }) => sources.length <= 1) && !source.node.alias;
    names.set(call, name);
    texts.set(call, isAlone || source.name.startsWith("_") ? name : `${sqlName(source.name)}.${name}`);
  }
  const printer = new Printer(query.parsed, (node) => {
    const isRenamed = node.type === "ExprResultColumn" && node.alias && names.get(node.expr) === node.alias.name.text;
    return texts.get(isRenamed ? node.expr : node);
  });
  return { text: printer.query(), tables };
}

/** Two columns with the same meaning have the same cells, whatever their names. */
export function meaningOf({ type, question, reads }: Omit<Column, "name">): string {
  return JSON.stringify([type.kind, "labels" in type ? type.labels.toSorted() : [], question, reads.toSorted()]);
}

function wantedBy(
  call: Call,
  query: Resolved,
  given: readonly string[] | undefined,
): Omit<Column, "name"> & { source: Source; table: string } {
  const name = nameOf(call) as keyof typeof READERS;
  const items = argumentsOf(call);
  const [question, ...labelled] = items.map(constantOf).filter((item) => typeof item === "string");
  const kind = name === "number_in" && YES_OR_NO.test(question ?? "") ? "bool" : READERS[name];
  const fields = items.flatMap((item) => nodesIn(item)).flatMap((node) => query.references.get(node) ?? []);
  const [{ source, field } = {}] = fields;
  const isOfOneRow = fields.every((one) => one.source === source && one.field.base?.table === field?.base?.table);
  const isPlain = (column: string | undefined): boolean =>
    (query.tables as InputTable[]).some(
      (table) => table.name === field?.base?.table && table.columns.some((one) => one.name === column && !one.added),
    );
  const reads = [...new Set(fields.map((one) => one.field.base?.column ?? ""))];
  const isNested = items.some((item) => nodesIn(item).some(isReader));
  if (!question?.trim() || !source || !field?.base || !isOfOneRow || isNested || !reads.every(isPlain))
    throw new Objection(`${name} needs a question in quotes, and columns of one row of one table`);
  const common = { source, table: field.base.table, question: question.trim(), reads };
  if (kind !== "oneOf" && kind !== "anyOf" && labelled.some((text) => text.includes("|")))
    throw new Objection(`${name} takes no labels`, { advice: "to count by label, group by one_of(…)" });
  if (kind !== "oneOf" && kind !== "anyOf") return { ...common, type: { kind } };
  const labels = given ?? labelsIn(labelled.join("|"));
  // With one label alone, every item would get it.
  return {
    ...common,
    type: { kind, labels: labels.length === 1 ? [...labels, labels[0] === "other" ? "none" : "other"] : labels },
  };
}
