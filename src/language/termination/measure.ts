import type { Span } from "../../base/diagnostics/diagnostic.js";

/** An argument's position, then the tuple positions and field names that lead into it. */
export type Path = readonly [number, ...(number | string)[]];

export interface Quantity {
  /**
   * Text shrinks in characters, or in `tokens` where a guard compares them, and a list in items.
   * A number falls or rises toward its guard, and so may the count of a list rise.
   * `nesting` is the most constructors of recursive types that stand one inside another in a value.
   */
  readonly kind: "text" | "tokens" | "list" | "nesting" | "falling" | "rising";
  /** Usually one. With two, it is their sum that shrinks. */
  readonly paths: readonly Path[];
  readonly name: string;
}

/** At each recursive call one quantity shrinks, and those before it do not grow. */
export interface Measure {
  readonly arity: number;
  readonly quantities: readonly Quantity[];
  /** These never grow. Each is the limit of a number among the quantities, as the ends of a search are each other's. */
  readonly limits: readonly Quantity[];
}

/** The measure of each `Y`, under the span of its application. One that has none is partial. */
export type Measures = ReadonlyMap<Span, Measure>;
