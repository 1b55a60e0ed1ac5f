import { MOST_GROUPS } from "../machine/values/join.js";
import { jsonLimits } from "../machine/values/size.js";
import { sizesIn, type Sizes } from "../machine/values/sizes.js";
import { isCompound, type Value } from "../machine/values/value.js";

const numbers = new WeakMap<object, number>();
let numbered = 0;

function identity(thing: object): string {
  if (!numbers.has(thing)) numbers.set(thing, numbered++);
  return `#${numbers.get(thing)}`;
}

function totalsKey(totals: Sizes): string {
  const parts = [...(totals.parts ?? [])].map(([name, part]) => `${name}${totalsKey(part)}`).sort();
  return `(${[...sizesIn({ ...totals, parts: undefined }).map(({ most }) => most), ...parts].join()})`;
}

/** Values with one key have the same bounds. Anything large is keyed by identity, so that this is quick. */
export function boundsKey(value: Value): string {
  if (typeof value !== "object") return String(value);
  const all = (items: readonly Value[]): string =>
    `(${items.map(boundsKey).join()})${jsonLimits.get(value)?.most ?? ""}`;
  switch (value.kind) {
    case "text":
      return value.size <= MOST_GROUPS
        ? JSON.stringify(value.toString())
        : `${identity(value.source)}:${value.start}:${value.end}`;
    case "list": {
      const [store, offset, length] = value.place;
      return length <= MOST_GROUPS ? all(value.items) : `${identity(store)}:${offset}:${length}`;
    }
    case "bool?":
      return "?";
    case "number?":
      return `${value.range.min}..${value.range.max}${value.isWhole ? "w" : ""}`;
    case "text?": {
      const { tokens, escaped, isBlank, choices, menus = [] } = value;
      const among = choices && choices.length > MOST_GROUPS ? identity(choices) : choices?.toSorted();
      return `t${tokens.min}..${tokens.max}${JSON.stringify([String(escaped?.most), isBlank, among])}${menus.map(({ list, count }) => identity(list) + count).join()}`;
    }
    case "list?": {
      const { groups, count, totals, net } = value;
      const parts = groups.length <= MOST_GROUPS ? groups.flatMap(({ item, min, max }) => [item, min, max]) : [];
      return `l${parts.length === 0 ? identity(groups) : ""}${all([count.min, count.max, net?.tokens ?? 0, net?.json ?? 0, ...parts])}${totals ? totalsKey(totals) : ""}`;
    }
    case "variant?":
      return value.tree ? `${value.tree.key}${all([value.tree.nodes.most])}` : `v${all(value.cases)}`;
    case "function?":
      return `f${all(value.options)}`;
    case "variant":
      return `${value.tag.name}${all(value.items)}`;
    case "record":
      return `${value.names.join()}${all(value.items)}`;
    default:
      return isCompound(value) ? all(value.items) : identity(value);
  }
}
