import { error } from "../diagnostics/diagnostic.js";
import { Fault, present } from "../diagnostics/fault.js";
import { counted, quoted } from "../diagnostics/wording.js";
import type { Measure, Path, Quantity } from "../termination/measure.js";
import { lengthNumber, sizeNumber } from "../values/unknown-equal.js";
import { estimate } from "../values/unknown-number.js";
import type { AnyList, AnyNumber, AnyText } from "../values/unknown.js";
import { fieldOf, type RecordValue, type Recursive, type Tuple, type Value } from "../values/value.js";
import { call, type Call } from "./outcome.js";
import type { World } from "./world.js";

/** `Y f → f (Y f)`. The inner `Y f` remembers this call's measure, to hold the next call to it. */
export function unfold(recursive: Recursive, world: World, activation?: object): Call {
  const { step, site, collected } = recursive;
  const measure = world.measures.get(site);
  const sizes = measure === undefined ? [] : sizesOf(measure, collected);
  if (measure !== undefined && recursive.sizes !== undefined) demandShrinking(measure, recursive.sizes, sizes);
  return call(step, { kind: "recursive", step, site, collected: [], sizes, activation }, ...collected);
}

export function sizesOf({ quantities }: Measure, items: readonly Value[]): AnyNumber[] {
  return quantities.map(({ kind, paths }) =>
    paths
      .map((path) => sizeOf(kind, valueAt(path, items)))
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

function sizeOf(kind: Quantity["kind"], value: Value): AnyNumber {
  switch (kind) {
    case "falling":
      return value as AnyNumber;
    case "rising":
      return typeof value === "number" ? -value : estimate("-", 0, value as AnyNumber);
    case "list":
      return lengthNumber(value as AnyList);
    case "text": {
      const text = value as AnyText;
      return text.kind === "text" ? text.size : sizeNumber(text.tokens);
    }
  }
}

/** The proof leaves a few things to run time, such as that `split` was asked for at least two pieces. */
function demandShrinking({ quantities }: Measure, before: readonly Value[], after: readonly AnyNumber[]): void {
  const changed = after.findIndex((size, at) => size !== before[at]);
  const [was, is] = [before.at(changed), after.at(changed)];
  if (typeof was !== "number" || typeof is !== "number" || is < was) return;
  const { kind, name } = present(quantities[Math.max(0, changed)]);
  const size = after[Math.max(0, changed)] as number;
  const [state, hint] =
    kind === "text"
      ? [
          `still has ${counted(size, "character")}`,
          "the guard must let through any text that cannot be cut smaller: raise its threshold, or cut smaller pieces",
        ]
      : kind === "list"
        ? [`still has ${counted(size, "item")}`, "each call must drop at least one item"]
        : [`is still ${kind === "rising" ? -size : size}`, "the number is too large for this step to change it"];
  throw new Fault(error("run/not-shrinking", `this recursion would never end: ${quoted(name)} ${state}`, { hint }));
}
