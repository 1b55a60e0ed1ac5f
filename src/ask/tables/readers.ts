import type * as Sql from "sqlite3-parser";
import { sqlText } from "../../sql/names.js";
import { argumentsOf, conjunctsOf, constantOf, isCall, nodesIn } from "../../sql/parse.js";
import { Printer } from "../../sql/print.js";
import type { Resolved } from "../../sql/resolve.js";
import { testsIn } from "./constants.js";
import { isForMeaning, LITERALLY } from "./grounding.js";
import { columnAt } from "./input.js";
import { positionOf, wordsOf } from "./words.js";

/** Rewrites for a query that goes by the letters of sentences, where the question is about what they mean. */
export const READER_MENDS = [withReaderForPattern, withReaderForGroups, withLabelTested];

/** One search of sentences for a phrase of the question becomes a reader, which the model would not write when told to. */
function withReaderForPattern(query: Resolved, question: string): string {
  const [only, second] = testsIn(query).filter((test) => isForMeaning(test, question));
  const topic = /^%([\p{L} ]+)%$/u.exec(String(only?.constant))?.[1];
  return new Printer(query.parsed, (node) =>
    node.type === "LikeExpr" &&
    node.rhs === only?.other &&
    !second &&
    topic &&
    positionOf(topic, wordsOf(question)) >= 0
      ? `${node.not ? "NOT " : ""}yes_no(${sqlText(questionOn(topic, question))}, ${new Printer(query.parsed).text(node.lhs)})`
      : undefined,
  ).query();
}

/** What to ask of one row, in the user's own words where they allow it. A topic has only letters and spaces. */
function questionOn(topic: string, question: string): string {
  const verbs = "are|is|were|was|sound|seem|complain|say|mention|report|ask|praise|describe";
  const between = "(?:(?:that|about|for|of|an?|the|our|their|we|they|it|\\w+ly|very) )*";
  const after = (verb: string, gap: string): RegExpExecArray | null =>
    new RegExp(`\\b(${verb})(?:s|e?d)? (${gap}${topic}\\p{L}*)`, "iu").exec(question);
  const [, verb, rest] = after(verbs, between) ?? after("say|complain|report", "(?:\\w+ ){1,4}") ?? [];
  if (verb === undefined) return `Is it about ${topic}?`;
  return /^(are|is|were|was)$/i.test(verb) ? `Is it ${rest}?` : `Does it ${verb.toLowerCase()} ${rest}?`;
}

const TOPICS = /\b(complaint|issue|problem|theme|topic|reason|concern|request|suggestion)s?\b/i;
const REPEATS = /\b(duplicat\w+|repeat\w*|same|identical|exact\w*|twice|once|times)\b/i;

/** The share of different sentences above which a count of equal ones says nothing. */
const MOSTLY_DISTINCT = 0.9;

/** "The top three complaints" are topics, and not the three sentences that are most often repeated. */
function withReaderForGroups(query: Resolved, question: string): string {
  const core = query.cores.size === 1 ? query.cores.get(query.parsed.root.select) : undefined;
  const [term, second] = core?.node.groupBy ?? [];
  const key = core && term && !second ? query.meaningOf(term, core) : undefined;
  const base = key && query.references.get(key)?.field.base;
  const column = columnAt(query.tables, base);
  const noun = TOPICS.exec(question)?.[1]?.toLowerCase();
  const isMeant =
    column?.isProse === true &&
    !column.choices &&
    (noun !== undefined || new Set(column.values).size >= MOSTLY_DISTINCT * column.values.length) &&
    nodesIn(query.parsed.root).some((node) => isCall(node, "count")) &&
    !LITERALLY.test(question) &&
    !REPEATS.test(question);
  const uses: (Sql.AstNode | undefined)[] = [term, ...query.fields.map(({ expr }) => expr)];
  const asked = sqlText(noun === undefined ? "What is it about?" : `What is its ${noun}?`);
  return new Printer(query.parsed, (node, printer) =>
    isMeant && uses.includes(node) && query.references.get(node)?.field.base?.column === column.name
      ? `one_of(${asked}, 'other', ${printer.plain(node)})`
      : undefined,
  ).query();
}

/** `WHERE one_of(…, 'staff', …)` tests for its only label. */
function withLabelTested(query: Resolved): string {
  const conditions: Sql.AstNode[] = [...query.cores.values()].flatMap(({ node }) => conjunctsOf(node.whereClause));
  return new Printer(query.parsed, (node, printer) => {
    if (!conditions.includes(node) || !isCall(node, "one_of")) return undefined;
    const [, label, another] = argumentsOf(node).flatMap((item) => constantOf(item) ?? []);
    return typeof label === "string" && !label.includes("|") && another === undefined
      ? `${printer.plain(node)} = ${sqlText(label)}`
      : undefined;
  }).query();
}
