import { appendFileSync, existsSync, readFileSync, truncateSync } from "node:fs";
import { z } from "zod";
import { BadInput, TASKS } from "./case.js";
import { METHODS } from "./methods.js";

/** What must be the same for two runs to share a folder. */
const SETTINGS = z.strictObject({
  model: z.string(),
  window: z.number(),
  maxReply: z.number(),
  fixedTask: z.string(),
  seed: z.number(),
});

const RESULT = z.object({
  task: z.enum(TASKS),
  /** Where the task's cases come from, in words. */
  source: z.string(),
  length: z.number(),
  index: z.number(),
  method: z.enum(METHODS),
  /** Of the case, so that a run cannot go on with other data. */
  digest: z.string(),
  kind: z.string(),
  strict: z.number(),
  lenient: z.number(),
  guess: z.number(),
  calls: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  cost: z.number().nullable(),
  seconds: z.number(),
  picked: z.string().optional(),
  error: z.string().optional(),
  /** The start of each. */
  gold: z.string(),
  reply: z.string(),
});

export type Settings = z.infer<typeof SETTINGS>;
export type Result = z.infer<typeof RESULT>;

/** A file of JSON Lines: the settings, then one result to a line, each written as soon as it is known. */
export class Journal {
  readonly results: Result[] = [];

  constructor(
    private readonly path: string,
    readonly settings: Settings,
  ) {
    const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
    const whole = bytes.lastIndexOf("\n") + 1;
    const [first, ...rest] = bytes.subarray(0, whole).toString().split("\n").slice(0, -1);
    if (first !== undefined) this.checkSettings(this.parse(SETTINGS, first, 1));
    this.results = rest.map((line, at) => this.parse(RESULT, line, at + 2));
    // A run that was killed may have left half a line.
    if (whole < bytes.length) truncateSync(path, whole);
    if (first === undefined) appendFileSync(path, `${JSON.stringify(settings)}\n`);
  }

  add(result: Result): void {
    appendFileSync(this.path, `${JSON.stringify(result)}\n`);
    this.results.push(result);
  }

  private parse<Value>(schema: z.ZodType<Value>, line: string, number: number): Value {
    try {
      return schema.parse(JSON.parse(line));
    } catch {
      throw new BadInput(`${this.path}:${number} is not a line of this benchmark's results`);
    }
  }

  private checkSettings(held: Settings): void {
    for (const name of SETTINGS.keyof().options) {
      if (held[name] !== this.settings[name])
        throw new BadInput(
          `${this.path} was run with ${name} ${held[name]}, not ${this.settings[name]}: give another --out`,
        );
    }
  }
}
