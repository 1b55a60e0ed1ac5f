import { money } from "../../src/base/diagnostics/wording.js";
import { TASKS, type TaskName } from "./case.js";
import { METHODS, type Method } from "./methods.js";
import type { Result } from "./results.js";

export const TITLES: Readonly<Record<TaskName, string>> = {
  "s-niah": "S-NIAH",
  oolong: "OOLONG",
  "oolong-pairs": "OOLONG-Pairs",
  codeqa: "CodeQA",
};

/** The results of one method, on one task at one length. */
export interface Cell {
  readonly task: TaskName;
  readonly length: number;
  readonly method: Method;
  readonly results: readonly Result[];
}

/** A case counts only when every method has done it, so the methods are always compared on the same cases. */
export function cellsOf(results: readonly Result[], methods: readonly Method[]): Cell[] {
  const lengths = [...new Set(results.map(({ length }) => length))].sort((a, b) => a - b);
  return TASKS.flatMap((task) =>
    lengths.flatMap((length) => {
      const here = results.filter((one) => one.task === task && one.length === length);
      const paired = here.filter(({ index }) =>
        methods.every((method) => here.some((one) => one.index === index && one.method === method)),
      );
      return METHODS.filter((method) => paired.length > 0 && methods.includes(method)).map((method) => ({
        task,
        length,
        method,
        results: paired.filter((one) => one.method === method),
      }));
    }),
  );
}

type Figure = "strict" | "lenient" | "guess" | "calls" | "inputTokens" | "outputTokens" | "seconds" | "cost";

export const meanOf = ({ results }: Pick<Cell, "results">, figure: Figure): number =>
  results.reduce((sum, result) => sum + (result[figure] ?? NaN), 0) / results.length;

export const lengthName = (length: number): string => (length % 1024 === 0 ? `${length / 1024}K` : String(length));

const shown = (value: number, digits = 0): string =>
  value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });

const COLUMNS: Readonly<Record<string, (cell: Cell) => string>> = {
  task: ({ task }) => TITLES[task],
  length: ({ length }) => lengthName(length),
  method: ({ method }) => method,
  cases: ({ results }) => shown(results.length),
  score: (cell) => shown(100 * meanOf(cell, "lenient")),
  strict: (cell) => shown(100 * meanOf(cell, "strict")),
  guess: (cell) => shown(100 * meanOf(cell, "guess")),
  errors: ({ results }) => shown(results.filter(({ error }) => error !== undefined).length),
  calls: (cell) => shown(meanOf(cell, "calls"), 1),
  "tokens in": (cell) => shown(meanOf(cell, "inputTokens")),
  "tokens out": (cell) => shown(meanOf(cell, "outputTokens")),
  money: (cell) => (Number.isNaN(meanOf(cell, "cost")) ? "unknown" : money(meanOf(cell, "cost"))),
  seconds: (cell) => shown(meanOf(cell, "seconds"), 1),
};

/** As Markdown. Every figure after `errors` is the mean of one case. */
export function tableOf(cells: readonly Cell[]): string {
  const names = Object.keys(COLUMNS);
  const rows = cells.map((cell) => Object.values(COLUMNS).map((write) => write(cell)));
  const widths = names.map((name, at) => Math.max(name.length, ...rows.map((row) => row[at]!.length)));
  const isText = (at: number): boolean => at < 3;
  const line = (row: readonly string[]): string =>
    `| ${row.map((text, at) => (isText(at) ? text.padEnd(widths[at]!) : text.padStart(widths[at]!))).join(" | ")} |\n`;
  const rule = widths.map((width, at) => "-".repeat(width - 1) + (isText(at) ? "-" : ":"));
  return [names, rule, ...rows].map(line).join("");
}
