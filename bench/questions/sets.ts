import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parse } from "csv-parse/sync";
import type { AskOptions } from "../../src/index.js";
import { KINDS, oolongCases } from "../accuracy/oolong.js";
import { CONDITIONS, pairCases } from "../accuracy/pairs.js";
import { Random } from "../accuracy/random.js";
import { inForm, score } from "../accuracy/scoring.js";
import type { Trec } from "../accuracy/trec.js";
import type { Cell } from "./marking.js";

export interface Question {
  readonly question: string;
  readonly given: Pick<AskOptions, "input" | "files">;
  /** The tasks that suit it. */
  readonly tasks: readonly string[];
  /** The right rows. With null, the right thing is to refuse. */
  readonly rows?: readonly (readonly Cell[])[] | null | undefined;
  /** In place of `rows`. */
  readonly accepts?: (answer: string | null) => boolean;
}

/** Each line is `{input: [paths], question, rows, tasks}`. Paths are relative to the file. */
export function listedIn(path: string): Question[] {
  const lines = readFileSync(path, "utf8").trim().split("\n");
  return lines.map((line) => {
    const {
      input,
      question,
      rows,
      tasks = ["aggregate"],
    } = JSON.parse(line) as Pick<Question, "question" | "rows"> & { input: string[]; tasks?: string[] };
    return { question, rows, tasks, given: { files: input.map((file) => resolve(dirname(path), file)) } };
  });
}

/** WikiTableQuestions (Pasupat and Liang, 2015), as `questions.csv` and a folder `tables`. Those on one table come together. */
export function wikiTables(folder: string, count: number, seed: number): Question[] {
  const all = parse<Record<"table" | "question" | "answer", string>>(readFileSync(join(folder, "questions.csv")), {
    columns: true,
  });
  return new Random(seed, "wtq")
    .sample(all, count)
    .toSorted((a, b) => a.table.localeCompare(b.table))
    .map(({ table, question, answer }) => ({
      question,
      tasks: ["aggregate"],
      given: { files: [join(folder, "tables", table)] },
      rows: answer.split("|").map((one) => [one]),
    }));
}

const LENGTH = 8_192;

/** One question of each of OOLONG's kinds, and each of the pair questions. Only an exact answer is right. */
export function oolong(trec: Trec, seed: number): Question[] {
  const cases = [
    ...KINDS.map((_, at) => oolongCases(trec, seed)(LENGTH, at)!),
    ...CONDITIONS.map((_, at) => pairCases(trec, seed)(LENGTH, at)!),
  ];
  return cases.map(({ question, input, gold }) => ({
    question,
    tasks: [gold.form === "pairs" ? "pairwise" : "aggregate"],
    given: { input: input as string },
    accepts: (answer) => score(gold, inForm(gold, answer)).lenient === 1,
  }));
}
