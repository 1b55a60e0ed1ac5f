import type { GbnfJsonSchema, Llama, LlamaGrammar } from "node-llama-cpp";
import type { JsonSchema } from "../../model/model.js";
import { withoutLargeBounds } from "../schema-bounds.js";

export function grammarFor(llama: Llama, schema: JsonSchema): Promise<LlamaGrammar> {
  return llama.createGrammarForJsonSchema<GbnfJsonSchema>(withOneOf(withoutLargeBounds(schema)) as GbnfJsonSchema);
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
