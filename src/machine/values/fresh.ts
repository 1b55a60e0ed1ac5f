import { MOST_GROUPS } from "./join.js";
import { now, tighter, wholeWithin, type Size } from "./linear.js";
import { List } from "./list.js";
import { partNames } from "./measure.js";
import type { Scope } from "./scope.js";
import { jsonLimits, limited } from "./size.js";
import { ITEMS, maximums, partOf, tighterSizes, type Sizes } from "./sizes.js";
import { unknownTree } from "./tree.js";
import { groupsOf, listWithin } from "./unknown-list.js";
import { EITHER, holdsFunction, isKnown, numberWithin, textSized, type UnknownList } from "./unknown.js";
import { isCompound, type Value, type Variant } from "./value.js";

/**
 * A value with the same maximums and none of the same cells or variables, so that nothing learnt of the copy is said
 * of the original. It takes its lines from `sizes`, which are a `scope`'s if it is the item that the scope maps.
 */
export function fresh(value: Value, sizes?: Sizes, scope?: Scope): Value {
  if (typeof value !== "object") return value;
  const within = (own: Size | undefined, given: Size | undefined): Size | undefined =>
    own ? tighter({ most: own.most }, given) : given;
  const limit = within(jsonLimits.get(value), sizes?.json);
  switch (value.kind) {
    case "text":
    case "function?":
    case "Y":
      return value;
    case "number?":
      return numberWithin(value.range.min, value.range.max, value.isWhole);
    case "bool?":
      return EITHER;
    case "text?": {
      const size = tighter({ most: value.tokens.max }, sizes?.tokens);
      return {
        ...value,
        ...textSized(value.tokens.min, size, within(value.escaped, sizes?.escaped)),
        holds: undefined,
      };
    }
    case "list?":
      return limited(freshList(value, sizes, scope), limit);
    case "variant?":
      if (value.tree) {
        const nodes = tighter({ most: value.tree.nodes.most }, sizes?.nodes);
        return unknownTree({ ...value.tree, nodes }, limit ?? { most: Infinity });
      }
      return limited({ ...value, cases: value.cases.map((one) => fresh(one, sizes) as Variant) }, limit);
    case "list":
      if (isPlainData(value)) return value;
      return limited(
        value.length > MOST_GROUPS
          ? fresh(listWithin(groupsOf(value)), sizes)
          : List.of(value.items.map((item) => fresh(item))),
        limit,
      );
    default: {
      // A closure may hold cells that cannot be copied. Nothing is narrowed while a function marked like this runs.
      if (!isCompound(value)) return { kind: "function?", options: [value] };
      if (isPlainData(value)) return value;
      const names = sizes ? partNames(value) : [];
      const items = value.items.map((item, at) => fresh(item, sizes?.parts?.get(names[at] ?? ""), scope));
      return limited({ ...value, items }, limit);
    }
  }
}

function freshList(list: UnknownList, sizes: Sizes | undefined, scope: Scope | undefined): UnknownList {
  const count = tighter({ most: list.count.max }, sizes?.count);
  const max = wholeWithin(count);
  // A total that is left out is read as 0, so sizes that have not even the JSON of the items are no totals.
  const given = partOf(sizes, ITEMS)?.json && partOf(sizes, ITEMS);
  return {
    kind: "list?",
    groups: list.groups,
    count: { min: Math.min(list.count.min, max), max },
    born: now(),
    line: count.line,
    totals: list.totals ? tighterSizes(maximums(list.totals), partOf(sizes, ITEMS)) : given,
    net: list.net,
    partOf: sizes?.isDisjoint ? scope : undefined,
  };
}

function isPlainData(value: Value): boolean {
  return isKnown(value) && !holdsFunction(value);
}

/** A copy that keeps what is known now, after the guards in force have been lifted. Lists' items are not copied. */
export function snapshot(value: Value): Value {
  if (typeof value !== "object") return value;
  const limit = jsonLimits.get(value);
  switch (value.kind) {
    case "number?":
    case "bool?":
      return fresh(value);
    case "text?":
      return { ...value, tokens: { ...value.tokens } };
    case "list?":
      return limited({ ...value, count: { ...value.count } }, limit);
    case "list":
      return value.length === 1 ? limited(List.of([snapshot(value.head)]), limit) : value;
    default: {
      if (!isCompound(value)) return value;
      const items = value.items.map(snapshot);
      return items.every((item, at) => item === value.items[at]) ? value : limited({ ...value, items }, limit);
    }
  }
}
