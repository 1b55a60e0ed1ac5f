import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../base/diagnostics/fault.js";
import type { Comparison } from "../../language/syntax/operators.js";
import type { TermOf } from "../../language/types/term.js";
import { withHead } from "../values/list-ends.js";
import { compare, equal } from "../values/order.js";
import { estimateEqual, negated } from "../values/unknown-equal.js";
import { estimate, estimateComparison, type Arithmetic } from "../values/unknown-number.js";
import { joinTexts } from "../values/unknown-text.js";
import { EITHER, isKnown, type AnyList, type AnyNumber, type AnyText } from "../values/unknown.js";
import { isCompound, type Value } from "../values/value.js";
import type { World } from "./world.js";

export type Strict = Exclude<TermOf<"binary">["operator"], "&&" | "||">;

export function operate(operator: Strict, left: Value, right: Value, world: World): Value {
  switch (operator) {
    case "++":
      return joinTexts([left as AnyText, right as AnyText], world.counter);
    case "::":
      return prepended(left, right as AnyList, world);
    case "==":
      return world.planning ? estimateEqual(left, right) : equal(left, right);
    case "!=":
      return negated(world.planning ? estimateEqual(left, right) : equal(left, right));
    default:
      if (typeof left === "number" && typeof right === "number") return calculate(operator, left, right);
      if ((isCompound(left) || isCompound(right)) && isKnown(left) && isKnown(right))
        return calculate(operator, compare(left, right), 0);
      if (isCompound(left) || isCompound(right)) return EITHER;
      return /[<>]/.test(operator)
        ? estimateComparison(operator as Comparison, left as AnyNumber, right as AnyNumber)
        : estimate(operator as Arithmetic, left as AnyNumber, right as AnyNumber);
  }
}

function calculate(operator: Exclude<Strict, "++" | "::" | "==" | "!=">, a: number, b: number): Value {
  switch (operator) {
    case "<":
      return a < b;
    case "<=":
      return a <= b;
    case ">":
      return a > b;
    case ">=":
      return a >= b;
    case "+":
      return finite(a + b);
    case "-":
      return finite(a - b);
    case "*":
      return finite(a * b);
    default:
      if (b === 0) throw new Fault(error("run/division-by-zero", `this divides ${a} by zero`));
      return finite(operator === "/" ? a / b : a % b);
  }
}

/** `NaN` and `Infinity` would spread through a sum in silence, so they are errors. Adding 0 turns -0 into 0. */
export function finite(result: number): number {
  if (Number.isFinite(result)) return result + 0;
  throw new Fault(
    error("run/not-a-number", Number.isNaN(result) ? "this has no value as a number" : "this number is too large"),
  );
}

function prepended(item: Value, list: AnyList, world: World): Value {
  if (list.kind === "list") return list.prepend(item);
  return withHead(item, list, present(world.planning).joiner);
}
