import type { GbnfJsonSchema, Llama, LlamaGrammar } from "node-llama-cpp";
import type { JsonSchema } from "../../base/model.js";
import { withoutLargeBounds } from "../schema-bounds.js";

export async function grammarFor(llama: Llama, schema: JsonSchema): Promise<LlamaGrammar> {
  const converted = withOneOf(withoutLargeBounds(schema)) as GbnfJsonSchema;
  const { grammar } = await llama.createGrammarForJsonSchema<GbnfJsonSchema>(converted);
  return llama.createGrammar({ grammar: onOneLine(grammar) });
}

/** Indented JSON takes more tokens, in time and against the cap, and the library has no switch for it. */
function onOneLine(grammar: string): string {
  return grammar
    .replace(/^(whitespace-\S+ ::=).*$/gm, "$1 [ ]?")
    .replace(/^(comma-whitespace-\S+ ::=).*$/gm, '$1 "," [ ]?');
}

/** The library spells a choice `oneOf`. A field that is itself named "anyOf" holds an object, so it is left alone. */
function withOneOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withOneOf);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [
      key === "anyOf" && Array.isArray(inner) ? "oneOf" : key,
      withOneOf(inner),
    ]),
  );
}
