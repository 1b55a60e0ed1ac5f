import { decode } from "gpt-tokenizer/encoding/o200k_base";
import type { Model } from "../../src/index.js";
import { countO200k } from "../../src/base/text/counter.js";

/** One way of running up a bill. */
export interface Strategy {
  /** As many items as fit, or one that takes all the room. */
  readonly items: "most" | "one";
  /** How many replies or items in a row are given one key, and so fall in one group. */
  readonly sharing: number;
  readonly verdict: boolean;
}

export const STRATEGIES: readonly Strategy[] = (["most", "one"] as const).flatMap((items) =>
  [1, 2, Infinity].flatMap((sharing) => [true, false].map((verdict) => ({ items, sharing, verdict }))),
);

/** Different words of one token each. */
const KEYS = Array.from({ length: 60_000 }, (_, id) => decode([id + 1_000])).filter((word) => /^[a-z]{3,}$/.test(word));

/** The greatest amount up to `most` that passes a test which only smaller ones do. */
function greatest(most: number, fits: (amount: number) => boolean): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    [low, high] = fits(middle) ? [middle, high] : [low, middle - 1];
  }
  return low;
}

/** A simulated model whose every reply fills its cap. It reports no usage, so each call is charged its whole cap. */
export function costlyModel({ items, sharing, verdict }: Strategy): Model {
  let serial = 0;
  const turn = (): number => Math.floor(serial++ / sharing);

  /** The first text of a record is its key, and the last takes the room that is left. */
  function value(schema, length: number, filler: number, isKey = true, isFilled = true): unknown {
    if (schema.anyOf) return value(schema.anyOf[0], length, filler);
    if (schema.enum) return schema.enum[turn() % schema.enum.length];
    if (schema.type === "boolean") return verdict;
    if (schema.type === "number" || schema.type === "integer") return 1;
    if (schema.type === "string")
      return (isKey ? KEYS[turn() % KEYS.length] : "") + " so".repeat(isFilled ? filler : 0);
    if (schema.type === "array") {
      const count = Math.max(schema.minItems ?? 0, Math.min(length, schema.maxItems ?? Infinity));
      return Array.from({ length: count }, () => value(schema.items, length, filler));
    }
    const fields = Object.entries(schema.properties);
    const last = fields.findLastIndex(([, field]) => field.type === "string" && !field.enum);
    return Object.fromEntries(
      fields.map(([name, field], at) => [name, value(field, length, filler, at === 0, at === last)]),
    );
  }

  const sizes = new Map<string, [length: number, filler: number]>();

  function sizesFor(schema, cap: number): [length: number, filler: number] {
    const before = serial;
    const fits = (length: number, filler: number): boolean =>
      countO200k(JSON.stringify(value(schema, length, filler))) <= cap;
    const length = items === "one" ? 1 : greatest(cap / 2, (amount) => fits(amount, 0));
    const filler = greatest(cap, (amount) => fits(length, amount));
    serial = before;
    return [length, filler];
  }

  return {
    async complete({ schema, cap }) {
      if (schema === undefined) return String(value({ type: "string" }, 0, cap - 1));
      const key = cap + JSON.stringify(schema);
      if (!sizes.has(key)) sizes.set(key, sizesFor(schema, cap));
      let [length, filler] = sizes.get(key);
      // A key may take a token more beside its quotation mark.
      for (; ; [length, filler] = filler > 0 ? [length, filler - 1] : [length - 1, 0]) {
        const reply = JSON.stringify(value(schema, length, filler));
        if (countO200k(reply) <= cap || length <= 0) return reply;
      }
    },
  };
}
