import type { Comparison } from "../syntax/operators.js";
import type { TermOf } from "../types/term.js";
import { all, ALWAYS, any, atMost, below, equal, noProgress, unknownNumber, WHOLE, type Formula } from "./formula.js";
import { atomsOf, linear, magnitude, minus, over, plus, times, type Linear } from "./linear.js";
import {
  derived,
  list,
  literal,
  negated,
  number,
  oneOf,
  opaque,
  originOf,
  truth,
  unknownText,
  unknownTruth,
  type Context,
  type Origin,
  type Shape,
  type TextShape,
  type Truth,
} from "./shape.js";
import { asList, asNumber, asText, asTruth, hasTag, itemOf, possibilities } from "./views.js";

type Strict = Exclude<TermOf<"binary">["operator"], "&&" | "||">;
type Arithmetic = Exclude<Strict, Comparison | "++" | "::">;

export function operate(operator: Strict, left: Shape, right: Shape, context: Context): Shape {
  switch (operator) {
    case "++":
      return joined([asText(left), asText(right)], "", context);
    case "::":
      return list(derived([left, right], context), plus(asList(right).count, 1), (later) =>
        oneOf([left, itemOf(right, later)], later),
      );
    case "==":
      return equality(left, right);
    case "!=":
      return negated(equality(left, right));
    case "<":
      return isBelow(left, right);
    case ">":
      return isBelow(right, left);
    case "<=":
      return negated(isBelow(right, left));
    case ">=":
      return negated(isBelow(left, right));
    default:
      return calculate(operator, left, right, derived([left, right], context));
  }
}

/** Wording seldom has more characters than this to a token. */
const CHARACTERS_A_TOKEN = 8;

/** Tokens do not add up exactly, so the sum here only says what is usual. It never proves anything. */
export function joined(parts: readonly Shape[], wording: string, context: Context): TextShape {
  const usualTokens = (): Linear =>
    parts.reduce<Linear>(
      (sum, part) =>
        plus(sum, (part.kind === "text" ? part : "views" in part ? part.views.text : undefined)?.tokens ?? 0),
      linear(Math.floor(wording.length / CHARACTERS_A_TOKEN)),
    );
  const texts = parts.filter((part) => part.kind === "text");
  const most = texts.reduce((sum, text) => plus(sum, text.characters), linear(wording.length));
  const text = unknownText(derived(parts, context), ({ characters }) =>
    texts.length === parts.length ? atMost(characters, most) : ALWAYS,
  );
  for (const atom of atomsOf(text.tokens)) {
    const formula = (): Formula => any([atMost(text.tokens, usualTokens()), noProgress("long-wording")]);
    atom.isWording = true;
    atom.facts = all([atom.facts, { kind: "later", formula }]);
  }
  return parts.length > 0 ? text : { ...text, characters: linear(Array.from(wording).length) };
}

function isBelow(left: Shape, right: Shape): Truth {
  const [a, b] = [asNumber(left), asNumber(right)];
  return truth(below(a, b), atMost(b, a));
}

export function isZero(size: Linear): Truth {
  return truth(atMost(size, 0), atMost(1, size));
}

/** Says something only where one side shows the type: a number, a truth, `""`, `[]` or a bare constructor. */
export function equality(left: Shape, right: Shape): Truth {
  const isEmpty = ({ terms, constant }: Linear): boolean => terms.size === 0 && constant === 0n;
  for (const [known, other] of [
    [left, right],
    [right, left],
  ] as const) {
    if (possibilities(known).some(({ kind }) => kind === "number")) {
      const [a, b] = [asNumber(known), asNumber(other)];
      return truth(equal(a, b), any([below(a, b), below(b, a)]));
    }
    if (known.kind === "truth") {
      const { holds, fails } = asTruth(other);
      return truth(
        any([all([known.holds, holds]), all([known.fails, fails])]),
        any([all([known.holds, fails]), all([known.fails, holds])]),
      );
    }
    if (known.kind === "text" && isEmpty(known.characters)) return isZero(asText(other).characters);
    if (known.kind === "list" && isEmpty(known.count)) return isZero(asList(other).count);
    if (known.kind === "compound" && known.tag?.items.length === 0) return hasTag(other, known.tag);
  }
  return unknownTruth();
}

const ON_LITERALS: Readonly<Record<Arithmetic, (a: number, b: number) => number>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
};

/** Exact arithmetic on longer formulas would cost more than it could prove. */
const LARGEST_COEFFICIENT = 2n ** 256n;
const MOST_TERMS = 32;

function calculate(operator: Arithmetic, left: Shape, right: Shape, origin: Origin): Shape {
  const [x, y] = [left, right].map((side) => (side.kind === "number" ? side.literal : undefined));
  if (x !== undefined && y !== undefined) {
    // Constants are worked out as the machine does it, rounding included.
    const value = ON_LITERALS[operator](x, y);
    return Number.isFinite(value) ? literal(value) : opaque(origin);
  }
  // Beside so large a number, a step of 1 is lost to rounding.
  if (Math.abs(x ?? y ?? 0) > Number.MAX_SAFE_INTEGER) return opaque(origin);
  const form = formula(operator, asNumber(left), asNumber(right), x, y, origin);
  const isSmall = [form.divisor, ...form.terms.values()].every((one) => magnitude(one) < LARGEST_COEFFICIENT);
  return isSmall && form.terms.size <= MOST_TERMS ? number({ ...form, isRounded: true }) : opaque(origin);
}

function formula(
  operator: Arithmetic,
  a: Linear,
  b: Linear,
  x: number | undefined,
  y: number | undefined,
  origin: Origin,
): Linear {
  switch (operator) {
    case "+":
      return plus(a, b);
    case "-":
      return minus(a, b);
    case "*":
      return x !== undefined ? times(b, x) : y !== undefined ? times(a, y) : unknownNumber(origin, [a, b]);
    case "/":
      if (y !== undefined && y !== 0) return over(a, y);
      return unknownNumber(origin, undefined, (quotient) =>
        any([below(a, 0), below(b, 2), all([atMost(0, quotient), atMost(quotient, over(a, 2))])]),
      );
    case "%":
      return unknownNumber(origin, [a, b], (rest) =>
        any([atMost(b, 0), all([below(rest, b), any([below(a, 0), atMost(0, rest)])])]),
      );
  }
}

export function floored(shape: Shape): Shape {
  if (shape.kind === "number" && shape.literal !== undefined) return literal(Math.floor(shape.literal));
  const value = asNumber(shape);
  return number(
    unknownNumber(originOf(shape), WHOLE, (floor) => all([atMost(floor, value), below(value, plus(floor, 1))])),
  );
}
