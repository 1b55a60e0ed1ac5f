import type { TypeReader } from "./annotation.js";
import type { Observer } from "./context.js";
import type { Pending } from "./pending.js";
import type { Scope } from "./scope.js";
import type { Binder, Pattern } from "./term.js";
import type { Type } from "./type.js";

export interface CheckedPattern {
  readonly pattern: Pattern;
  readonly bound: ReadonlyMap<Binder, Type>;
}

export interface PatternContext {
  readonly scope: Scope;
  readonly annotations: TypeReader;
  readonly level: number;
  readonly pending: Pending;
  readonly observer?: Observer | undefined;
}
