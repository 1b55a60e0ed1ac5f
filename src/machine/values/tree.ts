import type { Counter } from "../../base/text/counter.js";
import { added, larger, NO_SIZE, type Size } from "./linear.js";
import { keptTotals } from "./measure.js";
import { sizesIn } from "./sizes.js";
import { jsonLimits } from "./size.js";
import type { Tree, UnknownVariant } from "./unknown.js";
import type { Value, Variant } from "./value.js";

/** Any value of a recursive type within these sizes. */
export function unknownTree(tree: Tree, json: Size): UnknownVariant {
  let cases: readonly Variant[] | undefined;
  const value: UnknownVariant = {
    kind: "variant?",
    tree,
    get cases() {
      return (cases ??= tree.unfold(tree.nodes));
    },
  };
  jsonLimits.set(value, json);
  return value;
}

/** The constructors of recursive types in a value. */
export function nodesIn(value: Value, counter: Counter): Size {
  if (typeof value !== "object") return NO_SIZE;
  if (value.kind === "list?") return added(sizesIn(keptTotals(value, counter), ["nodes"]));
  if (value.kind === "variant?")
    return value.tree?.nodes ?? value.cases.map((one) => nodesIn(one, counter)).reduce(larger);
  const items: readonly Value[] = "items" in value ? value.items : [];
  return added(
    items.map((item) => nodesIn(item, counter)),
    value.kind === "variant" && value.tag.owner.isRecursive ? 1 : 0,
  );
}
