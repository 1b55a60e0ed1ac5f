import { error, type Span } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import type { DeclarationOf, TypeExpression } from "../syntax/tree.js";
import { TEXT } from "./builtin.js";
import { named, partsOf, resolved, variable, type Type, type TypeDefinition } from "./type.js";
import { unify } from "./unify.js";

type Mention = Extract<TypeExpression, { kind: "named" }>;

function refuse(message: string, span: Span, hint: string): never {
  throw new Fault(error("type/recursive", message, { span, hint }));
}

/** Where a written type names this one. */
export function mentionsOf(name: string, written: TypeExpression): Mention[] {
  const inside = (parts: readonly TypeExpression[]): Mention[] => parts.flatMap((part) => mentionsOf(name, part));
  switch (written.kind) {
    case "variable":
      return [];
    case "list":
      return inside([written.item]);
    case "function":
      return inside([written.from, written.to]);
    case "record":
      return inside(written.fields.map(({ value }) => value));
    default:
      return written.kind === "named" && written.name === name ? [written] : inside(written.items);
  }
}

export function refuseRecursiveAlias({ name, span }: Mention): never {
  refuse(`the alias \`${name}\` refers to itself`, span, `only a variant can: write \`type ${name} = ${name} …\``);
}

/** With other arguments, as in `type T a = T (T [a])`, a type would unfold into endlessly many and have no schema. */
export function requireSameArguments({ name, parameters }: DeclarationOf<"type">, { items, span }: Mention): void {
  const isSame = (item: TypeExpression, at: number): boolean =>
    item.kind === "variable" && item.name === parameters[at]?.name;
  if (items.length === parameters.length && items.every(isSame)) return;
  const own = [name, ...parameters].map((word) => word.name).join(" ");
  refuse(`the type \`${name.name}\` holds itself with other arguments`, span, `write \`${own}\``);
}

export function requireFiniteData(definition: TypeDefinition, { name, span }: Mention): void {
  if (unify(variable(0, "data"), named(definition, ...definition.parameters.map(() => TEXT))) !== undefined) {
    const hint = "that could allow recursion without `Y`; keep the function outside the type";
    refuse(`the type \`${name}\` holds both itself and a function`, span, hint);
  }
  if (!hasValue(definition, [])) {
    const hint = `give it a way to end: a constructor without it, \`[${name}]\` or \`Option ${name}\``;
    refuse(`every \`${name}\` would hold another, so none could be made`, span, hint);
  }
}

/** Whether some constructor can be filled without the type itself, given which of its arguments have values. */
function hasValue(definition: TypeDefinition, ofArguments: readonly boolean[]): boolean {
  const canBeMade = (unresolved: Type): boolean => {
    const type = resolved(unresolved);
    if (type.kind === "variable") return ofArguments[definition.parameters.indexOf(type)] ?? true;
    if (type.kind !== "named") return partsOf(type).every(canBeMade);
    return type.definition !== definition && hasValue(type.definition, type.items.map(canBeMade));
  };
  const { constructors } = definition;
  return constructors.length === 0 || constructors.some(({ items }) => items.every(canBeMade));
}
