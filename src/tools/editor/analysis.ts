import type { Span } from "../../base/diagnostics/diagnostic.js";
import { present } from "../../base/diagnostics/fault.js";
import { linkModules, type Found, type ImportReader, type LinkedModule } from "../../language/syntax/imports.js";
import type { Declaration, Expression, Pattern, TypeExpression } from "../../language/syntax/tree.js";
import { checkModule, settle, type CheckedModule } from "../../language/types/check-module.js";
import type { Local, Observer, Typed } from "../../language/types/context.js";
import type { Scope } from "../../language/types/scope.js";
import type { Definition } from "../../language/types/term.js";
import type { Constructor } from "../../language/types/type.js";
import { mended } from "./mend.js";
import { standardLibrary } from "../../session/standard-library.js";

export interface Inferred extends Typed {
  readonly written: Expression;
  /** The local names that it can see. */
  readonly locals: Local | undefined;
}

/** All that inference can learn of a file, whatever is wrong with it. */
export interface Analysis {
  readonly module: LinkedModule;
  readonly scope: Scope;
  /** The library's names and the imported ones. */
  readonly outerScope: Scope;
  readonly definitions: readonly Definition[];
  /** Each comes before those that enclose it. */
  readonly expressions: readonly Inferred[];
  readonly locals: readonly Local[];
  /** What each constructor's node means, under its span. */
  readonly tags: ReadonlyMap<Span, Constructor>;
}

const UNWATCHED: Observer = { expression: () => undefined, local: () => undefined, tag: () => undefined };

export function analyse(entry: Found, read: ImportReader, library: Scope = standardLibrary().scope): Analysis {
  const { modules } = linkModules(entry, read);
  const checked = new Map<LinkedModule, CheckedModule>();
  const check = (module: LinkedModule, observer: Observer): CheckedModule =>
    checkModule(module, library, (imported) => present(checked.get(imported)).scope, observer);
  for (const imported of modules.slice(0, -1)) checked.set(imported, check(mended(imported), UNWATCHED));

  const module = mended(present(modules.at(-1)));
  const expressions: Inferred[] = [];
  const locals: Local[] = [];
  const tags = new Map<Span, Constructor>();
  const { scope, definitions } = check(module, {
    expression: (written, typed, visible) => expressions.push({ ...typed, written, locals: visible }),
    local: (local) => locals.push(local),
    tag: (place, tag) => tags.set(place, tag),
  });
  settle([...[...checked.values()].flatMap((one) => one.definitions), ...definitions]);
  const outerScope = check({ ...module, declarations: [] }, UNWATCHED).scope;
  return { module, scope, outerScope, definitions, expressions, locals, tags };
}

export type SyntaxNode = Declaration | Expression | Pattern | TypeExpression;

export function holds({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset < end;
}

/** The last declaration that starts at or before an offset. A mended one may seem to run on into the next. */
export function declarationAt({ module }: Analysis, offset: number): Declaration | undefined {
  return module.declarations.findLast(({ span }) => span.start <= offset);
}

/** Every node of a tree, each before those inside it. */
export function nodesOf(root: Declaration | undefined): SyntaxNode[] {
  const found: object[] = root === undefined ? [] : [root];
  for (const node of found) {
    for (const [key, child] of Object.entries(node) as [string, unknown][])
      if (key !== "span" && typeof child === "object" && child !== null) found.push(child);
  }
  return found.filter((node): node is SyntaxNode => "kind" in node);
}

/** What inference made of the innermost expression at an offset. */
export function expressionAt(analysis: Analysis, offset: number): Inferred | undefined {
  const file = declarationAt(analysis, offset)?.span.file;
  return analysis.expressions.find(({ written: { span } }) => span.file === file && holds(span, offset));
}
