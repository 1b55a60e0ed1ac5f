import type * as Sql from "sqlite3-parser";
import { quoted } from "../../base/diagnostics/wording.js";
import { argumentsOf, constantOf, isCall, nodesIn } from "../../sql/parse.js";
import { unused, type Case } from "./case.js";
import { serialDays } from "./dates.js";
import { columnAt, type InputColumn } from "./input.js";
import { MEASURE_CHECKS } from "./measure.js";
import { Objection } from "./objection.js";
import { SHARE_CHECKS } from "./shares.js";
import { COMMON, positionOf, touches, withoutNegation, wordsOf } from "./words.js";

/** The query must compute the kind of thing that the question asks for. */
export const FORM_CHECKS = [
  measures,
  ...MEASURE_CHECKS,
  ...SHARE_CHECKS,
  serialDays,
  opposites,
  someone,
  countedTruths,
  order,
  standIns,
  acrossRows,
];

const NEGATION = /\b(not|no|never|without|except|null|false)\b|<|>|!=|\b0\b|'(un|in|non)|''/;

/** What a question's word needs of a query, and how to write it. */
const MEASURES: readonly (readonly [asked: RegExp, written: RegExp, advice: string])[] = [
  [/\bmedian\b/i, /median|percentile/, "use median(…)"],
  [/\b(average|mean)\b/i, /avg|average|mean|\//, "use AVG(…)"],
  [
    /\b(percent(age)?|share|proportion|fraction)\b(?! points)/i,
    /avg\(|\/|percent|pct|share|discount|rate/,
    "divide the part by the whole, as in 100.0 * AVG(condition)",
  ],
  [/\b((each|per|by|which|every) quarter|quarterly)\b/i, /quarter|%m/, "group by quarter(date)"],
  [/\b((each|per|by|which|every) week|weekly)\b/i, /week|%[uvw]|\b7\b/, "group by week(date)"],
  [/\b((each|per|by|which|every) month|monthly)\b/i, /month|%m|substr/, "group by month(date)"],
  [/\bhow many (different|distinct|unique)\b/i, /distinct|group by/, "use COUNT(DISTINCT …)"],
  [/\b(not|never|without|except|excluding|other than)\b|n't\b/i, NEGATION, "keep the question's negation"],
];

function measures({ query, question, said, used }: Case): Objection | undefined {
  const asked = question.replace(/\([^)]*\)/g, " ");
  for (const [word, written, advice] of MEASURES) {
    const found = word.exec(asked)?.[0];
    if (found !== undefined && !written.test(said)) return unused(`"${found}"`, advice);
  }
  const hasFigure =
    query.fields.some(({ type }) => type === "number" || type === "any") || used.some(({ refusal }) => refusal);
  const isOneFigure = /^\W*how many\b(?!.*\b(each|every|per|by|and|or|vs|versus|\w+ly|across|breakdown)\b)/is.test(
    asked,
  );
  const isGrouped = query.cores.get(query.parsed.root.select)?.node.groupBy !== undefined && !query.parsed.root.limit;
  const fails = /^\W*how many\b/i.test(asked) && (!hasFigure || (isOneFigure && isGrouped));
  return fails ? unused('"how many"', "give the count alone") : undefined;
}

/** "Unpaid" names `paid`, and asks for the rows that are not. */
function opposites({ question, said }: Case): Objection | undefined {
  const words = wordsOf(said);
  const lost = wordsOf(question).find((word) => words.includes(withoutNegation(word)) && !words.includes(word));
  return lost === undefined || NEGATION.test(said) ? undefined : unused(`"${lost}"`, "keep the question's negation");
}

function someone({ query, question, columns }: Case): Objection | undefined {
  const isExtreme = query.fields.every(
    ({ expr, type, base }) =>
      expr &&
      isCall(expr, "min", "max") &&
      type === "number" &&
      !touches(question.split(/\s+/).slice(0, 3).join(" "), base?.column ?? ""),
  );
  // "The most expensive order" is an order, where "the highest price" is a price.
  const noun = /^\W*what(?:'s| is| was) (?:the|our|my) (?:(?:most|least) \w+|\w+est) (\w+)\W*$/i.exec(question)?.[1];
  const isRow = query.tables.some(({ name }) => touches(noun ?? "", name));
  if (isRow && query.fields.every(({ expr }) => expr && isCall(expr, "min", "max")))
    return unused(`"${noun}"`, "select the whole row, with ORDER BY … LIMIT 1");
  if (/^\W*which\b/i.test(question) && isExtreme)
    return unused('"which"', "select the row's name, with ORDER BY … LIMIT 1");
  const isFigure = query.fields.every(
    ({ type, base }) => type === "number" && !/(^|_)(id|no|number|user)$/.test(base?.column ?? ""),
  );
  const which = wordsOf(/^\W*which (\w+) (?:has|had|is|was|did|does)\b/i.exec(question)?.[1] ?? "");
  const named = columns.find(({ name, type }) => type === "text" && positionOf(name, which) === 0)?.name;
  if (isFigure && named !== undefined) return unused(`"which ${named}"`, `select ${named}, and rank with ORDER BY`);
  return /^\W*who\b/i.test(question) && isFigure ? unused('"who"', "select the name, not only the figure") : undefined;
}

function countedTruths({ query }: Case): Objection | undefined {
  const isTruth = (item: Sql.Expr): boolean => query.typeOf(item).type === "bool";
  return nodesIn(query.parsed.root).some((node) => isCall(node, "count") && argumentsOf(node).some(isTruth))
    ? new Objection("COUNT of a yes-or-no value counts the noes too", { advice: "write SUM(…) or AVG(…)" })
    : undefined;
}

/** Low, Normal and High have an order, but not that of their letters. */
function order({ query, question }: Case): Objection | undefined {
  const { root } = query.parsed;
  const core = query.cores.get(root.select);
  const first = root.limit && root.orderBy?.[0]?.expr;
  const ends = nodesIn(root).flatMap((node): readonly Sql.Expr[] =>
    isCall(node, "min", "max") ? argumentsOf(node) : [],
  );
  const ranked = [...(first && core ? [query.meaningOf(first, core)] : []), ...ends].map((expr) =>
    columnAt(query.tables, query.typeOf(expr).base),
  );
  // Ids, and texts such as "1953/54", may well be in order.
  const isWords = ({ isProse, choices, values }: InputColumn): boolean =>
    isProse ||
    (choices?.some((value) => !/^\d/.test(value)) ??
      values.some((value) => value !== null && !/\d/.test(String(value))));
  const text = ranked.find((column) => column?.type === "text" && isWords(column));
  if (text && !/alphabet|\b(sort|order)\w* by\b|\ba.z\b/i.test(question))
    return new Objection(`the query ranks ${quoted(text.name)} by its letters, not by what it means`, {
      advice: "rank by a number; for the order of the table, that is rowid",
    });
  const isCut =
    root.limit &&
    !root.orderBy &&
    !(core?.isGrouped && !core.node.groupBy) &&
    constantOf(root.limit.expr) !== undefined;
  if (isCut && !/\b(first|any|some|an? |examples?|sample|one)\b/i.test(question))
    return new Objection("the query keeps the first rows that it finds, in no order", {
      advice: "say with ORDER BY which rows come first",
    });
  return undefined;
}

/** `hours AS urgency` answers a question about something that the table does not have. */
function standIns({ query, question, columns }: Case): Objection | undefined {
  const prose = columns.find(({ isProse }) => isProse);
  for (const { name, base, expr } of query.fields) {
    const column = expr && query.references.has(expr) ? columnAt(query.tables, base) : undefined;
    if (!column || column.added || (column.type !== "text" && !prose) || COMMON.has(name)) continue;
    if (touches(question, name) && !touches(question, column.name))
      return new Objection(
        `the query takes ${quoted(column.name)} for ${quoted(name)}, which the table does not have`,
        {
          absent: name,
        },
      );
  }
  return undefined;
}

/** A total, or "both" of one customer, is about several rows together. */
function acrossRows({ query, question, used }: Case): Objection | undefined {
  const isRowByRow = query.cores.size === 1 && [...query.cores.values()].every(({ isGrouped }) => !isGrouped);
  if (!isRowByRow || !used.some(({ added }) => added)) return undefined;
  const total = /\b(total|sum)\b|^how much (was|were|did|ha[sv]e?)\b/i.exec(question)?.[0];
  const isOneRow = used.some(({ added, name }) => !added && /(^|_)id$/.test(name));
  if (total !== undefined && !/\b(each|every|per)\b/i.test(question) && !(isOneRow && /^how/i.test(total)))
    return unused(`"${total}"`, "ask of one row, and add the answers up with SUM(…)");
  const [only, second] = query.fields.map(({ base }) => columnAt(query.tables, base));
  if (/\bboth\b/i.test(question) && only && !second && new Set(only.values).size < only.values.length)
    return new Objection(`the query needs both in one row, but one ${quoted(only.name)} may have several rows`, {
      advice: `write GROUP BY ${only.name} HAVING MAX(…) AND MAX(…)`,
    });
  return undefined;
}
