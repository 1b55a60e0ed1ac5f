import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import type { Text } from "../../base/text/text.js";
import type { Constraint } from "../../language/types/call-options.js";
import type { List } from "../values/list.js";
import { isKnown, rangeOf, type AnyList, type AnyNumber, type Interval } from "../values/unknown.js";
import type { Value } from "../values/value.js";

/** What a call site demands at one place in its reply. One that depends on a reply is taken at its loosest. */
export interface Constraints {
  /** For the list at this place. */
  readonly count?: Interval | undefined;
  /** For every text within it, unless a field has its own. */
  readonly oneOf?: { readonly choices: readonly string[] | undefined; readonly unknownChoices?: AnyList } | undefined;
  /** Likewise for every number. */
  readonly min?: number | undefined;
  readonly max?: number | undefined;
  readonly isWhole?: boolean | undefined;
  readonly fields?: ReadonlyMap<string, Constraints> | undefined;
}

export function badOption(message: string): never {
  throw new Fault(error("run/option", message));
}

/** The constraints among a call's options, at the place whose path is `prefix`. A bad one is a `Fault`. */
export function constraintsOf(options: ReadonlyMap<string, Value>, prefix = ""): Constraints {
  const given = (name: Constraint): Value | undefined => options.get(prefix + name);
  const bound = (name: "min" | "max"): number | undefined =>
    given(name) === undefined ? undefined : rangeOf(given(name) as AnyNumber)[name];
  const fields = [...options.keys()]
    .filter((name) => name.startsWith(prefix) && name.includes(".", prefix.length))
    .map((name) => name.slice(prefix.length, name.indexOf(".", prefix.length)));
  return {
    count: lengthOf(options, prefix),
    oneOf: choicesOf(given("oneOf") as AnyList | undefined, `${prefix}oneOf`),
    min: bound("min"),
    max: bound("max"),
    isWhole: given("whole") === undefined ? undefined : given("whole") === true,
    fields: new Map([...new Set(fields)].map((field) => [field, constraintsOf(options, `${prefix}${field}.`)])),
  };
}

/** A limit may come from arithmetic such as `K / 3`, and is rounded down. An exact count cannot be. */
export function wholeOption(
  name: string,
  value: Value | undefined,
  least: number,
  isExact = false,
): Interval | undefined {
  if (value === undefined) return undefined;
  if (typeof value === "number" && (value < least || (isExact && !Number.isInteger(value))))
    badOption(
      `the option \`${name}\` must be ${isExact ? "a whole number of " : ""}at least ${least}, but it is ${value}`,
    );
  const { min, max } = rangeOf(value as AnyNumber);
  return { min: Math.max(least, isExact ? Math.ceil(min) : Math.floor(min)), max: Math.max(least, Math.floor(max)) };
}

function lengthOf(options: ReadonlyMap<string, Value>, prefix: string): Interval | undefined {
  const [count, atLeast, atMost] = ["count", "atLeast", "atMost"].map((name) =>
    wholeOption(prefix + name, options.get(prefix + name), 0, name === "count"),
  );
  const inOrder = (low: string, lower: Interval | undefined, high: string, upper: Interval | undefined): void => {
    if (lower && upper && lower.min > upper.max)
      badOption(`\`${prefix}${low}\` is ${lower.min}, which is more than \`${prefix}${high}\``);
  };
  inOrder("count", count, "atMost", atMost);
  inOrder("atLeast", atLeast, "atMost", atMost);
  inOrder("atLeast", atLeast, "count", count);
  return count ?? ((atLeast ?? atMost) && { min: atLeast?.min ?? 0, max: atMost?.max ?? Infinity });
}

function choicesOf(list: AnyList | undefined, name: string): Constraints["oneOf"] {
  if (list === undefined) return undefined;
  if (!isKnown(list)) return { choices: undefined, unknownChoices: list };
  const choices = [...new Set((list as List<Text>).items.map(String))];
  return choices.length > 0 ? { choices } : badOption(`the option \`${name}\` needs at least one choice`);
}

/** What a part keeps of the constraints on the whole, with its own above them. */
export function inherited(outer: Constraints, own: Constraints = {}): Constraints {
  return {
    count: own.count,
    oneOf: own.oneOf ?? outer.oneOf,
    min: own.min ?? outer.min,
    max: own.max ?? outer.max,
    isWhole: own.isWhole ?? outer.isWhole,
    fields: own.fields,
  };
}

/** As `inherited`, for a part that is no field: the fields named on the whole are looked for in it too. */
export function passedThrough(outer: Constraints, step?: string, steps = [step]): Constraints {
  const own = step === undefined ? undefined : outer.fields?.get(step);
  const fields = new Map([...(outer.fields ?? [])].filter(([name]) => !steps.includes(name)));
  for (const [name, field] of own?.fields ?? []) fields.set(name, merged(fields.get(name), field));
  return { ...inherited(outer, own), fields };
}

/** Two paths may reach one place, as `tags` and `each.tags` do. Both hold there. */
function merged(first: Constraints | undefined, second: Constraints): Constraints {
  if (first === undefined) return second;
  const fields = new Map(first.fields);
  for (const [name, field] of second.fields ?? []) fields.set(name, merged(fields.get(name), field));
  return { ...inherited(first, second), count: second.count ?? first.count, fields };
}

/** Whether `inner` demands nothing that `outer` does not, so that a recursive type may go on as it began. */
export function addsNothing(inner: Constraints, outer: Constraints): boolean {
  const isSame = (["oneOf", "min", "max", "isWhole"] as const).every((name) => inner[name] === outer[name]);
  return isSame && [...(inner.fields ?? [])].every(([name, field]) => outer.fields?.get(name) === field);
}

/** The numbers that are allowed, if not all are. */
export function rangeWithin({ min = -Infinity, max = Infinity, isWhole }: Constraints): Interval | undefined {
  const range = isWhole ? { min: Math.ceil(min) + 0, max: Math.floor(max) + 0 } : { min, max };
  if (range.min > range.max)
    badOption(`no ${isWhole ? "whole " : ""}number lies from \`min\` ${min} to \`max\` ${max}`);
  return min > -Infinity || max < Infinity ? range : undefined;
}
