import { ModelError } from "../../src/base/model.js";
import { countO200k } from "../../src/base/text/counter.js";
import { prose } from "./planning.js";

export const TEMPERS = ["longest", "empty", "all true", "all false", "mixed", "mixed", "failing"];

export const CHAT_OVERHEAD = 7;

/** A simulated model. It keeps to its cap, and within that does the worst that its temper allows. */
export function hostileModel(temper, random) {
  const pick = (options) => options[Math.floor(random() * options.length)];
  const leaning = (low, high) => ({ longest: high, "all true": high, empty: low, "all false": low })[temper];
  const size = (most) =>
    temper === "longest" ? most : temper === "empty" ? 0 : pick([0, most, Math.floor(random() * most)]);
  const words = (count) => prose(count, Math.floor(random() * 1e6));

  function value(schema, room) {
    if (schema.anyOf) return value(leaning(schema.anyOf.at(-1), schema.anyOf[0]) ?? pick(schema.anyOf), room);
    if (schema.enum)
      return temper === "longest" ? schema.enum.toSorted((a, b) => b.length - a.length)[0] : pick(schema.enum);
    switch (schema.type) {
      case "null":
        return null;
      case "boolean":
        return leaning(false, true) ?? random() < 0.5;
      case "number":
        return leaning(0, 12) ?? pick([0, 1, 2, 3, 4, 5, -1, 0.5, -7.25, 1000]);
      case "string":
        return words(size(room));
      case "array": {
        const length = Math.max(schema.minItems ?? 0, size(schema.maxItems ?? pick([3, room])));
        return Array.from({ length }, () => value(schema.items, Math.floor(room / length)));
      }
      default:
        return Object.fromEntries(Object.entries(schema.properties).map(([name, field]) => [name, value(field, room)]));
    }
  }

  function withinCap(schema, cap) {
    for (let room = cap; room >= 0; room -= Math.ceil((room + 1) / 10)) {
      let text = schema ? JSON.stringify(value(schema, room)) : words(size(room));
      if (!schema && temper === "longest") while (countO200k(text) < cap) text += " and";
      if (countO200k(text) <= cap) return { text };
    }
    return { text: "", cutOff: true };
  }

  return {
    chatOverhead: CHAT_OVERHEAD,
    async complete({ prompt, schema, cap }) {
      const trouble = temper === "failing" && pick(["busy", "prose", "cut", "refused", ...Array(8)]);
      if (trouble === "busy") throw new ModelError("transient", "busy");
      if (trouble === "refused") throw new ModelError("refused", words(200));
      const reply = trouble ? { text: "well", cutOff: trouble === "cut" } : withinCap(schema, cap);
      const inputTokens = countO200k(prompt) + CHAT_OVERHEAD;
      return { ...reply, usage: { inputTokens, outputTokens: reply.cutOff ? cap : countO200k(reply.text) } };
    },
  };
}
