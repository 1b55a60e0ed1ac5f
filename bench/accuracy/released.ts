// Loaders for the released OOLONG-synth (Bertsch et al., 2025) and LongBench-v2 (Bai et al., 2024), as JSON or JSON Lines.
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { z } from "zod";
import { countO200k } from "../../src/base/text/counter.js";
import { BadInput, type Case, type Gold, type Supply } from "./case.js";
import { withChoices } from "./code.js";
import { readText } from "./files.js";
import { Random } from "./random.js";

/** Cases by their nominal length. */
export type Loaded = ReadonlyMap<number, readonly Case[]>;

/** In a seeded order, since a file's first rows are all of one kind. */
export function supplyOf(loaded: Loaded, seed: number): Supply {
  return (length, index) => new Random(seed, "released", length).sample(loaded.get(length) ?? [])[index];
}

/** JSON Lines are streamed, since a whole set may be longer than a string can be. */
async function* rowsOf(path: string): AsyncGenerator<readonly [row: unknown, place: string]> {
  let [number, isLines, place] = [0, false, path];
  try {
    for await (const written of createInterface({ input: createReadStream(path), crlfDelay: Infinity })) {
      const line = written.trim();
      number++;
      if (line === "") continue;
      isLines ||= line.startsWith("{") && line.endsWith("}");
      if (!isLines) break;
      place = `${path}:${number}`;
      yield [JSON.parse(line), place];
    }
    if (isLines) return;
    for (const [at, row] of [JSON.parse(readText(path)) as unknown].flat().entries())
      yield [row, `${path}, row ${at + 1}`];
  } catch (cause) {
    if (cause instanceof BadInput) throw cause;
    throw new BadInput(`cannot read ${place} as JSON or JSON Lines: ${(cause as Error).message}`);
  }
}

async function load<Row>(
  path: string,
  schema: z.ZodType<Row>,
  caseOf: (row: Row, place: string) => readonly [length: number, Case] | undefined,
): Promise<Loaded> {
  const loaded = new Map<number, Case[]>();
  for await (const [row, place] of rowsOf(path)) {
    const parsed = schema.safeParse(row);
    if (!parsed.success) throw new BadInput(`${place}: ${z.prettifyError(parsed.error).replace(/\s+/g, " ")}`);
    const [length, made] = caseOf(parsed.data, place) ?? [];
    if (length !== undefined && made !== undefined) loaded.set(length, [...(loaded.get(length) ?? []), made]);
  }
  return loaded;
}

const nearestLength = (text: string): number => 2 ** Math.round(Math.log2(countO200k(text)));

const OOLONG_ROW = z.object({
  dataset: z.string().optional(),
  context_len: z.number().optional(),
  context_window_text: z.string(),
  question: z.string(),
  answer: z.string(),
  answer_type: z.string().optional(),
  task_group: z.string().optional(),
});

/** Takes the rows of `trec_coarse`, which is the part that the papers use. */
export function loadOolong(path: string, lengths: readonly number[]): Promise<Loaded> {
  return load(path, OOLONG_ROW, (row, place) => {
    if (row.dataset?.startsWith("trec_coarse") === false) return undefined;
    const length = row.context_len ?? nearestLength(row.context_window_text);
    if (!lengths.includes(length)) return undefined;
    const gold = oolongGold(row);
    if (gold === undefined)
      throw new BadInput(`${place}: the answer is not a list as Python writes it, such as ['entity']`);
    const guess = gold.form === "option" ? 1 / gold.options.length : gold.form === "comparison" ? 1 / 3 : 0;
    return [
      length,
      { kind: row.task_group ?? "released", input: row.context_window_text, question: row.question, gold, guess },
    ];
  });
}

/** The first element of the answer's list. */
function oolongGold({
  answer,
  question,
  answer_type: type,
  context_window_text: text,
}: z.infer<typeof OOLONG_ROW>): Gold | undefined {
  const [, year, month = "", day = ""] = /^\[datetime\.date\((\d+), (\d+), (\d+)\)/.exec(answer) ?? [];
  if (year !== undefined) return { form: "date", value: `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}` };
  const [, digits, , words] = /^\[(?:(\d+)|(['"])(.*?)\2)[,\]]/.exec(answer) ?? [];
  const value = digits ?? words;
  if (value === undefined) return undefined;
  if (type?.endsWith("USER") ?? question.includes("'User: "))
    return { form: "option", value, options: [...new Set(text.match(/(?<=\|\| User: )\d+/g))] };
  if (digits !== undefined) return { form: "number", value: Number(digits) };
  if (/more common|less common|same frequency/.test(value)) return { form: "comparison", value };
  const options = /one of the labels: (.*)\./.exec(question)?.[1]?.split(", ");
  return options ? { form: "option", value, options } : { form: "text", value };
}

const LONGBENCH_ROW = z.object({
  domain: z.string(),
  difficulty: z.string(),
  question: z.string(),
  choice_A: z.string(),
  choice_B: z.string(),
  choice_C: z.string(),
  choice_D: z.string(),
  answer: z.enum(["A", "B", "C", "D"]),
  context: z.string(),
});

/** Takes the questions about code, each at the power of two nearest to its length. */
export function loadLongBench(path: string, lengths: readonly number[]): Promise<Loaded> {
  return load(path, LONGBENCH_ROW, (row) => {
    if (row.domain !== "Code Repository Understanding") return undefined;
    const length = nearestLength(row.context);
    if (!lengths.includes(length)) return undefined;
    const choices = [row.choice_A, row.choice_B, row.choice_C, row.choice_D].map((choice) => choice.trim());
    const gold = { form: "letter", value: row.answer, choices } as const;
    const question = withChoices(row.question.trim(), choices);
    return [length, { kind: row.difficulty, input: row.context.trim(), question, gold, guess: 1 / 4 }];
  });
}
