import { ModelError } from "../../src/base/model.js";
import { countPlainO200k } from "../../src/base/text/counter.js";
import { prose } from "./planning.js";
import { ALPHABETS, SCRIPTS } from "./scripts.js";

/** `many` writes as many items as fit, all different, and `alike` as many that are all the same. */
export const TEMPERS = ["longest", "longest", "many", "alike", "empty", "all true", "all false", "mixed", "failing"];

export const CHAT_OVERHEAD = 7;

/** A tokenizer that is better at Chinese than o200k, as Qwen's is. */
const countThrifty = (text) => countPlainO200k(text.replace(/[大，。]|問題/g, ""));

const NUMBERS = ["0", "1", "2", "3", "4", "5", "-1", "0.5", "-7.25", "1000", "1e20", "-1e-6", "0.12345678901234567"];

/** A simulated model. It keeps to its cap as a server counts, and within that does the worst that its temper allows. */
export function hostileModel(temper, random) {
  const pick = (options) => options[Math.floor(random() * options.length)];
  const alphabet = pick(ALPHABETS);
  const count = alphabet === SCRIPTS.chinese && random() < 0.5 ? countThrifty : countPlainO200k;
  const isCrowded = temper === "many" || temper === "alike";
  const leaning = (low, high) => ({ longest: high, "all true": high, empty: low, "all false": low })[temper];
  const size = (most) =>
    temper === "longest" || isCrowded ? most : temper === "empty" ? 0 : pick([0, most, Math.floor(random() * most)]);
  let serial = 0;

  function text(pieces) {
    let written = "";
    for (let at = 0; at < pieces; at++) written += temper === "alike" ? alphabet[0] : pick(alphabet);
    return written;
  }

  function number({ type, minimum = -Infinity, maximum = Infinity }) {
    const fitting = NUMBERS.filter(
      (one) => +one >= minimum && +one <= maximum && (type === "number" || +one % 1 === 0),
    );
    const leant = leaning("0", random() < 0.5 ? "12" : "1e20");
    return fitting.includes(leant) || (leant === "12" && minimum <= 12 && maximum >= 12) ? leant : pick(fitting);
  }

  /** JSON is written by hand, so that a number can be written more briefly than it will be read back. */
  function json(schema, room, root) {
    if (schema.$ref) return json(root.$defs[schema.$ref.split("/").at(-1)], room - 2, root);
    if (schema.anyOf) {
      const [first, last] = [schema.anyOf[0], schema.anyOf.at(-1)];
      return json(room <= 0 ? first : (leaning(last, first) ?? pick(schema.anyOf)), room, root);
    }
    if (schema.enum) {
      const longest = schema.enum.toSorted((a, b) => b.length - a.length)[0];
      return JSON.stringify(
        temper === "many"
          ? schema.enum[serial++ % schema.enum.length]
          : temper === "longest" || temper === "alike"
            ? longest
            : pick(schema.enum),
      );
    }
    switch (schema.type) {
      case "null":
        return "null";
      case "boolean":
        return String(leaning(false, true) ?? random() < 0.5);
      case "number":
      case "integer":
        return number(schema);
      case "string":
        if (schema.format === "date") return '"2024-10-05"';
        return JSON.stringify(
          temper === "many" && room < 4 ? String.fromCharCode(97 + (serial++ % 26)) : text(size(room)),
        );
      case "array": {
        const most = Math.min(schema.maxItems ?? (isCrowded ? room : pick([1, 3, room])), Math.max(0, room));
        const length = Math.max(schema.minItems ?? 0, size(most));
        return `[${Array.from({ length }, () => json(schema.items, Math.floor(room / length), root)).join()}]`;
      }
      default: {
        const fields = Object.entries(schema.properties);
        // Now one field takes all the room, and now they share it.
        const favourite = random() < 0.5 ? pick(fields) : undefined;
        const roomOf = (field) => (favourite ? (field === favourite ? room : 0) : Math.floor(room / fields.length));
        return `{${fields.map((field) => `"${field[0]}":${json(field[1], roomOf(field), root)}`).join()}}`;
      }
    }
  }

  function withinCap(schema, cap) {
    for (let room = cap; room >= 0;) {
      const written = schema ? json(schema, room, schema) : text(size(room));
      const tokens = count(written);
      if (tokens <= cap) return { text: written };
      room = Math.min(room - 1, Math.ceil((room * cap) / tokens));
    }
    return { text: "", cutOff: true };
  }

  return {
    chatOverhead: CHAT_OVERHEAD,
    async complete({ prompt, system = "", schema, cap }) {
      const trouble = temper === "failing" && pick(["busy", "prose", "cut", "refused", ...Array(8)]);
      if (trouble === "busy") throw new ModelError("transient", "busy");
      if (trouble === "refused") throw new ModelError("refused", prose(200));
      const reply = trouble ? { text: "well", cutOff: trouble === "cut" } : withinCap(schema, cap);
      // How a better tokenizer reads part of a reply is only estimated, so this one reads far fewer than it writes.
      const read = (text) => count(count === countThrifty ? text.replace(/\p{Script=Han}/gu, "") : text);
      const inputTokens = read(prompt) + read(system) + CHAT_OVERHEAD;
      return { ...reply, usage: { inputTokens, outputTokens: reply.cutOff ? cap : count(reply.text) } };
    },
  };
}
