import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../base/diagnostics/fault.js";
import { counted, quoted } from "../../base/diagnostics/wording.js";
import type { Measure, Path, Quantity } from "../../language/termination/measure.js";
import { codePointCount } from "../../base/text/characters.js";
import type { Counter } from "../../base/text/counter.js";
import { tokensOf } from "../../base/text/tokens.js";
import { nestingOf } from "../values/nesting.js";
import { lengthNumber, sizeNumber } from "../values/unknown-equal.js";
import { estimate } from "../values/unknown-number.js";
import type { AnyList, AnyNumber, AnyText } from "../values/unknown.js";
import { fieldOf, type RecordValue, type Recursive, type Tuple, type Value } from "../values/value.js";
import { call, type Application } from "./outcome.js";
import type { World } from "./world.js";

/** `Y f → f (Y f)`. The inner `Y f` remembers this call's measure, to hold the next call to it. */
export function unfold(recursive: Recursive, world: World, activation?: object): Application {
  const { step, site, collected } = recursive;
  const measure = world.measures.get(site);
  const sizes =
    measure === undefined ? [] : measured([...measure.quantities, ...measure.limits], collected, world.counter);
  if (measure !== undefined && recursive.sizes !== undefined) demandShrinking(measure, recursive.sizes, sizes);
  return call(step, { kind: "recursive", step, site, collected: [], sizes, activation }, ...collected);
}

export function sizesOf({ quantities }: Measure, items: readonly Value[], counter: Counter): AnyNumber[] {
  return measured(quantities, items, counter);
}

function measured(quantities: readonly Quantity[], items: readonly Value[], counter: Counter): AnyNumber[] {
  return quantities.map(({ kind, paths }) =>
    paths
      .map((path) => sizeOf(kind, valueAt(path, items), counter))
      .reduce((a, b) => (typeof a === "number" && typeof b === "number" ? a + b : estimate("+", a, b))),
  );
}

function valueAt(path: Path, items: readonly Value[]): Value {
  const arguments_: Tuple = { kind: "tuple", items };
  return path.reduce<Value>(
    (value, key) => present(typeof key === "number" ? (value as Tuple).items[key] : fieldOf(value as RecordValue, key)),
    arguments_,
  );
}

function sizeOf(kind: Quantity["kind"], value: Value, counter: Counter): AnyNumber {
  switch (kind) {
    case "falling":
      return value as AnyNumber;
    case "rising": {
      const isList = typeof value === "object" && (value.kind === "list" || value.kind === "list?");
      const height = isList ? lengthNumber(value) : (value as AnyNumber);
      return typeof height === "number" ? 0 - height : estimate("-", 0, height);
    }
    case "list":
      return lengthNumber(value as AnyList);
    case "nesting":
      return nestingOf(value);
    case "text":
    case "tokens": {
      const text = value as AnyText;
      if (text.kind !== "text") return sizeNumber(text.tokens);
      return kind === "text" ? codePointCount(text) : tokensOf(text, counter);
    }
  }
}

const ROUNDING = "the number is too large for this step to change it, or a guard depends on how it is rounded";

/** The proof leaves a few things to run time, such as a threshold that is less than one character. */
function demandShrinking({ quantities, limits }: Measure, before: readonly Value[], after: readonly AnyNumber[]): void {
  // A plan cannot compare what depends on a reply, and takes it to have shrunk. The run will compare.
  const changes = after.map((is, at) => {
    const was = before[at];
    return typeof was === "number" && typeof is === "number" ? Math.sign(is - was) : -1;
  });
  const moved = limits.find((_, at) => changes[quantities.length + at] === 1);
  if (moved !== undefined) throw endless(`its limit ${quoted(moved.name)} moves away`, ROUNDING);
  if (changes.find((change, at) => change !== 0 && at < quantities.length) === -1) return;
  const [quantity] = quantities;
  throw quantity ? endless(...stalled(quantity, after[0] as number)) : endless("no argument shrinks", ROUNDING);
}

function endless(state: string, hint: string): Fault {
  return new Fault(error("run/not-shrinking", `this recursion would never end: ${state}`, { hint }));
}

function stalled({ kind, name }: Quantity, size: number): [state: string, hint: string] {
  switch (kind) {
    case "text":
    case "tokens":
      return [
        `${quoted(name)} still has ${counted(size, kind === "text" ? "character" : "token")}`,
        "the guard must let through any text that cannot be cut smaller: raise its threshold, or cut smaller pieces",
      ];
    case "nesting":
      return [`${quoted(name)} is still nested ${size} deep`, "each call must be given a part of it"];
    case "list":
      return [
        `${quoted(name)} still has ${counted(size, "item")}`,
        "each call must drop one item at least, or make batches of two at least",
      ];
    default:
      return [`${quoted(name)} is still ${kind === "rising" ? 0 - size : size}`, ROUNDING];
  }
}
