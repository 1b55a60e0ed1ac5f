import * as E from "fp-ts/lib/Either.js";
import { warning, type Diagnostic } from "../diagnostics/diagnostic.js";
import { caught, impossible } from "../diagnostics/fault.js";
import type { LinkedModule } from "../syntax/imports.js";
import type { DeclarationOf, Named } from "../syntax/tree.js";
import { TypeReader } from "./annotation.js";
import { TEXT } from "./builtin.js";
import { declareType } from "./declare-type.js";
import { check, inferBinding, type Context } from "./infer.js";
import { expectType } from "./mismatch.js";
import { monomorphic } from "./scheme.js";
import { Scope } from "./scope.js";
import type { Definition } from "./term.js";
import { GENERIC, variable, walk, type Type } from "./type.js";

export interface CheckedModule {
  readonly scope: Scope;
  readonly definitions: readonly Definition[];
  readonly diagnostics: readonly Diagnostic[];
}

type ValueDeclaration = DeclarationOf<"definition" | "param">;

const TOP_LEVEL = 0;

export function checkModule(
  module: LinkedModule,
  library: Scope,
  scopeOf: (module: LinkedModule) => Scope,
): CheckedModule {
  const scope = new Scope(library);
  const definitions: Definition[] = [];
  const diagnostics: Diagnostic[] = [];
  const values = module.declarations.filter(
    (declaration) => declaration.kind === "definition" || declaration.kind === "param",
  );
  const inFile = new Set(values.map((declaration) => nameOf(declaration).name));
  const attempt = <A>(span: Named["span"], work: () => A): A | undefined => {
    const result = caught(work);
    if (E.isLeft(result)) diagnostics.push({ ...result.left, span: result.left.span ?? span });
    return E.isRight(result) ? result.right : undefined;
  };

  for (const imported of module.imports.values()) scope.import(scopeOf(imported), imported.file.path);
  for (const declaration of module.declarations) {
    if (declaration.kind === "type") attempt(declaration.name.span, () => declareType(declaration, scope));
  }
  // Every use of a type that failed would be one more error about the same mistake.
  if (diagnostics.length > 0) return { scope, definitions, diagnostics };

  for (const declaration of values) {
    const { name, span } = nameOf(declaration);
    if (scope.values.own.has(name))
      diagnostics.push(warning("type/redefined", `\`${name}\` is defined again, which hides the first`, { span }));
    const annotations = new TypeReader(scope, () => variable(TOP_LEVEL + 1));
    const context: Context = {
      scope,
      annotations,
      level: TOP_LEVEL,
      locals: undefined,
      beingDefined: [],
      inFile,
      warnings: diagnostics,
    };
    const definition = attempt(span, () =>
      declaration.kind === "param" ? checkParam(declaration, context) : checkDefinition(declaration, context),
    );
    if (definition !== undefined) definitions.push(definition);
    // A definition that failed takes any type, so that its uses are still checked and raise nothing more.
    scope.values.own.set(
      name,
      definition ?? { kind: "primitive", name, doc: "", scheme: monomorphic(variable(GENERIC)) },
    );
  }
  return { scope, definitions, diagnostics };
}

function nameOf(declaration: ValueDeclaration): Named {
  if (declaration.kind === "param") return declaration.name;
  const { target } = declaration.binding;
  return target.kind === "name" ? target : impossible("a top-level pattern");
}

function checkDefinition(declaration: DeclarationOf<"definition">, context: Context): Definition {
  const { term, type, schemeOf } = inferBinding(declaration.binding, context);
  const { name, span } = nameOf(declaration);
  return {
    kind: "definition",
    name,
    span,
    doc: declaration.doc,
    scheme: schemeOf(type),
    term,
    isPartial: declaration.binding.isPartial,
  };
}

function checkParam({ name, type: written, fallback, doc }: DeclarationOf<"param">, context: Context): Definition {
  const type = variable(TOP_LEVEL, "reply");
  if (written !== undefined) expectType(type, context.annotations.read(written), written.span, { kind: "param" });
  const term = fallback && check(fallback, type, { kind: written ? "annotation" : "param" }, context);
  return { kind: "param", ...name, doc, scheme: monomorphic(type), term };
}

/** Once every file is checked, a reply or parameter that nothing has constrained is `Text`. */
export function settle(definitions: readonly Definition[]): void {
  const close = (type: Type): void => {
    if (type.kind === "record" && type.rest?.demand === "reply" && type.rest.level !== GENERIC) {
      type.rest.link = { kind: "record", fields: new Map(), rest: undefined };
    }
    if (type.kind === "variable" && type.demand === "reply" && type.level !== GENERIC) type.link = TEXT;
  };
  for (const { scheme } of definitions) walk(scheme.type, close);
}
