import { BOOL, listOf, NUM, TEXT } from "./builtin.js";
import type { Type } from "./type.js";

interface OptionInfo {
  readonly type: Type;
  readonly doc: string;
}

/** These hold for the whole call. */
const SETTINGS = {
  cap: { type: NUM, doc: "The most tokens that the reply may have." },
  role: { type: TEXT, doc: "Names the model that answers this call." },
  system: { type: TEXT, doc: "A system prompt, sent before the prompt." },
  temperature: { type: NUM, doc: "The sampling temperature." },
} as const satisfies Record<string, OptionInfo>;

/** These hold for the reply, or for the field that they are written under. */
export const CONSTRAINTS = {
  count: { type: NUM, doc: "The list has exactly this many items." },
  atLeast: { type: NUM, doc: "The list has at least this many items." },
  atMost: { type: NUM, doc: "The list has at most this many items." },
  oneOf: { type: listOf(TEXT), doc: "Each text must be one of these." },
  min: { type: NUM, doc: "Each number is at least this." },
  max: { type: NUM, doc: "Each number is at most this." },
  whole: { type: BOOL, doc: "Each number is a whole number." },
} as const satisfies Record<string, OptionInfo>;

export const CALL_OPTIONS = { ...SETTINGS, ...CONSTRAINTS };

export type Constraint = keyof typeof CONSTRAINTS;

/** A field's constraint is named by its path, as in `people.age.min`. */
export type CallOption = keyof typeof CALL_OPTIONS | `${string}.${Constraint}`;

export const LENGTHS: readonly Constraint[] = ["count", "atLeast", "atMost"];

export function isConstraint(name: string): name is Constraint {
  return Object.hasOwn(CONSTRAINTS, name);
}

/** In a path, this steps from a list to its items. */
export const EACH = "each";

/** Strict JSON schemas have no tuples, so their parts have names. */
export function partName(position: number): string {
  return `item${position + 1}`;
}
