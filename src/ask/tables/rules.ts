import { listed, quoted } from "../../base/diagnostics/wording.js";
import { sqlText } from "../../sql/names.js";
import type { Inquiry } from "../descriptor.js";
import type { Input, InputColumn, InputTable } from "./input.js";
import { Objection } from "./objection.js";
import { conditionsIn, escaped, labelsIn, Unread, type Subject } from "./rule-parts.js";
import { wordsOf } from "./words.js";

// A very small model cannot write SQL. For such a model these rules write it, from plain English. Each takes the words
// that it reads out of the question, and a question with any word left that could matter is refused.

/** These add nothing to a query. "Not", "or", "first" and "month" are left out on purpose. */
const NEUTRAL = new Set(
  `a an the this that these of in on at as to for from with and all only among above following is are was were be has have
  had do does did should there here it what s count please about label labels labelled labeled classified represented
  associated occur occurs occurring occuring appear appears belong belongs came come consider subset question data table
  point points item items row rows line lines record records entry entries instance instances paragraph paragraphs file
  files id ids inclusive`.split(/\s+/),
);

/** A sentence about the form of the answer. */
const FORM = /(?<=^|[.?]\s+)(give your (final )?answer|(reply|respond|answer) (with|in|as)\b)[^]*?(\.(?=\s+[A-Z])|$)/gi;

const MEASURES: Readonly<Record<string, string>> = {
  total: "SUM",
  sum: "SUM",
  average: "AVG",
  mean: "AVG",
  median: "median",
  highest: "MAX",
  largest: "MAX",
  maximum: "MAX",
  lowest: "MIN",
  smallest: "MIN",
  minimum: "MIN",
};

export function queryByRule({ question, settings, route }: Inquiry, { tables, preamble }: Input): string {
  const [table, another] = tables;
  if (table === undefined || another !== undefined || route.task === "pairwise")
    throw new Objection(
      "a model this small cannot write a query, and the rules that stand in for it read one table and list no pairs",
    );
  const { labels: stated, rest } = labelsIn(question, preamble);
  const labels = settings.labels ?? stated;
  const own = table.columns.filter(({ added }) => !added);
  const seen = (own.some(({ isProse }) => isProse) ? own.filter(({ isProse }) => isProse) : own)
    .map(({ name }) => name)
    .join(", ");
  const label: Subject | undefined =
    labels.length > 0
      ? { sql: `one_of('What is the topic of this message?', ${sqlText(labels.join("|"))}, ${seen})`, values: labels }
      : undefined;
  const unread = new Unread(rest.replace(FORM, " "), table);
  const query = route.task === "classify" ? labelling(unread, table, label) : counting(unread, table, label, seen);
  const nouns = wordsOf(`${table.name} ${preamble}`).filter((word) => word.endsWith("s") || word === table.name);
  nouns.push(
    ...own.flatMap(
      ({ name }) =>
        /^(.+)_id$/
          .exec(name)
          ?.slice(1)
          .map((noun) => `${noun}s`) ?? [],
    ),
  );
  const left = wordsOf(unread.text).filter((word) => !NEUTRAL.has(word) && !nouns.includes(word.replace(/s?$/, "s")));
  if (left.length === 0) return query;
  throw new Objection(
    `a model this small cannot write a query, and the rules that stand in for it cannot account for ${listed([...new Set(left)].slice(0, 6).map(quoted), "and")}`,
  );
}

function labelling(unread: Unread, table: InputTable, label: Subject | undefined): string {
  if (label === undefined) throw new Objection("it names no labels");
  unread.take(
    /\b(label|classify|categori[sz]e|tag)( (each|every|all|the|this|these)\b)*( (?!as\b|into\b)\w+)?( into)?/i,
  );
  return `SELECT *, ${label.sql} AS ${table.columns.some(({ name }) => name === "label") ? "new_label" : "label"} FROM ${table.name}`;
}

function counting(unread: Unread, table: InputTable, label: Subject | undefined, seen: string): string {
  const isNumber = ({ type, refusal }: InputColumn): boolean => type === "number" || refusal !== undefined;
  const [question, isAny] = [unread.text, (): boolean => true];
  const distinct = unread.field("how many (?:different|distinct|unique|(?:kinds|sorts|types) of)", isAny);
  const measure = unread.field(`(${Object.keys(MEASURES).join("|")})(?: of)?(?: the)?`, isNumber);
  if (measure?.cue === "average" || measure?.cue === "mean") unread.take(/\bper (row|record|item)\b/i);
  const rivals = label && rivalsIn(unread, label);
  const where = conditionsIn(unread, table, rivals ? undefined : label);
  const byLabel = (): string | undefined =>
    label &&
    unread.take(/\b(by|per|each|which)( of (these|the))? (labels?|categor(y|ies)|topics?|kinds?|class(es)?)\b/i) &&
    label.sql;
  const group =
    unread.field("(?:by|per|each|which|what|(?<=most |least )(?:common|frequent))", ({ isProse }) => !isProse)?.column
      .name ?? byLabel();
  const [extreme, second, end = ""] =
    (group && unread.take(/\b(second )?(most|least|fewest|highest|lowest)( common| frequent(ly)?| often)?\b/i)) || [];
  // In "how many reviews are negative", the noun names the items, and the rest is for a reader to tell of each.
  const namesValues = unread.peek("how many", isAny) || /\bhow many (day|week|month|year)s\b/i.test(unread.text);
  const counts = namesValues
    ? undefined
    : unread.take(
        /\b(how many( of (the|these))?( (?!are\b|were\b)\w+(?= +(are|were|mention|is|was|have|had|came|come|do|did|in|from|per|by|for)\b))?|(the )?number of|^\s*count( the)?)/i,
      );
  const isProse = table.columns.some((column) => column.isProse);
  if (counts && !label && !group && isProse) where.push(...traitIn(unread, table, seen));
  if (extreme && counts) throw new Objection("it asks for both a figure and the group that has it");
  const from = `FROM ${table.name}${where.length > 0 ? ` WHERE ${where.join(" AND ")}` : ""}`;
  if (rivals && (distinct || measure || counts || group)) throw new Objection("it asks for two figures");
  if (rivals) {
    const [one, other] = rivals.map((name) => `SUM(${label.sql} = ${sqlText(name)})`);
    const said = (relation: string): string => sqlText(rivals.join(` ${relation} `));
    const level = `iif(${one} < ${other}, ${said("is less common than")}, ${said("has the same frequency as")})`;
    return `SELECT iif(${one} > ${other}, ${said("is more common than")}, ${level}) AS comparison ${from}`;
  }
  if (!distinct && !measure && !counts && !extreme)
    throw new Objection(
      "a model this small cannot write a query, and the rules that stand in for it find no count, total or average in it",
    );

  const figure = distinct
    ? `COUNT(DISTINCT ${distinct.column.name})`
    : measure
      ? `${MEASURES[measure.cue]}(${measure.column.name})`
      : "COUNT(*)";
  if (group && measure && !extreme && /^\W*(which|who)\b/i.test(question))
    throw new Objection("it could mean the group with the highest total, or the one with the highest single row");
  if (distinct && measure) throw new Objection("it asks for two figures");
  if (group === undefined) return `SELECT ${figure} ${from}`;
  const named = group === label?.sql ? `${group} AS category` : group;
  if (!extreme) return `SELECT ${named}, ${figure} ${from} GROUP BY 1 ORDER BY 2 DESC`;
  return `SELECT ${named} ${from} GROUP BY 1 ORDER BY ${figure}${/most|highest/i.test(end) ? " DESC" : ""} LIMIT 1${second ? " OFFSET 1" : ""}`;
}

/** The two labels of "Is A more common than B?" */
function rivalsIn(unread: Unread, { values }: Subject): string[] | undefined {
  const name = `(?:label )?['"]?(${values.map(escaped).join("|")})['"]?`;
  const relation = "(?:more|less) (?:common|frequent)(?:, less common, or the same frequency as| than)";
  return unread.take(new RegExp(`${name} ${relation} ${name}`))?.slice(1);
}

function traitIn(unread: Unread, table: InputTable, seen: string): string[] {
  const [, verb = "", trait = ""] =
    /\b(are|were|mention) +([\p{L}-]+(?: [\p{L}-]+)*)\s*(?=[?.]|$)/iu.exec(unread.text) ?? [];
  const words = wordsOf(trait);
  const isComputed = /\b(there|not?|and|or|than|each|per|by|over|under|before|after|last|this|most|least)\b/i.test(
    trait,
  );
  const namesField = table.columns.some(({ name }) =>
    wordsOf(name).some((word) => !NEUTRAL.has(word) && words.includes(word)),
  );
  if (isComputed || namesField || words.every((word) => NEUTRAL.has(word))) return [];
  unread.take(new RegExp(`${verb} +${trait}`, "u"));
  return [
    `yes_no(${sqlText(verb.toLowerCase() === "mention" ? `Does this message mention ${trait}?` : `Is this message ${trait}?`)}, ${seen})`,
  ];
}
