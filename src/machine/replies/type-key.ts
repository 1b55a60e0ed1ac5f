import { partsOf, walk, type Type, type TypeDefinition } from "../../language/types/type.js";

const definitionNumbers = new WeakMap<TypeDefinition, number>();
let definitionsSeen = 0;

/** The same for two types that are asked for alike. Two files may each declare a type of one name, so a name is not enough. */
export function typeKey(root: Type): string {
  let key = "";
  walk(root, (type) => {
    if (type.kind === "named") {
      if (!definitionNumbers.has(type.definition)) definitionNumbers.set(type.definition, definitionsSeen++);
      key += definitionNumbers.get(type.definition);
    } else if (type.kind === "record") key += JSON.stringify([[...type.fields.keys()], [...(type.fieldDocs ?? [])]]);
    else key += `(${partsOf(type).length})`;
    key += "doc" in type && type.doc ? JSON.stringify(type.doc) : " ";
  });
  return key;
}
