import { present } from "../base/diagnostics/fault.js";
import { counted, grouped, money, quoted, shortened } from "../base/diagnostics/wording.js";
import type { Estimate } from "../base/statistics/intervals.js";
import { record, type Value } from "../machine/values/value.js";
import type { Plot } from "../session/report/page/data.js";
import type { Evaluation, Score } from "./evaluate.js";
import type { Cost } from "./meter.js";
import type { Comparison } from "./score.js";
import { aligned, oneLine, percent, rowsUnder, sharesBetween, withInterval, type Rows } from "./show.js";

const MOST_WRONG = 10;
const MOST_CLASSES = 30;

export const titleOf = ({ name, model }: Score): string => (model === null ? name : `${name} with ${model}`);

export function showEvaluation({ truth, rows, scores, comparisons }: Evaluation): string {
  const blank = rows.all - rows.known;
  const which =
    rows.scored < rows.known
      ? `${grouped(rows.scored)} random rows of ${grouped(rows.known)}`
      : counted(rows.scored, "row");
  const head = `Scored on ${which}, against ${quoted(truth)}.`;
  const isOne = scores.length === 1;
  const parts = [
    [
      blank > 0
        ? `${head} ${counted(blank, "row")} with no known answer ${blank === 1 ? "was" : "were"} left out.`
        : head,
    ],
    ...scores.flatMap((score, at) => scoreLines(score, isOne ? "" : `${at + 1}. `, rows.scored)),
    comparisons.map(comparisonLine),
  ];
  const shown = parts.filter(({ length }) => length > 0).map((lines) => lines.join("\n"));
  return `${shown.join("\n\n")}\n`;
}

function scoreLines(score: Score, number: string, rows: number): string[][] {
  const { accuracy, right, classes, wrong, cost } = score;
  const cell = (share: Estimate | null): string[] =>
    share ? [percent(share.estimate), `(${sharesBetween(share, "to")})`] : ["-", ""];
  const short = (label: string): string => shortened(oneLine(label), 30);
  const classRows = classes
    .slice(0, MOST_CLASSES)
    .map(({ label, known, precision, recall }) => [short(label), grouped(known), ...cell(precision), ...cell(recall)]);
  const isSpread = new Set(wrong.map(({ file }) => file)).size > 1;
  const wrongRowsShown = wrong
    .slice(0, MOST_WRONG)
    .map(({ file, row, known, given, text }) => [
      isSpread ? `${file}, ${row}` : String(row),
      short(known),
      short(given ?? "(no answer)"),
      shortened(oneLine(text), 60),
    ]);
  const more = (count: number, most: number, where: string): string[] =>
    count > most ? [`and ${grouped(count - most)} more, which ${where}`] : [];
  const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);
  return [
    [
      number + titleOf(score),
      `  accuracy  ${percent(accuracy.estimate)}, 95% between ${sharesBetween(accuracy)}: ${grouped(right)} of ${grouped(rows)} right`,
      `  cost      ${costLine(cost)}`,
    ],
    indented([
      ...aligned([["label", "rows", "precision", "", "recall"], ...classRows], "lrrlrl"),
      ...more(classes.length, MOST_CLASSES, "--json has"),
    ]),
    indented([
      ...(wrong.length > 0 ? aligned([["wrong row", "known", "given"], ...wrongRowsShown], "rlll") : []),
      ...more(wrong.length, MOST_WRONG, "--output wrong.csv writes"),
    ]),
  ];
}

function costLine({ calls, cached, tokens, dollars }: Cost): string {
  const parts = [counted(calls, "call"), counted(tokens, "token"), ...(dollars ? [money(dollars)] : [])].join(", ");
  return cached > 0 ? `${parts}, counting ${counted(cached, "call")} from the cache as if sent` : parts;
}

function comparisonLine({ first, second, onlyFirst, onlySecond, p, better }: Comparison): string {
  const [one, other] = [first + 1, second + 1];
  const verdict = better === null ? "the difference could be chance" : `${better + 1} is better`;
  const chance = p < 0.001 ? "p < 0.001" : `p = ${p.toPrecision(2)}`;
  return `${one} against ${other}: ${verdict} (${chance}). Only ${one} is right on ${counted(onlyFirst, "row")}, and only ${other} on ${grouped(onlySecond)}.`;
}

export function wrongRows({ scores }: Evaluation): Rows {
  return rowsUnder(
    ["labeller", "file", "row", "known", "given", "text"],
    scores.flatMap((score) =>
      score.wrong.map(({ file, row, known, given, text }) => [titleOf(score), file, row, known, given, text]),
    ),
  );
}

/** A report shows each of its fields as a table. */
export function tablesOf(evaluation: Evaluation): Value {
  const { scores, comparisons, rows } = evaluation;
  const shown = (share: Estimate | null): string => (share ? withInterval(share) : "");
  const named = (at: number): string => titleOf(present(scores[at]));
  const overall = scores.map((score) => [
    titleOf(score),
    shown(score.accuracy),
    score.right,
    rows.scored,
    costLine(score.cost),
  ]);
  const pairs = comparisons.map(({ first, second, onlyFirst, onlySecond, p, better }) => [
    named(first),
    named(second),
    onlyFirst,
    onlySecond,
    p.toPrecision(2),
    better === null ? "could be chance" : named(better),
  ]);
  const labels = scores.flatMap((score) =>
    score.classes.map(({ label, known, precision, recall }) => [
      titleOf(score),
      label,
      known,
      shown(precision),
      shown(recall),
    ]),
  );
  return record({
    scores: rowsUnder(["labeller", "accuracy", "right", "rows", "cost"], overall).value,
    comparisons: rowsUnder(["first", "second", "only first right", "only second right", "p", "better"], pairs).value,
    labels: rowsUnder(["labeller", "label", "rows", "precision", "recall"], labels).value,
    "wrong rows": wrongRows(evaluation).value,
  });
}

/** In money where every price is known and something is paid, and otherwise in tokens. */
export function plotOf({ scores, rows }: Evaluation): Plot {
  const isPriced = scores.every(({ cost }) => cost.dollars !== null) && scores.some(({ cost }) => cost.dollars);
  return {
    costName: `${isPriced ? "dollars" : "tokens"} for 1,000 rows`,
    points: scores.map((score) => {
      const { accuracy, cost } = score;
      const spent = isPriced ? present(cost.dollars ?? undefined) : cost.tokens;
      const { estimate, low, high } = accuracy;
      return { name: titleOf(score), cost: (1000 * spent) / rows.scored, accuracy: estimate, low, high };
    }),
  };
}
