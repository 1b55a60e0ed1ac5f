import * as z from "zod/mini";
import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import {
  CHANCE,
  described,
  faultsIn,
  flag,
  oneOf,
  option,
  SWITCH,
  TEXTS,
  wholeFrom,
} from "../session/option-schema.js";
import type { Flag, OptionsOf } from "../session/option-schema.js";
import { RUN_OPTIONS, type RunOptions } from "../session/options.js";
import { USUAL_TARGET, USUALLY_ASSUMED, type Aims } from "./aims.js";
import { TASKS, UNITS } from "./tasks.js";

export const TASK = "Task:";
const PLANNER = "Planner:";

const ASSUMED = { short: option(CHANCE), full: option(CHANCE), merge: option(CHANCE) };

const assumption = (field: keyof typeof ASSUMED, help: string): Flag => ({
  usage: `--assume-${field} <p>`,
  field,
  help: `${help} (default ${USUALLY_ASSUMED[field]})`,
});

/** What `ask` takes beyond the options of a run. */
export const ASK_OPTIONS = {
  /** Without it, one call picks the task. */
  task: option(oneOf(TASKS), {
    ...flag(TASK, "--task <name>", "else one call picks it"),
    mcp: "Without it, the model picks one.",
  }),
  /** The labels, in place of those that the model takes from the question. */
  labels: option(TEXTS, {
    ...flag(TASK, "--label <name>", "a label for the items, in place of the question's (repeatable)"),
    mcp: "For classify, aggregate and pairwise.",
  }),
  /** Columns for the model to fill, each as `name : type = question`. */
  columns: option(TEXTS, {
    ...flag(
      TASK,
      "--column <definition>",
      "a column to add, as 'topic : billing|bug = What is it about?' (repeatable)",
    ),
    mcp: "Columns to add, each as `name : type = question`. A type is Bool, Num, Date, Text, a|b (one of) or [a|b] (any of).",
  }),
  /** The query, in place of the one that the model would write. */
  sql: option(described(z.string().check(z.regex(/\S/)), "a query"), {
    ...flag(TASK, "--sql <query>", "one SELECT over the input's tables, in place of the model's"),
    mcp: "One SQLite SELECT, in place of the model's. A table has its file's name, and a single one is also `items`.",
  }),
  /** A classifier then labels most rows. With 95% confidence, this share of a column is what the model would give. */
  agreement: option(described(z.number().check(z.gt(0), z.lte(1)), "a share above 0 and at most 1, such as 0.95"), {
    ...flag(TASK, "--agreement <share>", "let a classifier label most rows, if this share will agree with the model"),
    mcp: "Such as 0.95. A classifier then labels most rows, and this share of the labels is certified to be the model's.",
  }),
  readAll: option(SWITCH, {
    ...flag(TASK, "--read-all", "a search reads the whole input, not only what ranks well"),
    mcp: "A search reads the whole input.",
  }),
  /** What one item is, for a task that labels or counts. Without it, the input's form decides. */
  items: option(oneOf(UNITS), flag(TASK, "--items <unit>", "what one item is (else the input's form decides)")),
  /** Whether the model is too small to pick a task or write JSON. Without it, the model's name decides. */
  smallModel: option(SWITCH, {
    group: TASK,
    flags: [
      { usage: "--small-model", help: "short pieces and plain prompts (else the model's name decides)" },
      { usage: "--no-small-model", help: "the usual prompts, whatever the name" },
    ],
  }),
  /** `binary` is the paper's k = 2. `optimal`, the default, is the cheapest shape that meets the target. */
  strategy: option(oneOf(["optimal", "binary"]), flag(PLANNER, "--strategy <name>", "binary is the paper's k = 2")),
  /** The target for the estimated accuracy, from 0 to 1. */
  accuracy: option(CHANCE, flag(PLANNER, "--accuracy <p>", `the target for the estimate (default ${USUAL_TARGET})`)),
  /** The constants that the estimate rests on. */
  assume: option(described(z.strictObject(ASSUMED), "{ short, full, merge }"), {
    group: PLANNER,
    flags: [
      assumption("short", "the accuracy of a call on a short prompt"),
      assumption("full", "that of a call on a full window"),
      assumption("merge", "that of a merge by the model"),
    ],
  }),
  maxDepth: option(wholeFrom(0), flag(PLANNER, "--max-depth <n>", "levels of splitting or merging")),
  /** The most tokens of the input in one call. */
  maxPiece: option(wholeFrom(32), flag(PLANNER, "--max-piece <tokens>", "of the input in one call")),
  /** The most items that one call labels. */
  maxItems: option(wholeFrom(1), flag(PLANNER, "--max-items <n>", "labelled in one call")),
};

export interface AskSettings extends OptionsOf<typeof ASK_OPTIONS> {}

export interface AskOptions extends Omit<RunOptions, "args" | "roles" | "entry" | "schema" | "onRow">, AskSettings {}

export function faultsInAsk(options: AskOptions): Diagnostic[] {
  const { args: _args, roles: _roles, entry: _entry, schema: _schema, onRow: _onRow, ...usual } = RUN_OPTIONS;
  const faults = faultsIn(options, { ...usual, ...ASK_OPTIONS });
  if (faults.length > 0) return faults;
  const { short, full } = aimsOf(options).assumed;
  if (full <= short) return [];
  return [
    error("input/option", `the accuracy assumed of a full prompt, ${full}, is above that of a short one, ${short}`),
  ];
}

export function runOptionsOf(options: AskOptions): RunOptions {
  return Object.fromEntries(Object.entries(options).filter(([name]) => !Object.hasOwn(ASK_OPTIONS, name)));
}

export function askSettingsOf(options: AskOptions): AskSettings {
  return Object.fromEntries(Object.entries(options).filter(([name]) => Object.hasOwn(ASK_OPTIONS, name)));
}

export function aimsOf({ accuracy, assume = {}, strategy, maxDepth }: AskSettings): Aims {
  // One constant that is given moves the other, where the two would cross.
  const full = assume.full ?? Math.min(USUALLY_ASSUMED.full, assume.short ?? 1);
  const short = assume.short ?? Math.max(USUALLY_ASSUMED.short, full);
  return {
    target: accuracy ?? USUAL_TARGET,
    assumed: { short, full, merge: assume.merge ?? USUALLY_ASSUMED.merge },
    ways: strategy === "binary" ? 2 : undefined,
    maxDepth,
  };
}
