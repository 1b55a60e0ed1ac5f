import { inspect } from "node:util";
import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { didYouMean, shortened } from "../base/diagnostics/wording.js";
import type { Model } from "../base/model.js";
import type { Price } from "../machine/replies/models.js";
import type { ProgressEvent } from "./progress.js";

export interface ModelOptions {
  /** A name that the server knows, the path of a .gguf file, `hf:owner/repo`, or any object with `complete`. */
  readonly model?: string | Model | undefined;
  readonly baseUrl?: string | undefined;
  readonly apiKey?: string | undefined;
  /** Tokens that a prompt and its reply may have together. It is looked up when it is not given. */
  readonly window?: number | undefined;
  /** Dollars for a million tokens, for a model with no listed price. */
  readonly price?: Price | undefined;
}

export interface RunOptions extends ModelOptions {
  /** The input itself: a text, or the rows of a table. */
  readonly input?: unknown;
  /** The input as files, folders and globs, or as files that are already in memory. */
  readonly files?: readonly (string | { readonly path: string; readonly text: string })[] | undefined;
  readonly encoding?: string | undefined;
  /** Overrides every file's extension. */
  readonly inputFormat?: string | undefined;
  /** The value of each `param`. */
  readonly args?: Readonly<Record<string, unknown>> | undefined;
  /** The model for each `M {role = …}`. A role that is not here gets the usual model. */
  readonly roles?: Readonly<Record<string, ModelOptions>> | undefined;
  /** The cap of a reply, in tokens, where the call site gives none. */
  readonly maxReply?: number | undefined;
  readonly maxCalls?: number | undefined;
  readonly maxTokens?: number | undefined;
  /** In dollars. */
  readonly maxCost?: number | undefined;
  readonly maxSteps?: number | undefined;
  readonly maxStack?: number | undefined;
  readonly concurrency?: number | undefined;
  readonly requestsPerMinute?: number | undefined;
  readonly tokensPerMinute?: number | undefined;
  readonly retries?: number | undefined;
  /** How long one request may take. */
  readonly timeoutSeconds?: number | undefined;
  /** The folder of the reply cache, or false for none. */
  readonly cache?: string | boolean | undefined;
  /** The URL of a Redis. Calls then go to the workers there, and not to a server. */
  readonly queue?: string | undefined;
  /** How long to wait for a worker, or for Redis to come back. */
  readonly queueWaitSeconds?: number | undefined;
  /** Sends calls through the server's Batch API, at half of the usual price. */
  readonly batch?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly onEvent?: ((event: ProgressEvent) => void) | undefined;
}

export interface Rule {
  readonly wanted: string;
  readonly holds: (value: unknown) => boolean;
}

const isObject = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const wholeFrom = (least: number): Rule => ({
  wanted: `a whole number, ${least} or more`,
  holds: (value) => Number.isSafeInteger(value) && (value as number) >= least,
});

export const AMOUNT: Rule = {
  wanted: "a number, 0 or more",
  holds: (value) => Number.isFinite(value) && (value as number) >= 0,
};

const A_STRING: Rule = { wanted: "a string", holds: (value) => typeof value === "string" };
const AN_OBJECT: Rule = { wanted: "an object", holds: isObject };

/** Node's timers cannot wait longer. */
const LONGEST_TIMEOUT = 2_000_000;

const MODEL_RULES: Readonly<Record<keyof ModelOptions, Rule>> = {
  model: {
    wanted: "a name, or an object with a `complete` method",
    holds: (value) => typeof value === "string" || (isObject(value) && typeof value["complete"] === "function"),
  },
  baseUrl: A_STRING,
  apiKey: A_STRING,
  window: wholeFrom(1),
  price: {
    wanted: "{ input, output }, in dollars for a million tokens",
    holds: (value) => isObject(value) && AMOUNT.holds(value["input"]) && AMOUNT.holds(value["output"]),
  },
};

export const RULES: Readonly<Record<keyof RunOptions, Rule>> = {
  ...MODEL_RULES,
  input: { wanted: "data", holds: () => true },
  files: {
    wanted: "a list of paths, or of { path, text }",
    holds: (value) =>
      Array.isArray(value) &&
      value.every(
        (one) => A_STRING.holds(one) || (isObject(one) && A_STRING.holds(one["path"]) && A_STRING.holds(one["text"])),
      ),
  },
  encoding: A_STRING,
  inputFormat: A_STRING,
  args: AN_OBJECT,
  roles: {
    wanted: "an object with { model, … } for each role",
    holds: (value) => isObject(value) && Object.values(value).every(isObject),
  },
  maxReply: wholeFrom(1),
  maxCalls: wholeFrom(0),
  maxTokens: wholeFrom(0),
  maxCost: AMOUNT,
  maxSteps: wholeFrom(1),
  maxStack: wholeFrom(1),
  concurrency: wholeFrom(1),
  requestsPerMinute: wholeFrom(1),
  tokensPerMinute: wholeFrom(1),
  retries: wholeFrom(0),
  timeoutSeconds: {
    wanted: `a number of seconds, above 0 and at most ${LONGEST_TIMEOUT}`,
    holds: (value) => typeof value === "number" && value > 0 && value <= LONGEST_TIMEOUT,
  },
  cache: { wanted: "a folder, or false", holds: (value) => A_STRING.holds(value) || typeof value === "boolean" },
  queue: A_STRING,
  queueWaitSeconds: wholeFrom(0),
  batch: { wanted: "true or false", holds: (value) => typeof value === "boolean" },
  signal: { wanted: "an AbortSignal", holds: (value) => value instanceof AbortSignal },
  onEvent: { wanted: "a function", holds: (value) => typeof value === "function" },
};

export function faultsInOptions(options: RunOptions): Diagnostic[] {
  const faults = faultsIn(options, RULES);
  if (faults.length > 0) return faults;
  return Object.values(options.roles ?? {}).flatMap((role) => faultsIn(role, MODEL_RULES));
}

/** A name that is not known is an error too: a misspelt budget must not pass for no budget. */
export function faultsIn(options: object, rules: Readonly<Record<string, Rule>>): Diagnostic[] {
  return Object.entries(options).flatMap(([name, value]: [string, unknown]) => {
    const rule = Object.hasOwn(rules, name) ? rules[name] : undefined;
    if (rule === undefined)
      return error("input/option", `there is no option \`${name}\``, { hint: didYouMean(name, Object.keys(rules)) });
    if (value === undefined || rule.holds(value)) return [];
    // An object may hold a key.
    const found = typeof value === "object" ? "" : `, but it is ${shortened(inspect(value), 60)}`;
    return error("input/option", `\`${name}\` must be ${rule.wanted}${found}`);
  });
}
