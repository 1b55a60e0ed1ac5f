import { AMOUNT, RULES, type ModelOptions, type Rule, type RunOptions } from "../../session/options.js";
import { TypedArgument } from "../../machine/program/params.js";
import { listed } from "../../base/diagnostics/wording.js";
import { usageError } from "./exit.js";
import { numberBy, type RunFlags } from "./flags.js";

export function optionsFrom(flags: RunFlags): RunOptions {
  const { encoding, inputFormat, model, baseUrl, window, maxReply, maxCalls, maxTokens, maxCost } = flags;
  const { maxSteps, maxStack, concurrency, requestsPerMinute, tokensPerMinute, retries } = flags;
  return {
    files: flags.input,
    encoding,
    inputFormat,
    args: byName("--arg", flags.arg, (value) => new TypedArgument(value)),
    model,
    baseUrl,
    window,
    price: priceFrom(flags.priceIn, flags.priceOut),
    roles: byName("--role", flags.role, roleFrom),
    maxReply,
    maxCalls,
    maxTokens,
    maxCost,
    maxSteps,
    maxStack,
    concurrency,
    requestsPerMinute,
    tokensPerMinute,
    retries,
    timeoutSeconds: flags.timeout,
    // A flag that says where calls go counts for more than the environment.
    queue: flags.batch || baseUrl !== undefined ? flags.queue : queueUrl(flags),
    queueWaitSeconds: flags.queueWait,
    batch: flags.batch,
    cache: flags.cache !== false && (cacheFolder(flags) ?? true),
  };
}

export function cacheFolder({ cacheDir }: Pick<RunFlags, "cacheDir">): string | undefined {
  return cacheDir ?? (process.env["LAMRUN_CACHE_DIR"] || undefined);
}

export function queueUrl({ queue }: Pick<RunFlags, "queue">): string | undefined {
  return queue ?? (process.env["LAMRUN_QUEUE"] || undefined);
}

function byName<Value>(
  flag: string,
  pairs: readonly string[] = [],
  read: (value: string) => Value,
): Record<string, Value> {
  const values = new Map<string, Value>();
  for (const pair of pairs) {
    const [, name, value = ""] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (name === undefined) throw usageError(`${flag} takes NAME=VALUE, but got "${pair}"`);
    if (values.has(name)) throw usageError(`${flag} gives \`${name}\` twice`);
    values.set(name, read(value));
  }
  return Object.fromEntries(values);
}

export function priceFrom(input: number | undefined, output: number | undefined): ModelOptions["price"] {
  if (input !== undefined && output !== undefined) return { input, output };
  if (input === output) return undefined;
  throw usageError("a price needs both halves", "give --price-in and --price-out, even if one is 0");
}

const ROLE_SETTINGS = ["base-url", "window", "key-env", "price-in", "price-out"];

function roleFrom(written: string): ModelOptions {
  const [model = "", ...rest] = written.split(",");
  const settings = byName("--role", rest, String);
  const unknown = Object.keys(settings).find((name) => !ROLE_SETTINGS.includes(name));
  if (model === "" || unknown !== undefined) {
    const hint = `write --role NAME=MODEL, then any of ${listed(ROLE_SETTINGS, "and")}, as in ",window=8192"`;
    throw usageError(model === "" ? "--role names no model" : `--role has no setting "${unknown}"`, hint);
  }
  const number = (name: string, rule: Rule): number | undefined => {
    try {
      return settings[name] === undefined ? undefined : numberBy(rule)(settings[name]);
    } catch {
      throw usageError(`${name} in --role must be ${rule.wanted}`);
    }
  };
  const variable = settings["key-env"];
  const apiKey = variable === undefined ? undefined : process.env[variable];
  // The name is left out, since it may be a key that was pasted in its place.
  if (variable !== undefined && !apiKey)
    throw usageError("key-env in --role names no environment variable that is set");
  return {
    model,
    baseUrl: settings["base-url"],
    apiKey,
    window: number("window", RULES.window),
    price: priceFrom(number("price-in", AMOUNT), number("price-out", AMOUNT)),
  };
}
