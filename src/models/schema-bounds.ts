import type { JsonSchema } from "../base/model.js";

const LARGEST_BOUND = 500;

/** The keywords that only narrow a type. A reply is checked against them whether or not the server sees them. */
export const BOUNDS = ["minItems", "maxItems", "minimum", "maximum", "minLength", "maxLength"];

/** A grammar spells out each counted item, and a few thousand crash llama.cpp. Some servers take no bounds at all. */
export function withoutLargeBounds(schema: JsonSchema, refused: readonly string[] = []): JsonSchema {
  const isLeftOut = (key: string, value: unknown): boolean =>
    typeof value === "number" &&
    (refused.includes(key) || ((key === "minItems" || key === "maxItems") && value > LARGEST_BOUND));
  return JSON.parse(
    JSON.stringify(schema, (key, value: unknown) => (isLeftOut(key, value) ? undefined : value)),
  ) as JsonSchema;
}
