import { MIRRORED, NEGATED, type Comparison } from "../../language/syntax/operators.js";
import {
  anyNumber,
  isWhole,
  numberWithin,
  rangeOf,
  times,
  type AnyBool,
  type AnyNumber,
  type Interval,
  type Narrowing,
} from "./unknown.js";

export type Arithmetic = "+" | "-" | "*" | "/" | "%";

/** Interval arithmetic. Rounding never reverses an order, so the floating-point ends bound the floating-point result. */
export function estimate(operator: Arithmetic, left: AnyNumber, right: AnyNumber): AnyNumber {
  const [a, b] = [rangeOf(left), rangeOf(right)];
  const whole = isWhole(left) && isWhole(right);
  const corners = (combine: (x: number, y: number) => number, isResultWhole: boolean): AnyNumber => {
    const ends = [combine(a.min, b.min), combine(a.min, b.max), combine(a.max, b.min), combine(a.max, b.max)];
    return ends.some(Number.isNaN) ? anyNumber() : numberWithin(Math.min(...ends), Math.max(...ends), isResultWhole);
  };
  switch (operator) {
    case "+":
      return shifted(
        numberWithin(a.min + b.min, a.max + b.max, whole),
        typeof left === "number" ? [right, left] : [left, right],
      );
    case "-":
      return shifted(numberWithin(a.min - b.max, a.max - b.min, whole), [
        left,
        typeof right === "number" ? -right : right,
      ]);
    case "*":
      return corners(times, whole);
    case "/":
      return b.min <= 0 && b.max >= 0 ? anyNumber() : corners((x, y) => x / y, false);
    case "%": {
      const largest = Math.max(Math.abs(b.min), Math.abs(b.max)) - (whole ? 1 : 0);
      return numberWithin(Math.max(-largest, Math.min(0, a.min)), Math.min(largest, Math.max(0, a.max)), whole);
    }
  }
}

/** Only small whole numbers are tied to each other, since only their sums are exact. */
function shifted(result: AnyNumber, [of, by]: [AnyNumber, AnyNumber]): AnyNumber {
  if (typeof result === "number" || typeof of === "number" || typeof by !== "number" || !result.isWhole) return result;
  return Math.abs(by) < 1e9 ? { ...result, shift: { of: of.shift?.of ?? of, by: by + (of.shift?.by ?? 0) } } : result;
}

export function estimateComparison(operator: Comparison, left: AnyNumber, right: AnyNumber): AnyBool {
  const given = (holding: Comparison): Narrowing[] | undefined => {
    const [one, other] = [allowed(left, holding, rangeOf(right)), allowed(right, MIRRORED[holding], rangeOf(left))];
    return one && other && [...narrowed(left, one), ...narrowed(right, other)];
  };
  const [whenTrue, whenFalse] = [given(operator), given(NEGATED[operator])];
  return whenTrue && whenFalse ? { kind: "bool?", whenTrue, whenFalse } : whenTrue !== undefined;
}

/** The part of a number's range in which `value operator other` can hold, if there is any. */
function allowed(value: AnyNumber, operator: Comparison, other: Interval): Interval | undefined {
  let { min, max } = rangeOf(value);
  const isPoint = other.min === other.max;
  if (operator === "<" && min >= other.max) return undefined;
  if (operator === ">" && max <= other.min) return undefined;
  if (operator === "!=" && isPoint && min === other.min && max === other.max) return undefined;
  if (operator === "<" || operator === "<=" || operator === "==") max = Math.min(max, other.max);
  if (operator === ">" || operator === ">=" || operator === "==") min = Math.max(min, other.min);
  if (isWhole(value)) {
    [min, max] = [Math.ceil(min), Math.floor(max)];
    const excludes = (strict: Comparison): boolean => operator === strict || (operator === "!=" && isPoint);
    if (max === other.max && excludes("<")) max--;
    if (min === other.min && excludes(">")) min++;
  }
  return min <= max ? { min, max } : undefined;
}

function narrowed(value: AnyNumber, { min, max }: Interval): Narrowing[] {
  if (typeof value === "number") return [];
  const { shift } = value;
  return [
    { cell: value.range, min, max },
    ...(shift ? [{ cell: shift.of.range, min: min - shift.by, max: max - shift.by }] : []),
  ];
}
