import { quoted } from "../../base/diagnostics/wording.js";
import { argumentsOf, constantOf, isCall, nodesIn } from "../../sql/parse.js";
import { unused, type Case } from "./case.js";
import { testsIn } from "./constants.js";
import { columnAt } from "./input.js";
import { Objection } from "./objection.js";
import { COMMON, positionOf, touches, wordsOf } from "./words.js";

/** Checks for a modest model alone. A large one that writes such a query more often has a reason. */
export const DOUBTS = [hundreds, rates, repeatedThings, countsOfRows, otherGroups, otherQuestions, extremeIds];

/** It copies `100.0 *` from the examples. */
function hundreds({ query, question }: Case): Objection | undefined {
  const isScaled = nodesIn(query.parsed.root).some(
    (node) =>
      node.type === "BinaryExpr" &&
      node.op === "Multiply" &&
      constantOf(node.left) === 100 &&
      isCall(node.right, "avg") &&
      /\b(average|mean)\b/i.test(question),
  );
  return isScaled && !/%|cent|pence|share|\brates?\b|100/i.test(question)
    ? new Objection("the query multiplies by 100, and the question asks for no percentage", {
        advice: "leave that out",
      })
    : undefined;
}

function rates({ query, question, said }: Case): Objection | undefined {
  const rate = /\b(?:\w+est|best|worst|the) (\w+ rate)\b/i.exec(question)?.[1];
  const isCount = nodesIn(query.parsed.root).some((node) => isCall(node, "count"));
  return rate !== undefined && isCount && !/avg\(|\/|rate/.test(said) && !/^\W*how many\b/i.test(question)
    ? unused(`"${rate}"`, "divide the part by the whole, as in 100.0 * AVG(condition)")
    : undefined;
}

/** "How many members…?" is no count of rows, when a member has many. */
function repeatedThings({ query, question, columns, used }: Case): Objection | undefined {
  const noun = /^\W*how many (\w+s) /i.exec(question)?.[1]?.toLowerCase() ?? "";
  const thing = columns.find(
    ({ name, type }) =>
      positionOf(name.replace(/_(id|name)$/, ""), [noun]) === 0 && (type === "text" || name.endsWith("_id")),
  );
  const filled = thing?.values.filter((value) => value !== null) ?? [];
  const isRowCount = query.fields.every(({ expr }) => expr && isCall(expr, "count") && argumentsOf(expr).length === 0);
  const isRow = query.tables.some(({ name }) => touches(noun, name));
  return thing && isRowCount && !isRow && !used.includes(thing) && new Set(filled).size < filled.length
    ? new Objection(`the query counts rows, but one ${quoted(thing.name)} may have several`, {
        advice: `count each ${thing.name} once`,
      })
    : undefined;
}

const namesTable = (noun: string, { tables }: Case["query"]): boolean =>
  tables.some(({ name }) => positionOf(noun, wordsOf(name)) >= 0);

/** In "members with 6 or more loans", the six is a number of rows, and no value of a column. */
function countsOfRows({ query, question }: Case): Objection | undefined {
  const [said, figure, noun = ""] = /\b(\d+)(?: or (?:more|fewer|less))? (\w+s)\b/i.exec(question) ?? [];
  const test = testsIn(query).find(
    ({ constant, column, one }) =>
      constant === Number(figure) && query.references.has(one) && column && !touches(question, column.name),
  );
  return namesTable(noun, query) && test?.column
    ? new Objection(`the question says "${said}", and the query tests ${quoted(test.column.name)} instead`, {
        advice: "count the rows of each group, with GROUP BY … HAVING COUNT(*)",
      })
    : undefined;
}

/** Asked "Which librarian…?" of a table that has none, it ranks the branches. */
function otherGroups({ query, question, columns }: Case): Objection | undefined {
  const noun = /^\W*which (\w+)/i.exec(question)?.[1]?.toLowerCase();
  const [group, second] = query.fields.flatMap(({ expr, base }) =>
    expr && query.references.has(expr) ? (columnAt(query.tables, base) ?? []) : [],
  );
  if (noun === undefined || COMMON.has(noun) || /^(ones?|two|three|four|five|ten|kinds?|types?|\d+)$/.test(noun))
    return undefined;
  const isKnown = columns.some(({ name }) => touches(noun, name)) || namesTable(noun, query);
  const isOther = group?.choices && !group.added && !second && !/name|title/.test(group.name);
  return isOther && !isKnown && !touches(question, group.name) && !group.choices.some((one) => touches(noun, one))
    ? new Objection(`the question asks which ${noun}, and the query gives ${quoted(group.name)}`, {
        isFinal: true,
        hint: `if that is what you mean, call it ${quoted(group.name)}`,
      })
    : undefined;
}

/** It copies a reader's question from the examples. */
function otherQuestions({ question, used }: Case): Objection | undefined {
  const copied = used.find(({ added }) => {
    const telling = wordsOf(added?.isGuess ? added.question : "").filter(
      (word) => !COMMON.has(word) && word !== "about",
    );
    return telling.length > 0 && !touches(question, telling.join(" "));
  })?.added;
  return (
    copied &&
    new Objection(`the query asks of each row "${copied.question}", which the question does not say`, {
      advice: "ask in the question's own words",
    })
  );
}

/** "The number of the most expensive order" is not the highest order number. */
function extremeIds({ query, question }: Case): Objection | undefined {
  const id = query.fields
    .flatMap(({ expr }) => (expr && isCall(expr, "min", "max") ? argumentsOf(expr) : []))
    .map((item) => columnAt(query.tables, query.typeOf(item).base)?.name ?? "")
    .find((name) => /(^|_)(id|no|number)$/.test(name));
  return id !== undefined && /\b(id|no|number) of the (most|least|\w+est)\b/i.test(question)
    ? new Objection(`the query ranks the rows by ${quoted(id)} itself`, {
        advice: `select ${id}, and rank by the measure with ORDER BY … LIMIT 1`,
      })
    : undefined;
}
