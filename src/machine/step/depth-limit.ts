import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { itemsOf, partsOf, resolved, type Type, type TypeDefinition } from "../../language/types/type.js";
import { nestingOf } from "../values/nesting.js";
import { rangeOf } from "../values/unknown.js";
import type { Variant } from "../values/value.js";

/** Of constructors, lists, tuples and records. Comparing and printing recurse on the JavaScript stack. */
const MOST_LEVELS = 600;

const deepest = new WeakMap<TypeDefinition, number>();

export function allowNesting(value: Variant): Variant {
  const { owner } = value.tag;
  if (!owner.isRecursive) return value;
  const most = deepest.get(owner) ?? Math.floor(MOST_LEVELS / levelsBetween(owner));
  deepest.set(owner, most);
  if (rangeOf(nestingOf(value)).min <= most) return value;
  const message = `this \`${owner.name}\` would be nested more than ${most} deep`;
  throw new Fault(error("limit/size", message, { hint: "keep a long sequence in a list" }));
}

/** The most levels from one value of a recursive type down to the next. */
function levelsBetween(owner: TypeDefinition): number {
  const under = (parts: readonly Type[]): number =>
    1 + parts.reduce((most, part) => Math.max(most, to(part)), -Infinity);
  const to = (unresolved: Type): number => {
    const type = resolved(unresolved);
    if (type.kind !== "named") return under(partsOf(type));
    if (type.definition === owner) return 0;
    const { constructors, isRecursive } = type.definition;
    // Another recursive type is held to its own limit.
    return under(
      constructors.length === 0 || isRecursive ? type.items : constructors.flatMap((tag) => itemsOf(tag, type)),
    );
  };
  return under(owner.constructors.flatMap(({ items }) => items));
}
