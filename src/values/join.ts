import { present } from "../diagnostics/fault.js";
import type { Counter } from "../text/counter.js";
import { List } from "./list.js";
import { equal } from "./order.js";
import { jsonLimits, jsonSize, larger, limited, textSize, tokenRange } from "./size.js";
import { groupsOf, listWithin, totalOf } from "./unknown-list.js";
import {
  casesOf,
  countOf,
  EITHER,
  isWhole,
  numberWithin,
  rangeOf,
  sumOf,
  textWithin,
  variantAmong,
  type AnyList,
  type AnyNumber,
  type AnyText,
  type AnyVariant,
  type Group,
  type Interval,
} from "./unknown.js";
import { alignedItems, isCompound, type Compound, type Value, type Variant } from "./value.js";

/** Past this, a list's groups are merged into one, so that joining at each step of a loop takes constant time. */
export const MOST_GROUPS = 32;

/** How two bounds become one. */
export type Hull = (earlier: Interval, later: Interval) => Interval;

export const SPANNING: Hull = (a, b) => ({ min: Math.min(a.min, b.min), max: Math.max(a.max, b.max) });

/** Gives up a bound that has moved, so that joining round a loop comes to rest. */
export const WIDENING: Hull = (a, b) => ({
  min: b.min < a.min ? -Infinity : a.min,
  max: b.max > a.max ? Infinity : a.max,
});

/** Makes one value that stands for either of two. */
export class Joiner {
  private readonly summaries = new WeakMap<readonly Group[], Value>();

  constructor(
    private readonly counter: Counter,
    private readonly hull: Hull = SPANNING,
    /** The items of one list are no steps of a loop, so they are never widened. */
    private readonly exact?: Joiner,
  ) {}

  join(a: Value, b: Value): Value {
    if (a === b) return a;
    if (typeof a === "boolean") return EITHER;
    if (typeof a === "number" || a.kind === "number?") return this.joinNumbers(a, b as AnyNumber);
    switch (a.kind) {
      case "bool?":
        return EITHER;
      case "text":
      case "text?":
        return this.joinTexts(a, b as AnyText);
      case "list":
      case "list?":
        return this.keepingLimits(this.joinLists(a, b as AnyList), a, b);
      case "variant":
      case "variant?":
        return this.keepingLimits(this.joinVariants(a, b as AnyVariant), a, b);
      default:
        if (isCompound(a)) return this.keepingLimits(this.joinItems(a, b as Compound), a, b);
        return { kind: "function?", options: [...new Set([a, b].flatMap(optionsOf))] };
    }
  }

  /** One value that stands for any item of a list that has some. */
  summary(list: AnyList): Value {
    if (this.exact !== undefined) return this.exact.summary(list);
    const groups = groupsOf(list);
    const item = this.summaries.get(groups) ?? groups.map((group) => group.item).reduce((a, b) => this.join(a, b));
    this.summaries.set(groups, item);
    return item;
  }

  /** The same list as one group. */
  collapsed(list: AnyList): AnyList {
    const count = countOf(list);
    return count.max === 0 ? list : listWithin([{ item: this.summary(list), ...count }], count, totalOf(list));
  }

  private joinNumbers(a: AnyNumber, b: AnyNumber): Value {
    const { min, max } = this.hull(rangeOf(a), rangeOf(b));
    return numberWithin(min, max, isWhole(a) && isWhole(b));
  }

  private joinTexts(a: AnyText, b: AnyText): Value {
    if (a.kind === "text" && b.kind === "text" && equal(a, b)) return a;
    const { min, max } = this.hull(tokenRange(a, this.counter), tokenRange(b, this.counter));
    const isEscaped = (text: AnyText): boolean =>
      text.kind === "text?" ? text.isEscaped : !/["\\\p{Cc}]/u.test(text.toString());
    const { share } = larger(textSize(a, this.counter), textSize(b, this.counter));
    const choices =
      a.kind === "text?" && b.kind === "text?" && a.choices?.join("\0") === b.choices?.join("\0")
        ? a.choices
        : undefined;
    return { ...textWithin(min, max, isEscaped(a) && isEscaped(b), share), choices };
  }

  private joinItems<Joined extends Compound>(a: Joined, b: Joined): Joined {
    const others = alignedItems(b, a);
    const items = a.items.map((item, at) => this.join(item, present(others[at])));
    return items.every((item, at) => item === a.items[at]) && !jsonLimits.has(a) ? a : { ...a, items };
  }

  private joinVariants(a: AnyVariant, b: AnyVariant): Value {
    const cases = new Map<Variant["tag"], Variant>();
    for (const one of [...casesOf(a), ...casesOf(b)]) {
      const earlier = cases.get(one.tag);
      cases.set(one.tag, earlier === undefined ? one : this.joinItems(earlier, one));
    }
    return variantAmong([...cases.values()].sort((one, other) => one.tag.position - other.tag.position));
  }

  private joinLists(a: AnyList, b: AnyList): Value {
    if (a.kind === "list" && b.kind === "list" && a.length === b.length) {
      if (a.length === 0) return a;
      if (a.tail === b.tail) return a.tail.prepend(this.join(a.head, b.head));
      const others = b.items;
      if (a.length <= MOST_GROUPS) return List.of(a.items.map((item, at) => this.join(item, present(others[at]))));
    }
    const count = this.hull(countOf(a), countOf(b));
    const { max: total } = this.hull({ min: 0, max: totalOf(a) }, { min: 0, max: totalOf(b) });
    const [left, right] = [tallied(groupsOf(a)), tallied(groupsOf(b))];
    const groups = [...new Set([...left.keys(), ...right.keys()])].map((item): Group => {
      const absent = { min: 0, max: 0 };
      return { item, ...SPANNING(left.get(item) ?? absent, right.get(item) ?? absent) };
    });
    const isWidening = this.hull !== SPANNING;
    if (!isWidening && (groups.length <= MOST_GROUPS || left.size === 0 || right.size === 0))
      return listWithin(groups, count, total);
    const item = [a, b]
      .filter((list) => countOf(list).max > 0)
      .map((list) => this.summary(list))
      .reduce((x, y) => this.join(x, y));
    return listWithin([{ item, min: Math.max(0, count.min), max: count.max }], count, total);
  }

  private keepingLimits(joined: Value, a: Value, b: Value): Value {
    if (this.hull !== SPANNING || ![a, b].some((value) => jsonLimits.has(value as object))) return joined;
    return limited(joined, larger(jsonSize(a, this.counter), jsonSize(b, this.counter)));
  }
}

function optionsOf(value: Value): readonly Value[] {
  return typeof value === "object" && value.kind === "function?" ? value.options : [value];
}

function tallied(groups: readonly Group[]): Map<Value, Interval> {
  const counts = new Map<Value, Interval>();
  for (const group of groups) {
    const both = [group, counts.get(group.item) ?? { min: 0, max: 0 }];
    counts.set(group.item, { min: sumOf(both, ({ min }) => min), max: sumOf(both, ({ max }) => max) });
  }
  return counts;
}
