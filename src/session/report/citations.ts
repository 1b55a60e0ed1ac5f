import { describeOrigin, originOf } from "../../base/text/place.js";
import { Text } from "../../base/text/text.js";
import { fieldOf, type Value } from "../../machine/values/value.js";
import type { CitationRow } from "./page/data.js";

/** Characters of the source on each side of a quotation. */
const CONTEXT = 240;

/** Every record in a result that has the `quote` and `verified` of the library's `Citation`. */
export function citationsIn(value: Value): CitationRow[] {
  if (typeof value !== "object" || !("items" in value)) return [];
  const [quote, verified] = value.kind === "record" ? [fieldOf(value, "quote"), fieldOf(value, "verified")] : [];
  if (!(quote instanceof Text) || typeof verified !== "boolean") return value.items.flatMap(citationsIn);
  // A model can write such a record too, so only words that are a slice of the input are given a place.
  const [origin, leaves] = [verified ? originOf(quote) : undefined, quote.leaves()];
  const [first, last] = [leaves[0], leaves.at(-1)];
  if (!origin || !first || !last) return [{ place: null, before: "", quote: quote.toString(), after: "" }];
  const [from, to] = [Math.max(0, first.start - CONTEXT), last.end + CONTEXT];
  const before = first.source.characters.slice(from, first.start);
  const after = last.source.characters.slice(last.end, to);
  return [
    {
      place: describeOrigin(origin),
      before: from === 0 ? before : before.replace(/^\S{0,30}\s|^[\uDC00-\uDFFF]?/, "…"),
      quote: quote.toString(),
      after: to >= last.source.characters.length ? after : after.replace(/\s\S{0,30}$|[\uD800-\uDBFF]?$/, "…"),
    },
  ];
}
