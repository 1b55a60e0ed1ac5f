import { quoted } from "../../base/diagnostics/wording.js";
import { argumentsOf, comparisonsOf, conjunctsOf, constantOf, isCall, nodesIn } from "../../sql/parse.js";
import { CALCULATIONS } from "../../sql/types.js";
import type { Case } from "./case.js";
import { testsIn } from "./constants.js";
import { rangeOf } from "./describe.js";
import { columnAt, type InputColumn } from "./input.js";
import { Objection } from "./objection.js";
import { touches } from "./words.js";

/** A query of the right form may still measure another thing than the question's. */
export const MEASURE_CHECKS = [quantities, units, kindsOfTime, profits, extremes, echoes, durations, reasons, overall];

/** "How many desks were sold?" is no count of rows, when each row says how many it is for. */
function quantities({ query, question, columns, used, said }: Case): Objection | undefined {
  const quantity = columns.find(({ name, type }) => type === "number" && /^(quantity|qty|units)(_|$)/.test(name));
  const counted = /\bhow many (?:[\w-]+ ){0,4}?([\w-]+) (?:were|was|are|did|do|have|has|got)\b/i.exec(question)?.[1];
  if (!quantity || !counted || used.includes(quantity) || !said.includes("count(*)")) return undefined;
  const isRow = touches([...query.tables, ...columns].map(({ name }) => name).join(" "), counted);
  const isGoods = used.some(({ values }) =>
    values.some((value) => typeof value === "string" && touches(value, counted)),
  );
  return /^(units|pieces)$/i.test(counted) || (isGoods && !isRow)
    ? new Objection(`the query counts rows, but each row has its ${quoted(quantity.name)}`, {
        advice: `write SUM(${quantity.name})`,
      })
    : undefined;
}

const DAY = 86_400_000;

/** "How many sick days…?" is no count of rows, unless a row is a day. */
function units({ query, question, columns }: Case): Objection | undefined {
  const unit = /^\W*how many (?:[\w-]+ )?(minutes|hours|days|weeks|miles|kilomet\w+)\b/i.exec(question)?.[1];
  const isCount = query.fields.every(({ expr }) => expr?.type === "FunctionCallStarExpr");
  const isDaily = ({ type, values }: InputColumn): boolean => {
    const [first = 0, last = 0] = type === "date" ? rangeOf(values).map((date) => Date.parse(String(date))) : [];
    return type === "date" && new Set(values).size === values.length && (last - first) / DAY <= 2 * values.length;
  };
  const isRow =
    query.tables.some(({ name }) => touches(unit ?? "", name)) ||
    columns.some(({ name, values }) => touches(unit ?? "", name) && new Set(values).size === values.length) ||
    (unit === "days" && columns.some(isDaily));
  return unit !== undefined && isCount && query.cores.size === 1 && !isRow
    ? new Objection(`the question asks for ${unit}, and the query counts rows`, {
        advice: `add up the column that has them, or use cannot('why') if none does`,
      })
    : undefined;
}

/** "Sick days" cannot be worked out from columns that name neither sickness nor days. */
function kindsOfTime({ question, used, said }: Case): Objection | undefined {
  const [, kind = "", unit = ""] = /^\W*how many ([\w-]+) (minutes|hours|days|weeks)\b/i.exec(question) ?? [];
  const isAnyKind = /^(total|whole|full|calendar|more|fewer|extra|different|distinct|unique|separate|)$/i.test(kind);
  const isStated = touches(said, kind) || used.some(({ name, added }) => added ?? touches(name, unit));
  return isAnyKind || isStated
    ? undefined
    : new Objection(`the question asks for "${kind} ${unit}", which none of the query's columns gives`, {
        absent: kind,
      });
}

/** Asked for a profit, a small model makes up a formula from whatever numbers there are. */
function profits({ query, question, columns }: Case): Objection | undefined {
  const asked = /\b(profit\w*|margins?)\b/i.exec(question)?.[0];
  const isStated = columns.some(({ name }) =>
    /profit|margin|cost|cogs|expen|spend|net|income|earn|buy|purchase|wholesale/.test(name),
  );
  const isCalculated = nodesIn(query.parsed.root).some(
    (node) => node.type === "BinaryExpr" && CALCULATIONS.includes(node.op),
  );
  const isDefined = /\b(minus|less|times|divided|difference|victory|win\w*|won)\b|[=*%]| - /i.test(question);
  return asked !== undefined && isCalculated && !isStated && !isDefined
    ? new Objection(`the question says "${asked}", and no column gives that or a cost`, { isFinal: true })
    : undefined;
}

const MOST_STEPS = 11;

/** "The region with the lowest score" is the one whose scores are low as a whole, not the one that has the lowest row. */
function extremes({ query, question }: Case): Objection | undefined {
  const { root } = query.parsed;
  const core = query.cores.get(root.select);
  const first = root.limit && root.orderBy?.[0]?.expr;
  if (!core || !first || /\b(single|individual|one|ever|min\w*|max\w*|any)\b/i.test(question)) return undefined;
  const key = query.meaningOf(first, core);
  const measure = columnAt(
    query.tables,
    query.typeOf(isCall(key, "min", "max") ? (argumentsOf(key)[0] ?? key) : key).base,
  );
  const named = /^\W*(?:which|what) (\w+) (?:has|had|have|gets?|got)\b/i.exec(question)?.[1] ?? "";
  const group = query.fields
    .map(({ base }) => columnAt(query.tables, base))
    .find((one) => one?.choices && touches(named, one.name));
  if (!group || measure?.type !== "number" || (core.isGrouped && !isCall(key, "min", "max"))) return undefined;
  // On a scale of a few steps, every group soon has a row at each end.
  const steps = new Set(measure.values).size;
  return steps <= MOST_STEPS && measure.values.length >= 3 * steps * (group.choices?.length ?? 1)
    ? new Objection(`the query ranks each ${quoted(group.name)} by one of its many rows`, {
        advice: `GROUP BY ${group.name}, and rank by AVG(${measure.name}) or SUM(${measure.name})`,
      })
    : undefined;
}

/** "Which breed of dog?" is not answered by "dog". */
function echoes({ query, question }: Case): Objection | undefined {
  const noun = /^\W*(?:which|what) (\w+)/i.exec(question)?.[1];
  const fixed = conjunctsOf(query.cores.get(query.parsed.root.select)?.node.whereClause)
    .flatMap((part) => (part.type === "BinaryExpr" && part.op === "Equals" ? comparisonsOf(part) : []))
    .filter(({ other }) => typeof constantOf(other) === "string")
    .map(({ one }) => query.references.get(one)?.field.base?.column);
  const isEcho = query.fields.every(
    ({ expr, base }) => expr && query.references.has(expr) && fixed.includes(base?.column),
  );
  return noun !== undefined && isEcho && !query.parsed.root.compounds
    ? new Objection("the query gives back only what the question says", {
        advice: "select what is asked for, or use cannot('why') if no column has it",
      })
    : undefined;
}

const TIME_UNITS = ["sec", "min", "hour", "day", "week", "month", "year"];

/** Thirty days are not 30 of a column of minutes. */
function durations({ query, question }: Case): Objection | undefined {
  for (const [said, figure, unit = ""] of question.matchAll(
    /(\d+) (sec|min|hour|day|week|month|year)(?:ond|ute)?s?\b/g,
  )) {
    const other = testsIn(query).find(({ column, constant, one }) => {
      const own = TIME_UNITS.filter((name) => new RegExp(`(^|_)${name}(ond|ute)?s?(_|$)`).test(column?.name ?? ""));
      return query.references.has(one) && constant === Number(figure) && own.length > 0 && !own.includes(unit);
    });
    if (other?.column && question.split(` ${figure} `).length === 2)
      return new Objection(`the question says ${said}, and ${quoted(other.column.name)} is in another unit`);
  }
  return undefined;
}

/** A status or a type is no reason. */
function reasons({ question, used }: Case): Objection | undefined {
  const noun = /\b(?:common\w*|frequent|main|top) (reason|cause)s?\b/i.exec(question)?.[1];
  return noun !== undefined &&
    !used.some(({ name, added }) => added ?? /reason|cause|why|motiv|categor|code/.test(name))
    ? new Objection(`the question asks for a ${noun}, which none of the query's columns gives`, { absent: noun })
    : undefined;
}

function overall({ query, question }: Case): Objection | undefined {
  const { root } = query.parsed;
  const isRowByRow = query.cores.size === 1 && query.cores.get(root.select)?.isGrouped === false && !root.orderBy;
  const isComputed = query.fields.every(({ expr, type }) => type === "number" && expr && !query.references.has(expr));
  return isRowByRow &&
    isComputed &&
    /\b(overall|altogether|combined|in all)\b/i.test(question) &&
    !/\b(each|every)\b/i.test(question)
    ? new Objection("the question asks for one figure, and the query gives one for each row", { advice: "use SUM(…)" })
    : undefined;
}
