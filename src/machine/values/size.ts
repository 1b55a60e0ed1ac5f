import { present } from "../../base/diagnostics/fault.js";
import type { Counter } from "../../base/text/counter.js";
import { tokensOf } from "../../base/text/tokens.js";
import { OPTION } from "../../language/types/builtin.js";
import { LONGEST_TIME } from "./time.js";
import { jsonText } from "./json-text.js";
import { savingWithin } from "./reply-saving.js";
import { sumOfFixed } from "./scope.js";
import { added, larger, scaled, sized, tightened, tighter, wholeWithin, type Size } from "./linear.js";
import { escapeGrowth, escapesIn } from "./escapes.js";
import { countSize } from "./unknown-list.js";
import { holdsFunction, isKnown, type AnyText, type Interval, type UnknownList } from "./unknown.js";
import type { RecordValue, Value } from "./value.js";

/** Joining two texts can change how the words at the join are counted. This many tokens are allowed for each join. */
export const SEAM = 2;

/** What a slice may have beyond the whole text, for a broken word at each end. */
export const SLICE_SLACK = 6;

export function tokenRange(text: AnyText, counter: Counter): Interval {
  if (text.kind === "text?") return text.tokens;
  const tokens = tokensOf(text, counter);
  return { min: tokens, max: tokens };
}

export function textSize(text: AnyText, counter: Counter): Size {
  return sized(tokenRange(text, counter).max, text.kind === "text?" ? text.line : undefined);
}

/** The most tokens in a text once it is escaped for JSON. Any slice of it has at most `SLICE_SLACK` more. */
export function escapedSize(text: AnyText, counter: Counter): Size {
  if (text.kind === "text") return { most: tokensOf(text, counter) + escapesIn(text) };
  return tighter(scaled(textSize(text, counter), escapeGrowth(counter)), text.escaped);
}

/** The three above, with a known text counted only once. */
export function measuresOf(text: AnyText, counter: Counter): { tokens: Interval; size: Size; escaped: Size } {
  const tokens = tokenRange(text, counter);
  return text.kind === "text"
    ? { tokens, size: { most: tokens.max }, escaped: { most: tokens.max + escapesIn(text) } }
    : { tokens, size: textSize(text, counter), escaped: escapedSize(text, counter) };
}

/** The quotes around a text in JSON, and what its ends may gain by standing beside them. */
export const QUOTES = 2 + SEAM;

const LONGEST_NUMBER = "-0.0000012345678901234567".length;
const LONGEST_DATE = '"2025-01-31"'.length;

/** Bounds on the JSON of a whole value that are tighter than the sum of its parts, such as the cap of a reply. */
export const jsonLimits = new WeakMap<object, Size>();

export function limited<Limited extends Value>(value: Limited, limit: Size | undefined): Limited {
  if (limit !== undefined && typeof value === "object" && !isKnown(value)) jsonLimits.set(value, limit);
  return value;
}

/** The most tokens in a value's JSON. */
export function jsonSize(value: Value, counter: Counter): Size {
  if (holdsFunction(value)) return { most: Infinity };
  if (isKnown(value)) return { most: counter(jsonText(value)) - savingWithin(value, counter) };
  const parts = tightened(sizeFromParts(value as Exclude<Value, number | boolean>, counter));
  const size = tighter(parts, jsonLimits.get(value as object));
  return { ...size, most: wholeWithin(size) };
}

/** The JSON of a list's items, each standing alone, added up. */
export function itemsJsonSize(list: UnknownList, counter: Counter): Size {
  const byItem = list.groups.map(({ item }) => jsonSize(item, counter).most);
  return tighter(tighter(sumOfFixed(list, list.groups, byItem), list.totals?.json), sizeByFields(list, counter));
}

const MOST_GROUPS_BY_FIELD = 64;

/** A few records out of many have at most the texts of them all, but only their own punctuation. */
function sizeByFields(list: UnknownList, counter: Counter): Size | undefined {
  const { groups, totals } = list;
  const records = groups.length > MOST_GROUPS_BY_FIELD ? [] : groups.map(({ item }) => item as RecordValue);
  const [first] = records;
  if (totals === undefined || typeof first !== "object" || first.kind !== "record") return undefined;
  if (records.some(({ names }) => names.join() !== first.names.join())) return undefined;
  const count = countSize(list);
  const fields = first.names.map((name, at) => {
    const each = records.map(({ items }) => jsonSize(present(items[at]), counter).most);
    const { escaped, json } = totals.parts?.get(name) ?? {};
    const own = tighter(sumOfFixed(list, groups, each), json);
    return tighter(own, escaped && added([escaped, scaled(count, QUOTES)]));
  });
  return added([...fields, scaled(count, punctuation(first.items.length, first.names, counter))]);
}

function punctuation(items: number, labels: readonly string[], counter: Counter): number {
  return items * SEAM + counter(JSON.stringify(labels)) + labels.length + 1;
}

function sizeFromParts(value: Exclude<Value, number | boolean>, counter: Counter): Size {
  const around = (items: readonly Value[], labels: readonly string[]): Size =>
    added(
      items.map((item) => jsonSize(item, counter)),
      punctuation(items.length, labels, counter),
    );
  switch (value.kind) {
    case "number?": {
      const { min, max } = value.range;
      const largest = Math.max(Math.abs(min), Math.abs(max));
      return { most: value.isWhole && largest < 1e15 ? String(largest).length + 1 : LONGEST_NUMBER };
    }
    case "date":
      return { most: LONGEST_DATE };
    case "time":
      return { most: LONGEST_TIME };
    case "text?":
      return added([escapedSize(value, counter)], QUOTES);
    case "list?":
      return added([itemsJsonSize(value, counter), scaled(countSize(value), SEAM)], 2);
    case "variant?":
      return value.tree ? { most: Infinity } : value.cases.map((one) => jsonSize(one, counter)).reduce(larger);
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
