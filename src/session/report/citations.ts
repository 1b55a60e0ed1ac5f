import { describeOrigin, originOf } from "../../base/text/place.js";
import { Text } from "../../base/text/text.js";
import { fieldOf, type RecordValue, type Value } from "../../machine/values/value.js";
import type { CitationRow } from "./page/data.js";

/** Characters of the source on each side of a quotation. */
const CONTEXT = 240;

/** Whether it is a record with the `quote` and `verified` of the library's `Citation`. */
export function isCitation(value: Value): boolean {
  if (typeof value !== "object" || value.kind !== "record") return false;
  return fieldOf(value, "quote") instanceof Text && typeof fieldOf(value, "verified") === "boolean";
}

/** The citations of a result, each once. */
export class Citations {
  readonly rows: CitationRow[] = [];
  private readonly numbers = new Map<string, number>();

  /** The places in `rows` of all the citations in a value. */
  within(value: Value): number[] {
    if (typeof value !== "object" || !("items" in value)) return [];
    if (!isCitation(value)) return [...new Set((value.items as readonly Value[]).flatMap((item) => this.within(item)))];
    const row = inItsSource(
      fieldOf(value as RecordValue, "quote") as Text,
      fieldOf(value as RecordValue, "verified") === true,
    );
    const key = JSON.stringify(row);
    const number = this.numbers.get(key) ?? this.rows.push(row) - 1;
    this.numbers.set(key, number);
    return [number];
  }
}

function inItsSource(quote: Text, verified: boolean): CitationRow {
  // A model can write such a record too, so only words that are a slice of the input are given a place.
  const [origin, leaves] = [verified ? originOf(quote) : undefined, quote.leaves()];
  const [first, last] = [leaves[0], leaves.at(-1)];
  if (!origin || !first || !last) return { place: null, before: "", quote: quote.toString(), after: "" };
  const [from, to] = [Math.max(0, first.start - CONTEXT), last.end + CONTEXT];
  const before = first.source.characters.slice(from, first.start);
  const after = last.source.characters.slice(last.end, to);
  return {
    place: describeOrigin(origin),
    before: from === 0 ? before : before.replace(/^\S{0,30}\s|^[\uDC00-\uDFFF]?/, "…"),
    quote: quote.toString(),
    after: to >= last.source.characters.length ? after : after.replace(/\s\S{0,30}$|[\uD800-\uDBFF]?$/, "…"),
  };
}
