import { listed } from "../../base/diagnostics/wording.js";
import { TypedArgument } from "../../machine/program/params.js";
import { parseOrText } from "../../models/json.js";
import { AMOUNT, wantedOf, type Schema } from "../../session/option-schema.js";
import { MODEL_OPTIONS, RUN_OPTIONS, type ModelOptions, type RunOptions } from "../../session/options.js";
import { usageError } from "./exit.js";
import { numberBy, valuesOf, type RunFlags } from "./flags.js";

type Typed = Omit<RunOptions, "args" | "roles" | "price" | "requestFields"> & {
  readonly args?: readonly string[];
  readonly requestFields?: readonly string[];
  readonly roles?: readonly string[];
  readonly price?: Partial<NonNullable<RunOptions["price"]>>;
};

/** Most flags give their option as it is. These few have a syntax of their own, or a variable to fall back on. */
export function optionsFrom(flags: RunFlags): RunOptions {
  const { args, roles, price, requestFields, ...options }: Typed = valuesOf(RUN_OPTIONS, flags);
  return {
    ...options,
    args: byName("--arg", args, (value) => new TypedArgument(value)),
    roles: byName("--role", roles, roleFrom),
    requestFields: requestFields && byName("--request-field", requestFields, parseOrText),
    price: priceFrom(price?.input, price?.output),
    // A flag that says where calls go counts for more than the environment.
    queue: options.queue ?? (options.batch || options.baseUrl !== undefined ? undefined : usualQueue()),
    cache: options.cache ?? (process.env["LAMRUN_CACHE_DIR"] || true),
  };
}

export const usualQueue = (): string | undefined => process.env["LAMRUN_QUEUE"] || undefined;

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

const ROLE_SETTINGS = ["base-url", "window", "key-env", "price-in", "price-out", "thinking-room"];

function roleFrom(written: string): ModelOptions {
  const [model = "", ...rest] = written.split(",");
  const settings = byName("--role", rest, String);
  const unknown = Object.keys(settings).find((name) => !ROLE_SETTINGS.includes(name));
  if (model === "" || unknown !== undefined) {
    const hint = `write --role NAME=MODEL, then any of ${listed(ROLE_SETTINGS, "and")}, as in ",window=8192"`;
    throw usageError(model === "" ? "--role names no model" : `--role has no setting "${unknown}"`, hint);
  }
  const number = (name: string, schema: Schema): number | undefined => {
    try {
      return settings[name] === undefined ? undefined : numberBy(schema)(settings[name]);
    } catch {
      throw usageError(`${name} in --role must be ${wantedOf(schema)}`);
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
    window: number("window", MODEL_OPTIONS.window),
    thinkingRoom: number("thinking-room", MODEL_OPTIONS.thinkingRoom),
    price: priceFrom(number("price-in", AMOUNT), number("price-out", AMOUNT)),
  };
}
