import { present } from "../../base/diagnostics/fault.js";
import type { JsonSchema } from "../../base/model.js";
import { meaningsOf, oneLine } from "./describe.js";
import { recursiveWithin, type Layout, type VariantLayout } from "./layout.js";

/** Servers refuse or crash on larger bounds and enums. The decoder enforces them all the same. */
const LARGEST_BOUND = 200;
const LARGEST_ENUM = 250;

/** Uses only what OpenAI's strict mode allows, which the other servers take too. */
export function schemaOf(layout: Layout): JsonSchema {
  const definitions = recursiveWithin(layout).map((part) => [part.name, described(casesOf(part), part)] as const);
  return { ...schemaAt(layout), ...(definitions.length > 0 && { $defs: Object.fromEntries(definitions) }) };
}

function schemaAt(layout: Layout, fieldDoc?: string): JsonSchema {
  if (layout.kind !== "variant" || layout.name === undefined) return described(shapeOf(layout), layout, fieldDoc);
  const reference = { $ref: `#/$defs/${layout.name}` };
  // Strict mode allows nothing beside a `$ref`.
  return fieldDoc ? { anyOf: [reference], description: oneLine(fieldDoc) } : reference;
}

/** The prompt always has the constructors' docs. Alone they add no description, which would change the cache key. */
function described(schema: JsonSchema, layout: Layout, fieldDoc?: string): JsonSchema {
  if (!fieldDoc && !layout.doc) return schema;
  const meanings = layout.kind === "variant" ? meaningsOf(layout.cases.map(({ tag }) => tag)) : [];
  return { ...schema, description: oneLine(fieldDoc, layout.doc, ...meanings) };
}

function shapeOf(layout: Layout): JsonSchema {
  switch (layout.kind) {
    case "number": {
      const { min = -Infinity, max = Infinity } = layout.range ?? {};
      // llama.cpp reads a bound as a machine integer.
      const isSmall = (bound: number): boolean => Math.abs(bound) < 2 ** 31;
      return {
        type: layout.isWhole ? "integer" : "number",
        ...(isSmall(min) && { minimum: min }),
        ...(isSmall(max) && { maximum: max }),
      };
    }
    case "boolean":
      return { type: "boolean" };
    case "date":
      // The format `date-time` would force an offset, which the text may not give.
      return layout.hasTime ? { type: "string" } : { type: "string", format: "date" };
    case "text":
      return stringAmong(layout.choices);
    case "option":
      return layout.item.kind === "option" ? schemaAt(layout.item) : anyOf([schemaAt(layout.item), { type: "null" }]);
    case "list": {
      const { min, max } = layout.count;
      return {
        type: "array",
        items: schemaAt(layout.item),
        ...(min > 0 && min <= LARGEST_BOUND && { minItems: min }),
        ...(max <= LARGEST_BOUND && { maxItems: max }),
      };
    }
    case "record":
    case "tuple":
      return objectOf(layout.names, layout.items, layout.fieldDocs);
    case "variant":
      return casesOf(layout);
  }
}

function casesOf({ cases }: VariantLayout): JsonSchema {
  const bare = cases.filter(({ held }) => held === undefined).map(({ tag }) => tag.name);
  const holding = cases.flatMap(({ tag, held }) => (held ? [objectOf([tag.name], [held])] : []));
  return anyOf([...(bare.length > 0 ? [stringAmong(bare)] : []), ...holding]);
}

function stringAmong(choices: readonly string[] | undefined): JsonSchema {
  return choices === undefined || choices.length > LARGEST_ENUM
    ? { type: "string" }
    : { type: "string", enum: choices };
}

function anyOf(schemas: readonly JsonSchema[]): JsonSchema {
  return schemas.length === 1 ? present(schemas[0]) : { anyOf: schemas };
}

function objectOf(names: readonly string[], items: readonly Layout[], docs?: ReadonlyMap<string, string>): JsonSchema {
  const properties = Object.fromEntries(names.map((name, at) => [name, schemaAt(present(items[at]), docs?.get(name))]));
  return { type: "object", properties, required: names, additionalProperties: false };
}
