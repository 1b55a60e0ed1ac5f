import type { Counter } from "../../base/text/counter.js";
import { finished, mapInSteps, type Stepwise } from "../../base/text/stepwise.js";
import { escapedSize, jsonLimits, jsonSize, QUOTES, textSize } from "./size.js";
import { sumOfFixed, type Scope } from "./scope.js";
import { added, larger, NO_SIZE, orNone, tightened } from "./linear.js";
import { ITEMS, mapSizes, pooled, tighterSizes, withParts, zipSizes, zipSizesInSteps, type Sizes } from "./sizes.js";
import { nodesIn } from "./tree.js";
import { countSize } from "./unknown-list.js";
import { isKnown, type AnyList, type UnknownList } from "./unknown.js";
import type { Compound, Value } from "./value.js";

/** What a value's parts are called in its `Sizes`. A recursive type has none, since no two of its values need be alike. */
export function partNames(value: Compound): readonly string[] {
  if (value.kind === "record") return value.names;
  if (value.kind === "date" || value.kind === "time") return [];
  if (value.kind !== "variant") return value.items.map((_, at) => String(at));
  return value.tag.owner.isRecursive ? [] : value.items.map((_, at) => `${value.tag.name} ${at}`);
}

export function isRecursive(value: Value): boolean {
  if (typeof value !== "object") return false;
  if (value.kind === "variant?") return value.tree !== undefined || value.cases.some(isRecursive);
  return value.kind === "variant" && value.tag.owner.isRecursive === true;
}

/** Every size of a value. A part that is left out, as the content of `None` is, has a size of 0. */
export function measured(value: Value, counter: Counter, scope?: Scope): Sizes {
  if (typeof value !== "object") return { json: jsonSize(value, counter) };
  if (isRecursive(value)) return { nodes: nodesIn(value, counter), json: jsonSize(value, counter) };
  switch (value.kind) {
    case "text":
    case "text?": {
      const escaped = escapedSize(value, counter);
      const json = value.kind === "text" ? jsonSize(value, counter) : added([escaped], QUOTES);
      return { tokens: textSize(value, counter), escaped, json };
    }
    case "list":
    case "list?": {
      const parts = new Map([[ITEMS, keptTotals(value, counter)]]);
      const isDisjoint = scope !== undefined && value.kind === "list?" && value.partOf === scope;
      return { count: countSize(value), json: jsonSize(value, counter), parts, isDisjoint };
    }
    case "variant?": {
      const cases = value.cases.map((one) => measured(one, counter));
      return { ...largerSizes(cases), json: jsonSize(value, counter) };
    }
    default: {
      const json = jsonSize(value, counter);
      if (!("items" in value)) return { json };
      const part = (at: number): Sizes => measured(value.items[at] as Value, counter, scope);
      return { json, parts: new Map(partNames(value).map((name, at) => [name, part(at)])) };
    }
  }
}

/** For whichever of some values a run has. */
export function largerSizes(trees: readonly Sizes[]): Sizes {
  return zipSizes(trees, (sizes) => sizes.map((size) => size ?? NO_SIZE).reduce(larger));
}

/** For some values together. */
export function addedSizes(trees: readonly Sizes[]): Sizes {
  return mapSizes(pooled(zipSizes(trees, (sizes) => added(sizes.map((size) => size ?? NO_SIZE)))), tightened);
}

/** The same for any number of values. Each few are added up first, so that no line grows long. */
export function* addedInSteps<Item>(items: readonly Item[], sizesOf: (item: Item) => Sizes): Stepwise<Sizes> {
  let sum = addedSizes(items.slice(0, ITEMS_A_STEP).map(sizesOf));
  for (let at = ITEMS_A_STEP; at < items.length; at += ITEMS_A_STEP) {
    yield;
    sum = addedSizes([sum, ...items.slice(at, at + ITEMS_A_STEP).map(sizesOf)]);
  }
  return sum;
}

const ITEMS_A_STEP = 64;

/** The totals of long lists. A guard may narrow a list's items or its length, so only those of known ones last. */
const remembered = new WeakMap<AnyList, { readonly counter: Counter; readonly totals: Sizes }>();

/** Every size of a list's items, added up. */
export function totalsOf(list: AnyList, counter: Counter): Sizes {
  const kept = remembered.get(list);
  const totals = kept?.counter === counter ? kept.totals : finished(totalsInSteps(list, counter));
  forgetTotals(list);
  return totals;
}

/** Works out what the next `totalsOf` will give. */
export function* totalsInSteps(list: AnyList, counter: Counter): Stepwise<Sizes> {
  const kept = remembered.get(list);
  if (kept?.counter === counter && isKnown(list)) return kept.totals;
  const totals =
    list.kind === "list"
      ? yield* addedInSteps(list.items, (item) => measured(item, counter))
      : yield* totalsOfGroups(list, counter);
  remembered.set(list, { counter, totals });
  return totals;
}

function* totalsOfGroups(list: UnknownList, counter: Counter): Stepwise<Sizes> {
  const each = yield* mapInSteps(list.groups, ({ item }) => measured(item, counter));
  // An item of a group stands for many values, so only its maximums say anything.
  const byGroup = yield* zipSizesInSteps(each, (sizes) =>
    sumOfFixed(
      list,
      list.groups,
      sizes.map((size) => size?.most ?? 0),
    ),
  );
  return tighterSizes(byGroup, list.totals);
}

/** For totals that were worked out ahead and may not have been used. */
export function forgetTotals(list: AnyList): void {
  if (!isKnown(list)) remembered.delete(list);
}

/** The same, without looking at the items of a list that has its totals already. */
export function keptTotals(list: AnyList, counter: Counter): Sizes {
  return (list.kind === "list?" ? list.totals : undefined) ?? totalsOf(list, counter);
}

/** Whether the parts of a value are known to share anything. Only then is it worth adding them up. */
export function sharesAnything(value: Value): boolean {
  if (isKnown(value) || typeof value !== "object") return false;
  if (value.kind === "text?") return value.line !== undefined;
  if (value.kind === "list?") return value.totals !== undefined || value.line !== undefined;
  if (value.kind === "variant?") return value.tree !== undefined || value.cases.some(sharesAnything);
  return "items" in value && (value.items as readonly Value[]).some(sharesAnything);
}

/** The sizes that a value carries, found without counting any token. Nothing is said of a part that is left out. */
export function carriedSizes(value: Value, counter: Counter): Sizes {
  if (typeof value !== "object" || value.kind === "list" || value.kind === "text") return {};
  const json = jsonLimits.get(value);
  if (value.kind === "text?") return { tokens: textSize(value, counter), escaped: escapedSize(value, counter) };
  if (value.kind === "list?") return { count: countSize(value), json, ...withParts({ [ITEMS]: value.totals }) };
  if (value.kind === "variant?") {
    if (value.tree) return { nodes: value.tree.nodes, json };
    const cases = value.cases.map((one) => carriedSizes(one, counter));
    return {
      json,
      parts: mapSizes({ parts: new Map(cases.flatMap(({ parts }) => [...(parts ?? [])])) }, orNone).parts,
    };
  }
  if (!("items" in value)) return {};
  const part = (at: number): Sizes => carriedSizes(value.items[at] as Value, counter);
  return { json, parts: new Map(partNames(value).map((name, at) => [name, part(at)])) };
}
