import { Command, InvalidArgumentError, Option } from "commander";
import { AMOUNT, wholeFrom } from "../../src/session/option-schema.js";
import { RUN_OPTIONS } from "../../src/session/options.js";
import { numberBy } from "../../src/tools/cli/flags.js";
import { TASKS as ASK_TASKS, type Task } from "../../src/ask/tasks.js";
import { TASKS, type TaskName } from "./case.js";
import { METHODS, type Method } from "./methods.js";

export interface Flags {
  readonly out: string;
  readonly tasks: readonly TaskName[];
  readonly lengths: readonly number[];
  readonly cases: readonly number[];
  readonly methods: readonly Method[];
  readonly fixedTask: Task;
  readonly seed: number;
  readonly minutes?: number;
  readonly verbose?: boolean;
  readonly book?: string;
  readonly trec?: string;
  readonly code?: string;
  readonly oolong?: string;
  readonly longbench?: string;
  readonly perfect?: boolean;
  readonly model?: string;
  readonly baseUrl?: string;
  readonly window?: number;
  readonly maxReply?: number;
  readonly concurrency?: number;
  readonly priceIn?: number;
  readonly priceOut?: number;
}

const listOf =
  <Item>(read: (written: string) => Item) =>
  (written: string): Item[] =>
    written.split(",").map((one) => read(one.trim()));

const setOf =
  <Item>(read: (written: string) => Item) =>
  (written: string): Item[] => [...new Set(listOf(read)(written))];

const oneOf =
  <Name extends string>(names: readonly Name[]) =>
  (written: string): Name => {
    if (!names.includes(written as Name)) throw new InvalidArgumentError(`Choose from ${names.join(", ")}.`);
    return written as Name;
  };

const length = (written: string): number =>
  numberBy(wholeFrom(256))(written.replace(/^(\d+)k$/i, (_, thousands: string) => String(Number(thousands) * 1024)));

export function flagsFrom(args: readonly string[]): Flags {
  return new Command("npx tsx bench/accuracy/main.ts")
    .description("Compares direct prompting with `lamrun ask`. Run it again to go on from where it stopped.")
    .requiredOption("--out <folder>", "for results.jsonl, table.md and plot.svg")
    .option("--tasks <list>", "what to run", setOf(oneOf(TASKS)), [...TASKS])
    .option("--lengths <list>", "in tokens, such as 512,8K", setOf(length), [8192, 16384, 32768, 65536, 131072])
    .option("--cases <list>", "at each length: one number, or one for each task", listOf(numberBy(wholeFrom(1))), [20])
    .option("--methods <list>", METHODS.join(", "), setOf(oneOf(METHODS)), ["direct", "ask"])
    .addOption(
      new Option("--fixed-task <task>", "the task of the method fixed-task").choices(ASK_TASKS).default("search"),
    )
    .option("--seed <n>", "of every random choice", numberBy(wholeFrom(0)), 1)
    .option("--minutes <n>", "begin no case after so long; 0 only writes the report", numberBy(AMOUNT))
    .option("--verbose", "print every prompt and reply")
    .optionsGroup("Data:")
    .option("--book <file>", "prose, for s-niah")
    .option("--trec <file>", "TREC's labelled questions, for oolong and oolong-pairs")
    .option("--code <folder>", "JavaScript or TypeScript, for our own codeqa questions")
    .option("--oolong <file>", "released OOLONG-synth rows, in place of generated ones")
    .option("--longbench <file>", "released LongBench-v2 rows, in place of --code")
    .optionsGroup("Model (as for lamrun):")
    .addOption(
      new Option("--perfect", "the simulated perfect reader").conflicts(["model", "baseUrl", "oolong", "longbench"]),
    )
    .option("--model <name>", "a server's model, a .gguf file or hf:owner/repo")
    .option("--base-url <url>", "an OpenAI-compatible server")
    .option("--window <tokens>", "for every method", numberBy(RUN_OPTIONS.window))
    .option("--max-reply <tokens>", "the usual cap of a reply", numberBy(RUN_OPTIONS.maxReply))
    .option("--concurrency <n>", "requests in flight", numberBy(RUN_OPTIONS.concurrency))
    .option("--price-in <usd>", "for a million input tokens", numberBy(AMOUNT))
    .option("--price-out <usd>", "for a million output tokens", numberBy(AMOUNT))
    .parse(args, { from: "user" })
    .opts<Flags>();
}
