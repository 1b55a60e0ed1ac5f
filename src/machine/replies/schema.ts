import { present } from "../../base/diagnostics/fault.js";
import type { JsonSchema } from "../../base/model.js";
import type { Layout } from "./layout.js";

/** Servers refuse or crash on larger bounds and enums. The decoder enforces them all the same. */
const LARGEST_BOUND = 200;
const LARGEST_ENUM = 250;

/** Uses only what OpenAI's strict mode allows, which the other servers take too. */
export function schemaOf(layout: Layout): JsonSchema {
  switch (layout.kind) {
    case "number":
    case "boolean":
      return { type: layout.kind };
    case "date":
      return { type: "string", format: "date" };
    case "text":
      return stringAmong(layout.choices);
    case "option":
      return layout.item.kind === "option" ? schemaOf(layout.item) : anyOf([schemaOf(layout.item), { type: "null" }]);
    case "list": {
      const { min, max } = layout.count;
      return {
        type: "array",
        items: schemaOf(layout.item),
        ...(min > 0 && min <= LARGEST_BOUND && { minItems: min }),
        ...(max <= LARGEST_BOUND && { maxItems: max }),
      };
    }
    case "record":
    case "tuple":
      return objectOf(layout.names, layout.items);
    case "variant": {
      const bare = layout.cases.filter(({ held }) => held === undefined).map(({ tag }) => tag.name);
      const holding = layout.cases.flatMap(({ tag, held }) => (held ? [objectOf([tag.name], [held])] : []));
      return anyOf([...(bare.length > 0 ? [stringAmong(bare)] : []), ...holding]);
    }
  }
}

function stringAmong(choices: readonly string[] | undefined): JsonSchema {
  return choices === undefined || choices.length > LARGEST_ENUM
    ? { type: "string" }
    : { type: "string", enum: choices };
}

function anyOf(schemas: readonly JsonSchema[]): JsonSchema {
  return schemas.length === 1 ? present(schemas[0]) : { anyOf: schemas };
}

function objectOf(names: readonly string[], items: readonly Layout[]): JsonSchema {
  const properties = Object.fromEntries(names.map((name, at) => [name, schemaOf(present(items[at]))]));
  return { type: "object", properties, required: names, additionalProperties: false };
}
