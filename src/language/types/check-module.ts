import * as E from "fp-ts/lib/Either.js";
import { isError, MOST_REPORTED, warning, type Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { caught, impossible } from "../../base/diagnostics/fault.js";
import type { LinkedModule } from "../syntax/imports.js";
import type { DeclarationOf, Named } from "../syntax/tree.js";
import { TypeReader } from "./annotation.js";
import { defaultOf, settleCompared } from "./ordering.js";
import { checkConstraints } from "./check-constraints.js";
import type { Context, Observer } from "./context.js";
import { declareStandIn, declareType } from "./declare-type.js";
import { check, inferBinding } from "./infer.js";
import { expectType } from "./mismatch.js";
import { Pending } from "./pending.js";
import { finishDefinition } from "./primitive-use.js";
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
  observer?: Observer,
): CheckedModule {
  const scope = new Scope(library);
  const definitions: Definition[] = [];
  const diagnostics: Diagnostic[] = [];
  const values = module.declarations.filter(
    (declaration) => declaration.kind === "definition" || declaration.kind === "param",
  );
  const inFile = new Set(values.map((declaration) => nameOf(declaration).name));
  let errors = 0;
  const attempt = <A>(span: Named["span"], work: () => A): A | undefined => {
    if (errors >= MOST_REPORTED && observer === undefined) return undefined;
    const result = caught(work);
    if (E.isRight(result)) return result.right;
    errors++;
    diagnostics.push(explained({ ...result.left, span: result.left.span ?? span }));
    return undefined;
  };

  for (const imported of new Set(module.imports.values())) scope.import(scopeOf(imported), imported.file.path);
  const types = module.declarations.filter((declaration) => declaration.kind === "type");
  const typesInFile = new Set(types.map(({ name }) => name.name));
  for (const type of types) {
    const warnings = attempt(type.name.span, () => declareType(type, scope, typesInFile));
    diagnostics.push(...(warnings ?? []));
    if (!scope.types.own.has(type.name.name)) declareStandIn(type, scope);
  }
  // Every use of a type that failed would be one more error about the same mistake.
  if (errors > 0 && observer === undefined) return { scope, definitions, diagnostics: reported(diagnostics) };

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
      pending: new Pending(),
      observer,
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
  settleCompared(definitions.map(({ scheme }) => scheme.type));
  // A later use can make an earlier definition's type grow.
  for (const { span, scheme } of errors === 0 ? definitions : [])
    attempt(span, () => walk(scheme.type, () => undefined));
  for (const definition of errors === 0 ? definitions : [])
    attempt(definition.span, () => checkConstraints(definition));
  return { scope, definitions, diagnostics: reported(diagnostics) };
}

function reported(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  let warnings = 0;
  return diagnostics.filter((diagnostic) => isError(diagnostic) || warnings++ < MOST_REPORTED);
}

/** Layout means nothing, so a line at the margin that lacks its `let` is read as more arguments. */
function explained(diagnostic: Diagnostic): Diagnostic {
  const { span } = diagnostic;
  if (span === undefined || span.file.text[span.start - 1] !== "\n") return diagnostic;
  const note = "this line goes on with the definition above it; a new definition starts with `let`";
  return { ...diagnostic, notes: [...(diagnostic.notes ?? []), note] };
}

function nameOf(declaration: ValueDeclaration): Named {
  if (declaration.kind === "param") return declaration.name;
  const { target } = declaration.binding;
  return target.kind === "name" ? target : impossible("a top-level pattern");
}

function checkDefinition(declaration: DeclarationOf<"definition">, context: Context): Definition {
  const { term, type, schemeOf } = inferBinding(declaration.binding, context, true);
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
  if (term !== undefined) finishDefinition(term, context);
  return { kind: "param", ...name, doc, scheme: monomorphic(type), term };
}

/** Once every file is checked, a reply or parameter that nothing has constrained is `Text`. */
export function settle(definitions: readonly Definition[]): void {
  const close = (type: Type): void => {
    if (type.kind === "record" && type.rest?.demand === "reply" && type.rest.level !== GENERIC) {
      type.rest.link = { kind: "record", fields: new Map(), rest: undefined };
    }
    if (type.kind === "variable" && type.demand === "reply" && type.level !== GENERIC) type.link = defaultOf(type);
  };
  for (const { scheme } of definitions) caught(() => walk(scheme.type, close));
}
