import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import type { CallOption } from "../../language/types/builtin.js";
import {
  isKnown,
  rangeOf,
  type AnyList,
  type AnyNumber,
  type AnyText,
  type Interval,
  type UnknownText,
} from "../values/unknown.js";
import type { List } from "../values/list.js";
import type { Text } from "../../base/text/text.js";
import type { Asker, Value } from "../values/value.js";

/** A call site's options, checked. In a plan a number may be a range, and the choices or the role unknown. */
export interface CallOptions {
  readonly cap: Interval | undefined;
  readonly role: string | UnknownText | undefined;
  readonly count: Interval | undefined;
  /** Whether `count` or `atMost` depends on a reply. */
  readonly isCountUnknown: boolean;
  readonly choices: readonly string[] | undefined;
  readonly unknownChoices: AnyList | undefined;
  readonly temperature: number;
}

export function badOption(message: string): never {
  throw new Fault(error("run/option", message));
}

export function optionsOf({ site, options }: Asker): CallOptions {
  const given = (name: CallOption): Value | undefined => options[site.names.indexOf(name)];
  const whole = (name: CallOption, least: number): Interval | undefined => {
    const value = given(name) as AnyNumber | undefined;
    if (value === undefined) return undefined;
    // A limit may come from arithmetic such as `K / 3`, and is rounded down. An exact count cannot be.
    const isExact = name === "count";
    if (typeof value === "number" && (value < least || (isExact && !Number.isInteger(value)))) {
      badOption(
        `the option \`${name}\` must be ${isExact ? "a whole number of " : ""}at least ${least}, but it is ${value}`,
      );
    }
    const { min, max } = rangeOf(value);
    return { min: Math.max(least, isExact ? Math.ceil(min) : Math.floor(min)), max: Math.max(least, Math.floor(max)) };
  };
  const [count, atMost] = [whole("count", 0), whole("atMost", 0)];
  if (count && atMost && count.min > atMost.max) badOption(`\`count\` is ${count.min}, which is more than \`atMost\``);

  const oneOf = given("oneOf") as AnyList | undefined;
  const choices = oneOf && isKnown(oneOf) ? [...new Set((oneOf as List<Text>).items.map(String))] : undefined;
  if (choices?.length === 0) badOption("the option `oneOf` needs at least one choice");

  const temperature = given("temperature") ?? 0;
  if (typeof temperature === "number" && (temperature < 0 || temperature > 2)) {
    badOption(`the option \`temperature\` must be from 0 to 2, but it is ${temperature}`);
  }
  const role = given("role") as AnyText | undefined;
  return {
    cap: whole("cap", 1),
    role: role?.kind === "text" ? role.toString() : role,
    count: count ?? (atMost && { min: 0, max: atMost.max }),
    isCountUnknown: [given("count"), given("atMost")].some((value) => typeof value === "object"),
    choices,
    unknownChoices: choices ? undefined : oneOf,
    temperature: typeof temperature === "number" ? temperature : 1,
  };
}
