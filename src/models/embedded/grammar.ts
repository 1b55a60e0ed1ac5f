import type { GbnfJsonSchema, Llama, LlamaGrammar } from "node-llama-cpp";
import type { JsonSchema } from "../../base/model.js";
import { withoutLargeBounds } from "../schema-bounds.js";

/** A model that may write `\u00a3` for "£" often gets the number wrong, and then writes another character. */
const UNICODE_ESCAPE = String.raw` | "\\u" [0-9a-fA-F]{4}`;

export async function grammarFor(llama: Llama, schema: JsonSchema): Promise<LlamaGrammar> {
  const converted = forLibrary(withoutLargeBounds(schema)) as GbnfJsonSchema;
  const { grammar } = await llama.createGrammarForJsonSchema<GbnfJsonSchema>(converted);
  return llama.createGrammar({ grammar: onOneLine(grammar).replace(UNICODE_ESCAPE, "") });
}

/** Indented JSON takes more tokens, in time and against the cap, and the library has no switch for it. */
function onOneLine(grammar: string): string {
  return grammar
    .replace(/^(whitespace-\S+ ::=).*$/gm, "$1 [ ]?")
    .replace(/^(comma-whitespace-\S+ ::=).*$/gm, '$1 "," [ ]?');
}

const MOST_INTEGERS = 128;

/**
 * The library spells a choice `oneOf`, and ignores a number's bounds, so a short range becomes its values.
 * A field that is itself named "anyOf" holds an object, so it is left alone.
 */
function forLibrary(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(forLibrary);
  if (typeof value !== "object" || value === null) return value;
  const { type, minimum, maximum } = value as JsonSchema;
  if (type === "integer" && typeof minimum === "number" && typeof maximum === "number") {
    const [first, length] = [Math.ceil(minimum), Math.floor(maximum) - Math.ceil(minimum) + 1];
    if (length > 0 && length <= MOST_INTEGERS) return { enum: Array.from({ length }, (_, at) => first + at) };
  }
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [
      key === "anyOf" && Array.isArray(inner) ? "oneOf" : key,
      forLibrary(inner),
    ]),
  );
}
