import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { listed } from "../base/diagnostics/wording.js";
import { USUAL_TARGET, USUALLY_ASSUMED, type Aims, type Assumed } from "./aims.js";
import { TASKS, UNITS, type Task, type Unit } from "./tasks.js";
import { faultsIn, RULES, wholeFrom, type Rule, type RunOptions } from "../session/options.js";

/** What `ask` takes beyond the options of a run. */
export interface AskSettings {
  /** Without it, one call picks the task. */
  readonly task?: Task | undefined;
  /** `binary` is the paper's k = 2. `optimal`, the default, is the cheapest shape that meets the target. */
  readonly strategy?: "optimal" | "binary" | undefined;
  /** The target for the estimated accuracy, from 0 to 1. */
  readonly accuracy?: number | undefined;
  /** The constants that the estimate rests on. */
  readonly assume?: { readonly [Name in keyof Assumed]?: number | undefined } | undefined;
  readonly maxDepth?: number | undefined;
  /** The most tokens of the input in one call. */
  readonly maxPiece?: number | undefined;
  /** The most items that one call labels. */
  readonly maxItems?: number | undefined;
  /** What one item is, for a task that labels or counts. Without it, the input's form decides. */
  readonly items?: Unit | undefined;
  /** The labels, in place of those that the model takes from the question. */
  readonly labels?: readonly string[] | undefined;
  /** Whether the model is too small to pick a task or write JSON. Without it, the model's name decides. */
  readonly smallModel?: boolean | undefined;
}

export interface AskOptions extends Omit<RunOptions, "args" | "roles">, AskSettings {}

/** The paper's ablations, for benchmarks. A fixed task is the option `task`. */
export interface Ablations {
  /** A given k. */
  readonly ways?: number | undefined;
  /** In `aggregate`, the model adds up the counts and works out the answer. Other tasks are unchanged. */
  readonly neuralMerge?: boolean | undefined;
  /** Pieces are read from first to last. */
  readonly unranked?: boolean | undefined;
}

const oneOf = (choices: readonly string[]): Rule => ({
  wanted: listed(choices, "or"),
  holds: (value) => choices.includes(value as string),
});

export const CHANCE: Rule = {
  wanted: "a number above 0 and at most 1",
  holds: (value) => typeof value === "number" && value > 0 && value <= 1,
};

export const ASK_RULES: Readonly<Record<keyof AskSettings, Rule>> = {
  task: oneOf(TASKS),
  strategy: oneOf(["optimal", "binary"]),
  accuracy: CHANCE,
  assume: { wanted: "{ short, full, merge }", holds: (value) => typeof value === "object" && value !== null },
  maxDepth: wholeFrom(0),
  maxPiece: wholeFrom(32),
  maxItems: wholeFrom(1),
  items: oneOf(UNITS),
  smallModel: { wanted: "true or false", holds: (value) => typeof value === "boolean" },
  labels: {
    wanted: "a list of texts",
    holds: (value) => Array.isArray(value) && value.length > 0 && value.every((one) => typeof one === "string"),
  },
};

export function faultsInAsk(options: AskOptions): Diagnostic[] {
  const { args: _args, roles: _roles, ...rules } = RULES;
  const faults = faultsIn(options, { ...rules, ...ASK_RULES });
  if (faults.length > 0) return faults;
  const { short, full } = aimsOf(options).assumed;
  const isRising = full > short;
  return [
    ...faultsIn(options.assume ?? {}, { short: CHANCE, full: CHANCE, merge: CHANCE }),
    ...(isRising
      ? [
          error(
            "input/option",
            `the accuracy assumed of a full prompt, ${full}, is above that of a short one, ${short}`,
          ),
        ]
      : []),
  ];
}

export function runOptionsOf(options: AskOptions): RunOptions {
  return Object.fromEntries(Object.entries(options).filter(([name]) => !Object.hasOwn(ASK_RULES, name)));
}

export function aimsOf({ accuracy, assume = {}, strategy, maxDepth }: AskSettings, { ways }: Ablations = {}): Aims {
  // One constant that is given moves the other, where the two would cross.
  const full = assume.full ?? Math.min(USUALLY_ASSUMED.full, assume.short ?? 1);
  const short = assume.short ?? Math.max(USUALLY_ASSUMED.short, full);
  return {
    target: accuracy ?? USUAL_TARGET,
    assumed: { short, full, merge: assume.merge ?? USUALLY_ASSUMED.merge },
    ways: ways ?? (strategy === "binary" ? 2 : undefined),
    maxDepth,
  };
}
