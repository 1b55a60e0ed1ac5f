import { present } from "../../base/diagnostics/fault.js";
import type { Counter } from "../../base/text/counter.js";
import { tokensOf } from "../../base/text/tokens.js";
import { OPTION } from "../../language/types/builtin.js";
import { toJson } from "./json.js";
import { groupsOf } from "./unknown-list.js";
import {
  holdsFunction,
  isKnown,
  mostOver,
  times,
  type AnyText,
  type Interval,
  type Share,
  type UnknownList,
} from "./unknown.js";
import type { Value } from "./value.js";

/** Joining two texts can change how the words at the join are counted. This many tokens are allowed for each join. */
export const SEAM = 2;

/** What a slice may have beyond the whole text, for a broken word at each end. */
export const SLICE_SLACK = 6;

/** The quotes around an item of a JSON list, and what its ends may gain by standing alone. */
export const ITEM_PUNCTUATION = 2 + SEAM;

const LONGEST_NUMBER = "-0.0000012345678901234567".length;
const LONGEST_DATE = '"2025-01-31"'.length;

/** An upper bound in tokens. */
export interface Size {
  readonly most: number;
  readonly share?: Share | undefined;
}

export function added(sizes: readonly Size[], extra = 0): Size {
  const pool = sizes.find(({ share }) => share)?.share?.pool;
  let [most, fixed, slope] = [extra, extra, 0];
  for (const size of sizes) {
    const share = size.share?.pool === pool ? size.share : undefined;
    most += size.most;
    fixed += share?.fixed ?? size.most;
    slope += share?.slope ?? 0;
  }
  return { most, share: pool && { pool, fixed, slope } };
}

export function larger(a: Size, b: Size): Size {
  const pool = (a.share ?? b.share)?.pool;
  const line = ({ most, share }: Size): Omit<Share, "pool"> =>
    share && share.pool === pool ? share : { fixed: most, slope: 0 };
  const [one, other] = [line(a), line(b)];
  return {
    most: Math.max(a.most, b.most),
    share: pool && { pool, fixed: Math.max(one.fixed, other.fixed), slope: Math.max(one.slope, other.slope) },
  };
}

/** The most that a size adds up to over `count` items of `pool`, whose shares come to `total`. */
export function summed({ most, share }: Size, pool: object, count: number, total: number): number {
  const shared = share?.pool === pool ? times(count, share.fixed) + times(share.slope, total) : Infinity;
  return Math.min(times(count, most), shared);
}

/** Bounds on the JSON of a whole value that are tighter than the sum of its parts, such as the cap of a reply. */
export const jsonLimits = new WeakMap<object, Size>();

export function limited<Limited extends Value>(value: Limited, limit: Size | undefined): Limited {
  if (limit !== undefined && typeof value === "object" && !isKnown(value)) jsonLimits.set(value, limit);
  return value;
}

export function tokenRange(text: AnyText, counter: Counter): Interval {
  if (text.kind === "text?") return text.tokens;
  const tokens = tokensOf(text, counter);
  return { min: tokens, max: tokens };
}

export function textSize(text: AnyText, counter: Counter): Size {
  return { most: tokenRange(text, counter).max, share: text.kind === "text?" ? text.share : undefined };
}

/** The most tokens in a value's JSON. */
export function jsonSize(value: Value, counter: Counter): Size {
  if (holdsFunction(value)) return { most: Infinity };
  if (isKnown(value)) return { most: counter(JSON.stringify(toJson(value))) };
  const parts = sizeFromParts(value as Exclude<Value, number | boolean>, counter);
  const limit = jsonLimits.get(value as object);
  return limit === undefined ? parts : { most: Math.min(parts.most, limit.most), share: limit.share ?? parts.share };
}

/** What an item adds to its list's `total`. */
export function shareOfList(item: Value, counter: Counter): Size {
  const size = jsonSize(item, counter);
  const isQuoted = typeof item === "object" && item.kind === "text?";
  return isQuoted ? added([size], -ITEM_PUNCTUATION) : size;
}

function sizeFromParts(value: Exclude<Value, number | boolean>, counter: Counter): Size {
  const around = (items: readonly Value[], labels: readonly string[]): Size =>
    added(
      items.map((item) => jsonSize(item, counter)),
      items.length * SEAM + counter(JSON.stringify(labels)) + labels.length + 1,
    );
  switch (value.kind) {
    case "number?": {
      const { min, max } = value.range;
      const largest = Math.max(Math.abs(min), Math.abs(max));
      return { most: value.isWhole && largest < 1e15 ? String(largest).length + 1 : LONGEST_NUMBER };
    }
    case "date":
      return { most: LONGEST_DATE };
    case "text?": {
      const size = textSize(value, counter);
      return added(value.isEscaped ? [size] : [size, size], ITEM_PUNCTUATION);
    }
    case "list?":
      return { most: itemsSize(value, counter) + times(value.count.max, SEAM) + 2 };
    case "variant?":
      return value.cases.map((one) => jsonSize(one, counter)).reduce(larger);
    case "variant":
      return value.tag.owner === OPTION
        ? jsonSize(present(value.items[0]), counter)
        : around(value.items, [value.tag.name]);
    case "record":
      return around(value.items, value.names);
    case "file":
      return around(value.items, ["path", "text"]);
    case "list":
    case "tuple":
      return around(value.items, []);
    case "bool?":
      return { most: SEAM };
    default:
      return { most: Infinity };
  }
}

function itemsSize(list: UnknownList, counter: Counter): number {
  const byItem = mostOver(groupsOf(list), list.count, ({ item }) => jsonSize(item, counter).most);
  return Math.min(byItem, list.total + times(list.count.max, ITEM_PUNCTUATION));
}
