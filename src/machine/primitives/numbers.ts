import { floorSize, repeatable } from "../../language/termination/scalar-sizes.js";
import { finite } from "../step/operators.js";
import { Text } from "../../base/text/text.js";
import type { List } from "../values/list.js";
import { groupsOf } from "../values/unknown-list.js";
import {
  anyNumber,
  countOf,
  isWhole,
  leastOver,
  mostOver,
  numberWithin,
  rangeOf,
  sumOf,
  textWithin,
  type AnyNumber,
  type Group,
} from "../values/unknown.js";
import { option } from "../values/value.js";
import { atLeast, primitive, type Primitive } from "./primitive.js";
import { maybe } from "./texts.js";

const MOST_DECIMALS = 20;

/** A sign, 21 digits, a point and the decimals. */
const LONGEST_FIXED = 23 + MOST_DECIMALS;

/** A function that never falls, so that the ends of a range give the ends of its result. */
function rising(
  name: string,
  doc: string,
  example: string,
  least: number,
  apply: (value: number) => number,
): Primitive {
  return primitive<[number]>({
    name,
    type: "Num -> Num",
    size: name === "floor" ? floorSize : repeatable,
    doc,
    example,
    run: ([value]) => finite(apply(value)),
    bound: ([value]) =>
      numberWithin(
        apply(Math.max(least, rangeOf(value).min)),
        apply(Math.max(least, rangeOf(value).max)),
        name === "floor",
      ),
  });
}

export const NUMBERS: readonly Primitive[] = [
  rising("floor", "The greatest whole number that is not above it.", "floor (-2.5) == -3", -Infinity, Math.floor),
  rising("sqrt", "The square root. A negative number is an error.", "sqrt 9 == 3", 0, Math.sqrt),
  rising("ln", "The natural logarithm. A number that is not above 0 is an error.", "ln 1 == 0", 0, Math.log),
  primitive<[number, number]>({
    name: "pow",
    type: "Num -> Num -> Num",
    doc: "The first number to the power of the second.",
    example: "pow 2 10 == 1024",
    size: repeatable,
    run: ([base, exponent]) => finite(base ** exponent),
    bound: anyNumber,
  }),
  primitive<[List<number>]>({
    name: "sum",
    type: "[Num] -> Num",
    doc: "The total, which is 0 for an empty list.",
    example: "sum [1, 2, 3] == 6",
    size: repeatable,
    run: ([{ items }]) => finite(sumOf(items, (item) => item)),
    bound: ([list]) => {
      const [groups, count] = [groupsOf(list), countOf(list)];
      const part =
        (end: "min" | "max", sign: number) =>
        ({ item }: Group): number =>
          Math.max(0, sign * rangeOf(item as AnyNumber)[end]);
      const min = leastOver(groups, count, part("min", 1)) - mostOver(groups, count, part("min", -1));
      const max = mostOver(groups, count, part("max", 1)) - leastOver(groups, count, part("max", -1));
      const whole = groups.every(({ item }) => isWhole(item as AnyNumber));
      // Fractions round differently when they are added in another order.
      const rounding = whole
        ? 0
        : 1e-6 * mostOver(groups, count, (group) => part("max", 1)(group) + part("min", -1)(group));
      return numberWithin(min - rounding, max + rounding, whole);
    },
  }),
  primitive<[Text]>({
    name: "parseNum",
    type: "Text -> Option Num",
    doc: "Reads a decimal number. A comma is not read, since it means different things in different countries.",
    example: 'map parseNum [" -1.5 ", "1,500"] == [Some (-1.5), None]',
    run: ([text]) => {
      const written = text.toString().trim();
      const isNumber = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(written) && Number.isFinite(Number(written));
      return option(isNumber ? Number(written) + 0 : undefined);
    },
    bound: () => maybe(anyNumber()),
  }),
  primitive<[number, number]>({
    name: "toFixed",
    type: "Num -> Num -> Text",
    doc: `A number as text, with so many decimals (${MOST_DECIMALS} at most).`,
    example: 'toFixed 2 3.14159 == "3.14"',
    run: ([decimals, value]) =>
      Text.of(value.toFixed(Math.min(MOST_DECIMALS, atLeast(0, decimals, "the number of decimals")))),
    bound: () => textWithin(1, LONGEST_FIXED, true),
  }),
];
