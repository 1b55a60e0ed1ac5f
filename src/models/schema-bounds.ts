import type { JsonSchema } from "../base/model.js";

const LARGEST_BOUND = 500;

/** A grammar spells out each counted item, and a few thousand crash llama.cpp. The decoder checks the length anyway. */
export function withoutLargeBounds(schema: JsonSchema): JsonSchema {
  const isLarge = (key: string, value: unknown): boolean =>
    (key === "minItems" || key === "maxItems") && typeof value === "number" && value > LARGEST_BOUND;
  return JSON.parse(
    JSON.stringify(schema, (key, value: unknown) => (isLarge(key, value) ? undefined : value)),
  ) as JsonSchema;
}
