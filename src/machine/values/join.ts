import { present } from "../../base/diagnostics/fault.js";
import type { Counter } from "../../base/text/counter.js";
import { finished, type Stepwise } from "../../base/text/stepwise.js";
import { List } from "./list.js";
import { equal } from "./order.js";
import { fresh } from "./fresh.js";
import { larger, now, NO_SIZE, type Size } from "./linear.js";
import { keptTotals } from "./measure.js";
import { jsonLimits, jsonSize, limited, measuresOf } from "./size.js";
import { zipSizes } from "./sizes.js";
import { nodesIn, unknownTree } from "./tree.js";
import { countSize, groupsOf, listWithin, merged, netOf, sharesIn } from "./unknown-list.js";
import {
  casesOf,
  countOf,
  EITHER,
  isKnown,
  isWhole,
  mostOf,
  numberWithin,
  rangeOf,
  textSized,
  variantAmong,
  type AnyList,
  type AnyNumber,
  type AnyText,
  type AnyVariant,
  type Group,
  type Interval,
  type Menu,
  type Net,
  type Shares,
  type UnknownText,
} from "./unknown.js";
import { alignedItems, isCompound, type Compound, type Value, type Variant } from "./value.js";

/** Past this, a list's groups are merged into one, so that joining at each step of a loop takes constant time. */
export const MOST_GROUPS = 32;

/** How two bounds become one. */
export type Hull = (earlier: Interval, later: Interval) => Interval;

export const SPANNING: Hull = (a, b) => ({ min: Math.min(a.min, b.min), max: Math.max(a.max, b.max) });

/** Gives up a bound that has moved, so that joining round a loop comes to rest. */
const WIDENING: Hull = (a, b) => ({
  min: b.min < a.min ? -Infinity : a.min,
  max: b.max > a.max ? Infinity : a.max,
});

/** Texts are told apart only while they are few and short, as labels are. */
const MOST_CHOICES = 32;
const LONGEST_CHOICE = 200;

/** How many of one list's groups may be visited in all, before its summary is used in their place. */
const MOST_VISITS = 300_000;

const ITEMS_A_STEP = 128;

/** Makes one value that stands for either of two. */
export class Joiner {
  private readonly summaries = new WeakMap<object, Value>();
  private readonly visits = new WeakMap<object, number>();

  constructor(
    readonly counter: Counter,
    /** Does some work with every guard lifted, so that its result holds in any branch. */
    private readonly unguarded: (work: () => Value) => Value = (work) => work(),
    private readonly hull: Hull = SPANNING,
  ) {}

  /** The joiner for the rounds of a loop. The items of one list are no such rounds, so it never widens a summary. */
  widening(): Joiner {
    return Object.assign(new Joiner(this.counter, this.unguarded, WIDENING), { summary: this.summary.bind(this) });
  }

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
        return isTree(a) || isTree(b as AnyVariant)
          ? this.joinTrees(a, b as AnyVariant)
          : this.keepingLimits(variantAmong(this.joinCases(a, b as AnyVariant)), a, b);
      default:
        if (isCompound(a)) return this.keepingLimits(this.joinItems(a, b as Compound), a, b);
        return { kind: "function?", options: [...new Set([a, b].flatMap(optionsOf))] };
    }
  }

  /** One value that stands for any item of a list that has some. */
  summary(list: AnyList): Value {
    if (storeOf(list).length > MOST_GROUPS) return finished(this.summaryInSteps(list));
    return groupsOf(list)
      .map((group) => group.item)
      .reduce((a, b) => this.join(a, b));
  }

  *summaryInSteps(list: AnyList): Stepwise<Value> {
    const store = storeOf(list);
    let summary = this.summaries.get(store);
    const items = summary !== undefined ? [] : list.kind === "list" ? list.items : list.groups.map(({ item }) => item);
    for (let at = 0; at < items.length; at += ITEMS_A_STEP) {
      const block = [...(summary === undefined ? [] : [summary]), ...items.slice(at, at + ITEMS_A_STEP)];
      summary = this.unguarded(() => block.reduce((a, b) => this.join(a, b)));
      yield;
    }
    this.summaries.set(store, present(summary));
    return present(summary);
  }

  /** A long list that is used over and over is summed up, so that a plan does not take the square of its length. */
  affordable(value: Value): Value {
    if (typeof value !== "object") return value;
    if (isCompound(value)) {
      const items = value.items.map((item) => (isKnown(item) ? item : this.affordable(item)));
      return items.every((item, at) => item === value.items[at]) ? value : { ...value, items };
    }
    if (value.kind !== "list" && value.kind !== "list?") return value;
    const store = storeOf(value);
    if (store.length <= MOST_GROUPS) return value;
    const visits = this.visits.get(store) ?? 0;
    this.visits.set(store, visits + store.length);
    return visits < MOST_VISITS ? value : this.collapsed(value);
  }

  /** A list that is copied at each step of a loop is being used over and over too. */
  copiedFrom(sources: readonly AnyList[], copy: AnyList): AnyList {
    this.visits.set(
      storeOf(copy),
      mostOf(sources, (source) => this.visits.get(storeOf(source)) ?? 0),
    );
    return copy;
  }

  /** The same list as one group. */
  collapsed(list: AnyList): AnyList {
    const count = countOf(list);
    return count.max === 0 ? list : listWithin([{ item: this.summary(list), ...count }], count, sharesIn(list));
  }

  private joinNumbers(a: AnyNumber, b: AnyNumber): Value {
    const { min, max } = this.hull(rangeOf(a), rangeOf(b));
    return numberWithin(min, max, isWhole(a) && isWhole(b));
  }

  private joinTexts(a: AnyText, b: AnyText): Value {
    if (a.kind === "text" && b.kind === "text" && equal(a, b)) return a;
    const [left, right] = [measuresOf(a, this.counter), measuresOf(b, this.counter)];
    const { min } = this.hull(left.tokens, right.tokens);
    const size = this.joinSizes(left.size, right.size);
    const escaped = this.joinSizes(left.escaped, right.escaped);
    const longer = left.tokens.max === size.most ? a : b;
    const cause = longer.kind === "text?" ? longer.cause : undefined;
    return { ...textSized(min, size, escaped), ...choicesOfEither(a, b), cause };
  }

  private joinSizes(a: Size, b: Size): Size {
    return this.hull === SPANNING ? larger(a, b) : { most: b.most > a.most ? Infinity : a.most };
  }

  private joinItems<Joined extends Compound>(a: Joined, b: Joined): Joined {
    const others = alignedItems(b, a);
    const items = a.items.map((item, at) => this.join(item, present(others[at])));
    return items.every((item, at) => item === a.items[at]) && !jsonLimits.has(a) ? a : { ...a, items };
  }

  private joinCases(a: AnyVariant, b: AnyVariant): Variant[] {
    const cases = new Map<Variant["tag"], Variant>();
    for (const one of [...casesOf(a), ...casesOf(b)]) {
      const earlier = cases.get(one.tag);
      cases.set(one.tag, earlier === undefined ? one : this.joinItems(earlier, one));
    }
    return [...cases.values()].sort((one, other) => one.tag.position - other.tag.position);
  }

  private joinTrees(a: AnyVariant, b: AnyVariant): Value {
    const json = this.joinSizes(jsonSize(a, this.counter), jsonSize(b, this.counter));
    const nodes = this.joinSizes(nodesIn(a, this.counter), nodesIn(b, this.counter));
    const [left, right] = [a, b].map((one) => (one.kind === "variant?" ? one.tree : undefined));
    if (left !== undefined && left.key === right?.key) return unknownTree({ ...left, nodes }, json);
    // The cases are joined only when they are read, perhaps under other guards, so they come from copies.
    const [one, other] = [fresh(a) as AnyVariant, fresh(b) as AnyVariant];
    const unfold = (): Variant[] => this.joinCases(fresh(one) as AnyVariant, fresh(other) as AnyVariant);
    return unknownTree({ key: `joined ${now()}`, nodes, unfold }, json);
  }

  private joinLists(a: AnyList, b: AnyList): Value {
    if (a.kind === "list" && b.kind === "list" && a.length === b.length) {
      if (a.length === 0) return a;
      if (a.tail === b.tail) return a.tail.prepend(this.join(a.head, b.head));
      const others = b.items;
      if (a.length <= MOST_GROUPS) return List.of(a.items.map((item, at) => this.join(item, present(others[at]))));
    }
    const count = this.hull(countOf(a), countOf(b));
    const shares = this.joinShares(a, b);
    const [left, right] = [tallied(a), tallied(b)];
    const groups = [...new Set([...left.keys(), ...right.keys()])].map((item): Group => {
      const absent = { min: 0, max: 0 };
      return { item, ...SPANNING(left.get(item) ?? absent, right.get(item) ?? absent) };
    });
    const isWidening = this.hull !== SPANNING;
    if (!isWidening && (groups.length <= MOST_GROUPS || left.size === 0 || right.size === 0))
      return listWithin(groups, count, shares);
    const item = [a, b]
      .filter((list) => countOf(list).max > 0)
      .map((list) => this.summary(list))
      .reduce((x, y) => this.join(x, y));
    return listWithin([{ item, min: Math.max(0, count.min), max: count.max }], count, shares);
  }

  private joinShares(a: AnyList, b: AnyList): Shares {
    const { line } = this.joinSizes(countSize(a), countSize(b));
    if (![a, b].some((list) => list.kind === "list?" && list.totals)) return { line };
    const both = [a, b].map((list) => keptTotals(list, this.counter));
    const most = (name: keyof Net): number =>
      this.joinSizes({ most: netOf(a, this.counter)[name] }, { most: netOf(b, this.counter)[name] }).most;
    const hasNet = [a, b].some((list) => list.kind === "list?" && list.net);
    return {
      line,
      net: hasNet ? { tokens: most("tokens"), json: most("json") } : undefined,
      totals: zipSizes(both, ([one, other]) => this.joinSizes(one ?? NO_SIZE, other ?? NO_SIZE)),
    };
  }

  private keepingLimits(joined: Value, a: Value, b: Value): Value {
    if (this.hull !== SPANNING || ![a, b].some((value) => jsonLimits.has(value as object))) return joined;
    // The limit may rest on a guard, so it goes on a copy that nothing outside the branch holds.
    const copy = joined instanceof List ? joined.slice(0, joined.length) : { ...(joined as Compound) };
    return limited(copy, larger(jsonSize(a, this.counter), jsonSize(b, this.counter)));
  }
}

function storeOf(list: AnyList): { readonly length: number } {
  return list.kind === "list" ? list : list.groups;
}

function isTree(value: AnyVariant): boolean {
  return value.kind === "variant?" && value.tree !== undefined;
}

function choicesOfEither(a: AnyText, b: AnyText): Pick<UnknownText, "choices" | "menus"> {
  const [left, right] = [a, b].map((text) =>
    text.kind === "text?" ? text.choices : text.size <= LONGEST_CHOICE ? [text.toString()] : undefined,
  );
  if (left === undefined || right === undefined) return {};
  const menus = new Map<object, Menu>();
  for (const menu of [a, b].flatMap((text) => (text.kind === "text?" ? (text.menus ?? []) : [])))
    if (menu.count >= (menus.get(menu.list)?.count ?? 0)) menus.set(menu.list, menu);
  const both = left === right ? undefined : new Set([...left, ...right]);
  const isLeft = both === undefined || both.size === left.length;
  if (menus.size > MOST_CHOICES || (!isLeft && both.size > MOST_CHOICES)) return {};
  return { choices: isLeft ? left : [...both], menus: menus.size > 0 ? [...menus.values()] : undefined };
}

function optionsOf(value: Value): readonly Value[] {
  return typeof value === "object" && value.kind === "function?" ? value.options : [value];
}

function tallied(list: AnyList): Map<Value, Interval> {
  return new Map(merged(groupsOf(list)).map((group) => [group.item, group]));
}
