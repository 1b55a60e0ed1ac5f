import type { Counter } from "../base/text/counter.js";
import { anyDate } from "../machine/primitives/dates.js";
import { anyTime } from "../machine/primitives/times.js";
import { maybe } from "../machine/primitives/texts.js";
import type { CallSpec } from "../machine/replies/call-spec.js";
import type { Layout, VariantLayout } from "../machine/replies/layout.js";
import { fresh } from "../machine/values/fresh.js";
import { added, now, sharesOf, sizeOfVariable, wholeWithin, type Size } from "../machine/values/linear.js";
import { List } from "../machine/values/list.js";
import { totalsOf } from "../machine/values/measure.js";
import type { Scope } from "../machine/values/scope.js";
import { escapedSize, limited, QUOTES, textSize } from "../machine/values/size.js";
import { tighterSizes } from "../machine/values/sizes.js";
import { unknownTree } from "../machine/values/tree.js";
import { groupsOf, listOfSome } from "../machine/values/unknown-list.js";
import {
  countOf,
  EITHER,
  mostOf,
  numberWithin,
  textSized,
  textWithin,
  variantAmong,
  type AnyList,
  type AnyText,
} from "../machine/values/unknown.js";
import { none, variant, type Tuple, type Value, type Variant } from "../machine/values/value.js";
import { leastNodes, leastTokens, mostItems, rewritingGrowth, sizesByPlace } from "./reply-sizes.js";

/** Stands for every reply that the cap and the decoder would let through. `scopes` are those that the call is in. */
export function unknownReply({ contract: { layout, cap }, model }: CallSpec, scopes: readonly Scope[]): Value {
  return layout === undefined ? textWithin(0, cap) : unknownJson(layout, cap, model.counter, scopes);
}

const templates = new WeakMap<Layout, { readonly cap: number; readonly counter: Counter; readonly value: Value }>();

/** Stands for any value of this layout whose JSON was written in at most `cap` tokens. Its parts share them. */
export function unknownJson(layout: Layout, cap: number, counter: Counter, scopes: readonly Scope[] = []): Value {
  let template = templates.get(layout);
  if (template?.cap !== cap || template.counter !== counter) {
    const value = new Writer(cap, cap + rewritingGrowth(layout, cap), counter, scopes).any(layout, cap);
    templates.set(layout, (template = { cap, counter, value: value ?? none }));
  }
  const pool = { capacity: { most: cap }, born: now(), kind: template };
  const { places, sizes } = sizesByPlace(layout, cap);
  const shares = places.map(({ weight, most }, slot) => {
    const typical = Math.min(most, cap / (places.length * Math.max(1, weight)));
    return sizeOfVariable({ pool, slot, weight, most, typical });
  });
  return fresh(template.value, places.length < 2 ? sizes(places) : sizes(shares));
}

/** Makes the unknown for a layout. It gives nothing for a value that would need more nodes of a tree than are left. */
class Writer {
  private readonly id = now();

  constructor(
    private readonly cap: number,
    /** The most tokens in the JSON of any part, as we write and count it. */
    private readonly limit: number,
    private readonly counter: Counter,
    private readonly scopes: readonly Scope[],
  ) {}

  any(layout: Layout, nodes: number): Value | undefined {
    switch (layout.kind) {
      case "number":
        return numberWithin(layout.range?.min ?? -Infinity, layout.range?.max ?? Infinity, layout.isWhole);
      case "boolean":
        return EITHER;
      case "date":
        return layout.hasTime ? anyTime() : anyDate();
      case "text":
        return layout.choices ? this.choice(layout.choices) : this.text(layout.unknownChoices);
      case "option": {
        const item = this.any(layout.item, nodes);
        return item === undefined ? none : maybe(item);
      }
      case "list":
        return this.list(layout, nodes);
      case "variant":
        return layout.name === undefined ? this.among(this.cases(layout, nodes)) : this.tree(layout, nodes);
      default: {
        const items = layout.items.map((item) => this.any(item, nodes));
        if (!items.every((item) => item !== undefined)) return undefined;
        return this.capped(
          layout.kind === "tuple" ? { kind: "tuple", items } : { kind: "record", names: layout.names, items },
        );
      }
    }
  }

  private capped<Part extends Value>(value: Part): Part {
    return limited(value, { most: this.limit });
  }

  private choice(choices: readonly string[]): Value {
    const { counter } = this;
    const longest = mostOf(choices, (one) => Math.max(counter(one), counter(JSON.stringify(one).slice(1, -1))));
    return { ...textWithin(0, longest, true), choices };
  }

  private text(list: AnyList | undefined): Value {
    if (list === undefined) return textWithin(0, this.cap, true);
    const longest = (sizeOf: typeof textSize): Size => ({
      most: mostOf(groupsOf(list), ({ item }) => sizeOf(item as AnyText, this.counter).most),
    });
    const scope = this.scopes.findLast(({ start }) => list.kind === "list" || start < list.born);
    const menus = [{ list, count: countOf(list).max, scope }];
    return { ...textSized(0, longest(textSize), longest(escapedSize)), choices: [], menus };
  }

  private list(layout: Extract<Layout, { kind: "list" }>, nodes: number): Value | undefined {
    const [item, max] = [this.any(layout.item, nodes), mostItems(layout, this.cap)];
    if (item === undefined || max === 0) return layout.count.min > 0 ? undefined : List.of([]);
    const count = { min: layout.count.min, max };
    const json = { most: this.limit + QUOTES * max };
    const totals = tighterSizes(totalsOf(listOfSome(item, count), this.counter), { json });
    return this.capped(listOfSome(item, count, { totals, net: { tokens: this.cap, json: this.limit } }));
  }

  private among(cases: readonly Variant[]): Value | undefined {
    return cases.length === 0 ? undefined : variantAmong(cases);
  }

  private cases(layout: VariantLayout, nodes: number, share?: (content: Value, held: Layout) => Value): Variant[] {
    return layout.cases.flatMap(({ tag, held }) => {
      if (held === undefined) return [variant(tag)];
      const made = this.any(held, nodes);
      if (made === undefined) return [];
      const content = share?.(made, held) ?? made;
      return [this.capped(variant(tag, ...(tag.items.length > 1 ? (content as Tuple).items : [content])))];
    });
  }

  private tree(layout: VariantLayout, most: number): Value | undefined {
    if (most < leastNodes(layout)) return undefined;
    const unfold = (nodes: Size): Variant[] =>
      this.cases(layout, Math.max(leastNodes(layout), wholeWithin(nodes)) - 1, (content, held) => {
        const { places, sizes } = sizesByPlace(held, this.cap, "nodes");
        return fresh(content, sizes(sharesOf(added([nodes], -1), places.length)));
      });
    const nodes = { most: Math.min(most, Math.ceil(this.cap / leastTokens(layout))) };
    return unknownTree({ key: `${layout.name} ${this.id}`, nodes, unfold }, { most: this.limit });
  }
}
