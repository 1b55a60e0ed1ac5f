import type { Diagnostic, Span } from "../../base/diagnostics/diagnostic.js";
import type { Expression } from "../syntax/tree.js";
import type { CheckedPattern, PatternContext } from "./pattern-context.js";
import type { Binder, Term } from "./term.js";
import type { Constructor, Scheme, Type } from "./type.js";

export interface Local {
  readonly binder: Binder;
  readonly scheme: Scheme;
  readonly outer: Local | undefined;
}

export interface Typed {
  readonly term: Term;
  readonly type: Type;
}

/** For an editor. With one, inference goes on past a mistake, so its terms must never be run. */
export interface Observer {
  readonly expression: (written: Expression, typed: Typed, locals: Local | undefined) => void;
  readonly local: (local: Local) => void;
  /** Which constructor the name at a place, in an expression or a pattern, was found to mean. */
  readonly tag: (place: Span, tag: Constructor) => void;
}

export interface Context extends PatternContext {
  readonly locals: Local | undefined;
  /** The names whose right sides enclose this place. */
  readonly beingDefined: readonly string[];
  /** Every top-level name of the file, wherever it stands. */
  readonly inFile: ReadonlySet<string>;
  readonly warnings: Diagnostic[];
}

export function withBound(context: Context, { bound }: CheckedPattern, schemeOf: (type: Type) => Scheme): Context {
  let { locals } = context;
  for (const [binder, type] of bound) {
    locals = { binder, scheme: schemeOf(type), outer: locals };
    context.observer?.local(locals);
  }
  return { ...context, locals };
}

export function findLocal(name: string, { locals }: Context): Local | undefined {
  let local = locals;
  while (local !== undefined && local.binder.name !== name) local = local.outer;
  return local;
}
