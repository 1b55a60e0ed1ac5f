import { error, warning, type Code, type Diagnostic, type Span } from "../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../base/diagnostics/fault.js";
import { didYouMean } from "../../base/diagnostics/wording.js";
import type { DeclarationOf, Named, TypeAlternative, TypeExpression } from "../syntax/tree.js";
import { TypeReader, TYPES_ELSEWHERE } from "./annotation.js";
import { BUILT_IN_TYPES } from "./builtin.js";
import type { Scope, TypeName } from "./scope.js";
import { showType } from "./show.js";
import {
  GENERIC,
  itemsOf,
  named,
  partsOf,
  variable,
  variantDefinition,
  walk,
  type Constructor,
  type Type,
  type TypeDefinition,
} from "./type.js";

function refuse(code: Code, message: string, span: Span, hint?: string): never {
  throw new Fault(error(code, message, { span, hint }));
}

const HABITS: ReadonlyMap<string, string> = new Map([
  ["of", "a constructor's values follow it with no `of`: `Circle Num`"],
  ["deriving", "all data can be compared and put in text, with no `deriving`"],
]);

/** Adds a type to the scope, and gives any warning. `inFile` has the names of all the file's types. */
export function declareType(
  declaration: DeclarationOf<"type">,
  scope: Scope,
  inFile: ReadonlySet<string>,
): Diagnostic[] {
  const { name, alternatives, hasBar, doc } = declaration;
  if (scope.types.own.has(name.name))
    refuse("type/duplicate", `the type \`${name.name}\` is declared twice`, name.span);
  const parameters = declaration.parameters.map(() => variable(GENERIC));
  const reader = new TypeReader(
    scope,
    ({ name: letter, span }, isRow) => {
      if (isRow) refuse("type/row", "a declared record cannot be open", span, "list all of its fields");
      const parameter = parameters[declaration.parameters.findIndex((declared) => declared.name === letter)];
      return (
        parameter ??
        refuse(
          "type/unknown-type",
          `\`${letter}\` is not a parameter of \`${name.name}\``,
          span,
          HABITS.get(letter) ?? `write \`type ${name.name} ${letter} = …\``,
        )
      );
    },
    inFile,
  );
  const read = (written: TypeExpression): TypeName["body"] => {
    refuseRecursion(written, name.name);
    return reader.read(written);
  };

  const { type: first } = present(alternatives[0]);
  const namesType = first.kind !== "named" || (first.name !== name.name && scope.types.find(first) !== undefined);
  if (alternatives.length === 1 && !hasBar && namesType) {
    const aliased = read(first);
    const body = doc === "" || name.span.file.isLibrary || aliased.kind === "variable" ? aliased : { ...aliased, doc };
    scope.types.own.set(name.name, { parameters, body, span: name.span, doc });
    return [];
  }

  const seen = new Set<string>();
  const constructorOf = ({ type, doc }: TypeAlternative): Pick<Constructor, "name" | "doc" | "items" | "span"> => {
    if (type.kind !== "named")
      refuse("type/constructor", "an alternative starts with a capitalised constructor", type.span);
    if (seen.has(type.name)) {
      refuse(
        "type/duplicate",
        `the constructor \`${type.name}\` is declared twice`,
        type.span,
        "give one of them another name",
      );
    }
    seen.add(type.name);
    return { name: type.name, doc, items: type.items.map(read), span: type.span };
  };
  const declared = variantDefinition({ name: name.name, doc, parameters }, alternatives.map(constructorOf));
  // Schemas and decoders spell out all that a variant holds, so that too must be of a size to work with.
  walk(named(declared, ...parameters), () => undefined, heldBy);
  // Writing out `type Option a = None | Some a` again must not cut a program off from the library's functions.
  const visible = scope.types.find(name)?.body;
  defineVariant(
    visible?.kind === "named" && outlineOf(visible.definition) === outlineOf(declared) ? visible.definition : declared,
    scope,
    { span: name.span, doc },
  );
  const isLone = alternatives.length === 1 && !hasBar && first.kind === "named" && first.name !== name.name;
  return isLone ? mistakenAlias(first, inFile) : [];
}

/** Takes the place of a type that failed, so that the types which use it raise nothing more. */
export function declareStandIn({ name, parameters, doc }: DeclarationOf<"type">, scope: Scope): void {
  const head = { name: name.name, doc, parameters: parameters.map(() => variable(GENERIC)) };
  defineVariant(variantDefinition(head, []), scope, { span: name.span, doc });
}

function heldBy(type: Type): readonly Type[] {
  if (type.kind !== "named" || type.definition.constructors.length === 0) return partsOf(type);
  return type.definition.constructors.flatMap((constructor) => itemsOf(constructor, type));
}

/** `type Name = String` declares a constructor `String`, which is rarely what was meant. */
function mistakenAlias({ name, span }: Named, inFile: ReadonlySet<string>): Diagnostic[] {
  const cure = inFile.has(name)
    ? `the type \`${name}\` is declared further down`
    : (TYPES_ELSEWHERE.get(name) ??
      didYouMean(
        name,
        BUILT_IN_TYPES.map((type) => type.name),
      ));
  if (cure === undefined) return [];
  const message = `no type above is named \`${name}\`, so this declares a constructor and not an alias`;
  return [warning("type/not-alias", message, { span, notes: [cure], hint: `for a constructor, write \`| ${name}\`` })];
}

export function defineVariant(definition: TypeDefinition, scope: Scope, place?: Pick<TypeName, "span" | "doc">): void {
  scope.types.own.set(definition.name, {
    parameters: definition.parameters,
    body: named(definition, ...definition.parameters),
    ...place,
  });
  for (const constructor of definition.constructors) scope.constructors.add(constructor.name, constructor);
}

function outlineOf({ name, parameters, constructors }: TypeDefinition): string {
  const held = showType({ kind: "tuple", items: [...parameters, ...constructors.flatMap(({ items }) => items)] });
  return JSON.stringify([name, held, constructors.map((one) => [one.name, one.doc, one.items.length])]);
}

function refuseRecursion(written: TypeExpression, name: string): void {
  if (written.kind === "named" && written.name === name) {
    const hint = "a type that holds itself would allow recursion without `Y`; use a list instead";
    refuse("type/recursive", `the type \`${name}\` refers to itself`, written.span, hint);
  }
  const parts =
    written.kind === "function"
      ? [written.from, written.to]
      : written.kind === "record"
        ? written.fields.map(({ value }) => value)
        : written.kind === "list"
          ? [written.item]
          : written.kind === "variable"
            ? []
            : written.items;
  for (const part of parts) refuseRecursion(part, name);
}
