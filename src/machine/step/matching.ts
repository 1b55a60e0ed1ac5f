import { present } from "../../base/diagnostics/fault.js";
import { Text } from "../../base/text/text.js";
import type { Arm, Pattern } from "../../language/types/term.js";
import { headAndTail } from "../values/list-ends.js";
import { allOf, estimateEqual, lengthNumber } from "../values/unknown-equal.js";
import { estimateComparison } from "../values/unknown-number.js";
import { casesOf, EITHER, type AnyBool, type AnyList, type AnyVariant, type Narrowing } from "../values/unknown.js";
import { fieldOf, type Environment, type RecordValue, type Tuple, type Value } from "../values/value.js";
import { bind } from "./environment.js";
import { choice, type Alternative, type Outcome } from "./outcome.js";
import type { World } from "./world.js";

/**
 * Binds a pattern's names, or gives nothing when the value cannot match.
 * A test that an unknown leaves open is added to `open`.
 */
export function matched(
  pattern: Pattern,
  value: Value,
  environment: Environment,
  world: World,
  open?: AnyBool[],
): Environment | undefined {
  let parts: readonly Value[];
  switch (pattern.kind) {
    case "bind":
      return bind(environment, pattern.binder, value);
    case "wildcard":
      return environment;
    case "literal": {
      const literal = typeof pattern.value === "string" ? Text.of(pattern.value) : pattern.value;
      return mayHold(estimateEqual(value, literal), open) ? environment : undefined;
    }
    case "tuple":
      parts = (value as Tuple).items;
      break;
    case "record":
      parts = pattern.names.map((name) => present(fieldOf(value as RecordValue, name)));
      break;
    case "constructor": {
      const cases = casesOf(value as AnyVariant);
      const found = cases.find(({ tag }) => tag === pattern.tag);
      if (found === undefined) return undefined;
      if (cases.length > 1) open?.push(EITHER);
      parts = found.items;
      break;
    }
    default: {
      const list = value as AnyList;
      const isEmpty = pattern.kind === "empty";
      const verdict =
        list.kind === "list"
          ? (list.length === 0) === isEmpty
          : estimateComparison(isEmpty ? "<=" : ">", lengthNumber(list), 0);
      if (!mayHold(verdict, open)) return undefined;
      parts = isEmpty
        ? []
        : list.kind === "list"
          ? [list.head, list.tail]
          : headAndTail(list, present(world.planning).joiner);
    }
  }
  let extended: Environment | undefined = environment;
  for (let at = 0; at < parts.length && extended !== undefined; at++) {
    extended = matched(present(pattern.items[at]), present(parts[at]), extended, world, open);
  }
  return extended;
}

function mayHold(verdict: AnyBool, open: AnyBool[] | undefined): boolean {
  if (typeof verdict !== "boolean") open?.push(verdict);
  return verdict !== false;
}

/** The first arm that matches, or a choice among all that an unknown may reach. */
export function chooseArm(arms: readonly Arm[], subject: Value, outer: Environment, world: World): Outcome {
  const alternatives: Alternative[] = [];
  const passed: Narrowing[] = [];
  for (const { pattern, body } of arms) {
    const open: AnyBool[] = [];
    const environment = matched(pattern, subject, outer, world, open);
    if (environment === undefined) continue;
    const outcome: Outcome = { kind: "evaluate", term: body, environment };
    const verdict = open.length === 0 || allOf(open);
    if (verdict === true && alternatives.length === 0) return outcome;
    alternatives.push({ assume: typeof verdict === "boolean" ? passed : [...passed, ...verdict.whenTrue], outcome });
    if (typeof verdict === "boolean") break;
    passed.push(...verdict.whenFalse);
  }
  return choice(alternatives);
}
