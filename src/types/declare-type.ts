import { error, type Code, type Span } from "../diagnostics/diagnostic.js";
import { Fault, present } from "../diagnostics/fault.js";
import type { DeclarationOf, TypeAlternative, TypeExpression } from "../syntax/tree.js";
import { TypeReader } from "./annotation.js";
import type { Scope, TypeName } from "./scope.js";
import { showType } from "./show.js";
import { GENERIC, named, variable, variantDefinition, type Constructor, type TypeDefinition } from "./type.js";

function refuse(code: Code, message: string, span: Span, hint?: string): never {
  throw new Fault(error(code, message, { span, hint }));
}

export function declareType(declaration: DeclarationOf<"type">, scope: Scope): void {
  const { name, alternatives, hasBar, doc } = declaration;
  if (scope.types.own.has(name.name))
    refuse("type/duplicate", `the type \`${name.name}\` is declared twice`, name.span);
  const parameters = declaration.parameters.map(() => variable(GENERIC));
  const reader = new TypeReader(scope, ({ name: letter, span }, isRow) => {
    if (isRow) refuse("type/row", "a declared record cannot be open", span, "list all of its fields");
    const parameter = parameters[declaration.parameters.findIndex((declared) => declared.name === letter)];
    return (
      parameter ??
      refuse(
        "type/unknown-type",
        `\`${letter}\` is not a parameter of \`${name.name}\``,
        span,
        `write \`type ${name.name} ${letter} = …\``,
      )
    );
  });
  const read = (written: TypeExpression): TypeName["body"] => {
    refuseRecursion(written, name.name);
    return reader.read(written);
  };

  const { type: first } = present(alternatives[0]);
  const namesType = first.kind !== "named" || (first.name !== name.name && scope.types.find(first) !== undefined);
  if (alternatives.length === 1 && !hasBar && namesType) {
    scope.types.own.set(name.name, { parameters, body: read(first) });
    return;
  }

  const constructorOf = ({ type, doc }: TypeAlternative, at: number): Pick<Constructor, "name" | "doc" | "items"> => {
    if (type.kind !== "named")
      refuse("type/constructor", "an alternative starts with a capitalised constructor", type.span);
    const isRepeat = alternatives
      .slice(0, at)
      .some((earlier) => earlier.type.kind === "named" && earlier.type.name === type.name);
    if (isRepeat || scope.constructors.own.has(type.name)) {
      refuse(
        "type/duplicate",
        `the constructor \`${type.name}\` is declared twice`,
        type.span,
        "give one of them another name",
      );
    }
    return { name: type.name, doc, items: type.items.map(read) };
  };
  const declared = variantDefinition({ name: name.name, doc, parameters }, alternatives.map(constructorOf));
  // Writing out `type Option a = None | Some a` again must not cut a program off from the library's functions.
  const visible = scope.types.find(name)?.body;
  defineVariant(
    visible?.kind === "named" && outlineOf(visible.definition) === outlineOf(declared) ? visible.definition : declared,
    scope,
  );
}

export function defineVariant(definition: TypeDefinition, scope: Scope): void {
  scope.types.own.set(definition.name, {
    parameters: definition.parameters,
    body: named(definition, ...definition.parameters),
  });
  for (const constructor of definition.constructors) scope.constructors.own.set(constructor.name, constructor);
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
