import { error, warning, type Code, type Diagnostic, type Span } from "../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../base/diagnostics/fault.js";
import { didYouMean } from "../../base/diagnostics/wording.js";
import type { DeclarationOf, Named } from "../syntax/tree.js";
import { TypeReader, TYPES_ELSEWHERE } from "./annotation.js";
import { BUILT_IN_TYPES } from "./builtin.js";
import { mentionsOf, refuseRecursiveAlias, requireFiniteData, requireSameArguments } from "./recursive-type.js";
import { Scope, type TypeName } from "./scope.js";
import { showType } from "./show.js";
import {
  GENERIC,
  itemsOf,
  named,
  partsOf,
  variable,
  variantDefinition,
  walk,
  type Alternative,
  type Type,
  type TypeDefinition,
  type Variable,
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
  const { type: first } = present(alternatives[0]);
  const namesType = first.kind !== "named" || (first.name !== name.name && scope.types.find(first) !== undefined);
  if (alternatives.length === 1 && !hasBar && namesType) {
    mentionsOf(name.name, first).forEach(refuseRecursiveAlias);
    const aliased = readerFor(declaration, parameters, scope, inFile).read(first);
    const body = doc === "" || name.span.file.isLibrary || aliased.kind === "variable" ? aliased : { ...aliased, doc };
    scope.types.own.set(name.name, { parameters, body, span: name.span, doc });
    return [];
  }

  const declared = variantOf(declaration, parameters, scope, inFile);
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

function readerFor(
  { name, parameters: letters }: DeclarationOf<"type">,
  parameters: readonly Variable[],
  scope: Scope,
  inFile: ReadonlySet<string>,
): TypeReader {
  const parameterOf = ({ name: letter, span }: Named, isRow: boolean): Variable => {
    if (isRow) refuse("type/row", "a declared record cannot be open", span, "list all of its fields");
    const hint = HABITS.get(letter) ?? `write \`type ${name.name} ${letter} = …\``;
    return (
      parameters[letters.findIndex((declared) => declared.name === letter)] ??
      refuse("type/unknown-type", `\`${letter}\` is not a parameter of \`${name.name}\``, span, hint)
    );
  };
  return new TypeReader(scope, parameterOf, inFile);
}

function variantOf(
  declaration: DeclarationOf<"type">,
  parameters: readonly Variable[],
  outer: Scope,
  inFile: ReadonlySet<string>,
): TypeDefinition {
  const { name, alternatives, doc } = declaration;
  const mentions = alternatives
    .flatMap(({ type }) => (type.kind === "named" ? type.items : []))
    .flatMap((item) => mentionsOf(name.name, item));
  for (const mention of mentions) requireSameArguments(declaration, mention);

  const declared = variantDefinition({ name: name.name, doc, parameters, isRecursive: mentions.length > 0 }, (self) => {
    const scope = new Scope(outer);
    defineVariant(self, scope);
    const reader = readerFor(declaration, parameters, scope, inFile);
    const seen = new Set<string>();
    return alternatives.map(({ type, doc: own }): Alternative => {
      if (type.kind !== "named")
        refuse("type/constructor", "an alternative starts with a capitalised constructor", type.span);
      if (seen.has(type.name)) {
        const message = `the constructor \`${type.name}\` is declared twice`;
        refuse("type/duplicate", message, type.span, "give one of them another name");
      }
      seen.add(type.name);
      return { name: type.name, doc: own, items: type.items.map((item) => reader.read(item)), span: type.span };
    });
  });
  // Schemas and decoders spell out all that a variant holds, so that too must be of a size to work with.
  const unfolded = new Set<TypeDefinition>();
  walk(
    named(declared, ...parameters),
    () => undefined,
    (type) => heldBy(type, unfolded),
  );
  if (mentions[0] !== undefined) requireFiniteData(declared, mentions[0]);
  return declared;
}

/** Takes the place of a type that failed, so that the types which use it raise nothing more. */
export function declareStandIn({ name, parameters, doc }: DeclarationOf<"type">, scope: Scope): void {
  const head = { name: name.name, doc, parameters: parameters.map(() => variable(GENERIC)) };
  defineVariant(variantDefinition(head, []), scope, { span: name.span, doc });
}

/** A recursive type is unfolded once. */
function heldBy(type: Type, unfolded: Set<TypeDefinition>): readonly Type[] {
  if (type.kind !== "named" || type.definition.constructors.length === 0 || unfolded.has(type.definition))
    return partsOf(type);
  if (type.definition.isRecursive) unfolded.add(type.definition);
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
