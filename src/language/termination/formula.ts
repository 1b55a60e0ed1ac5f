import { formOf, minus, type Amount, type Atom, type Linear } from "./linear.js";
import type { Origin } from "./shape.js";

/** `form ≥ 0`, or `form > 0` if it is strict. */
export interface Inequality {
  readonly kind: "inequality";
  readonly form: Linear;
  readonly isStrict: boolean;
}

/** Why a primitive that cuts gave something as large as it got. */
export type NoProgress =
  "one-piece" | "too-short" | "wide-character" | "fits" | "none-dropped" | "single-batches" | "long-wording";

export type Formula =
  | Inequality
  | { readonly kind: "all" | "any"; readonly parts: readonly Formula[] }
  /** Something that is no number, such as an unknown `Bool`, has this one of its options. */
  | { readonly kind: "pick"; readonly subject: object; readonly option: unknown }
  /** Worked out once the whole function has been read, when more types are known. */
  | { readonly kind: "later"; readonly formula: () => Formula }
  /** Always true. It labels a case, for the proof to set aside or for a refusal to name. */
  | { readonly kind: "no-progress"; readonly why: NoProgress };

export const ALWAYS: Formula = { kind: "all", parts: [] };
export const NEVER: Formula = { kind: "any", parts: [] };

function connected(kind: "all" | "any", given: readonly Formula[], neutral: Formula, decisive: Formula): Formula {
  if (given.includes(decisive)) return decisive;
  const parts = given.filter((part) => part !== neutral);
  return parts.length > 1 ? { kind, parts } : (parts[0] ?? neutral);
}

export const all = (parts: readonly Formula[]): Formula => connected("all", parts, ALWAYS, NEVER);
export const any = (parts: readonly Formula[]): Formula => connected("any", parts, NEVER, ALWAYS);

export const pick = (subject: object, option: unknown): Formula => ({ kind: "pick", subject, option });
export const noProgress = (why: NoProgress): Formula => ({ kind: "no-progress", why });

export function isMet({ form, isStrict }: Inequality): boolean {
  return isStrict ? form.constant > 0n : form.constant >= 0n;
}

export function ordered(low: Amount, high: Amount, isStrict: boolean): Inequality {
  return { kind: "inequality", form: minus(high, low), isStrict };
}

function decided(inequality: Inequality): Formula {
  const { terms, isRounded } = inequality.form;
  return terms.size > 0 || isRounded ? inequality : isMet(inequality) ? ALWAYS : NEVER;
}

export const atMost = (low: Amount, high: Amount): Formula => decided(ordered(low, high, false));
export const below = (low: Amount, high: Amount): Formula => decided(ordered(low, high, true));
export const equal = (a: Amount, b: Amount): Formula => all([atMost(a, b), atMost(b, a)]);

export function opposite({ form, isStrict }: Inequality): Inequality {
  return ordered(form, 0, !isStrict);
}

/** Those that the formula itself states, apart from what is known of their atoms. */
export function inequalitiesIn(formula: Formula): Set<Inequality> {
  const found = new Set([formula]);
  for (const part of found) if ("parts" in part) part.parts.forEach((inner) => found.add(inner));
  return new Set([...found].filter((part) => part.kind === "inequality"));
}

export const WHOLE: readonly Linear[] = [];

/** A new number, with what is known of it. */
export function unknownNumber(
  origin: Origin,
  wholeIf?: readonly Linear[],
  factsOf: (self: Linear) => Formula = () => ALWAYS,
): Linear {
  const atom: Atom = { origin, wholeIf, facts: ALWAYS };
  const self = formOf(atom);
  atom.facts = factsOf(self);
  return self;
}

export function unknownCount(origin: Origin, factsOf: (self: Linear) => Formula = () => ALWAYS): Linear {
  return unknownNumber(origin, WHOLE, (self) => all([atMost(0, self), factsOf(self)]));
}
