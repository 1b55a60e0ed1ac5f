import { present } from "../../base/diagnostics/fault.js";
import { GENERIC, substituted, variable, variablesOf, type Scheme, type Type, type Variable } from "./type.js";

export function monomorphic(type: Type): Scheme {
  return { type, replyVariables: [] };
}

/**
 * Quantifies the variables made deeper than `level`. One that reaches `M` is quantified only for a function:
 * any other right side has already made its call, at one type.
 */
export function generalise(type: Type, level: number, isFunction: boolean): Scheme {
  // What reaches `<` has one type in a file, so that it can default to Num.
  for (const one of variablesOf(type)) if (one.order === "compared") one.level = Math.min(one.level, level);
  const local = [...variablesOf(type)].filter((candidate) => candidate.level > level);
  for (const candidate of local) candidate.level = candidate.demand === "reply" && !isFunction ? level : GENERIC;
  return { type, replyVariables: isFunction ? local.filter(({ demand }) => demand === "reply") : [] };
}

export type ReplyArguments = readonly (readonly [Variable, Type])[];

export function instantiate(
  scheme: Scheme,
  level: number,
): { readonly type: Type; readonly replyArguments: ReplyArguments } {
  const copies = new Map<Variable, Variable>();
  const type = substituted(scheme.type, (original) => {
    if (original.level !== GENERIC) return original;
    const copy = copies.get(original) ?? { ...variable(level, original.demand), order: original.order };
    copies.set(original, copy);
    return copy;
  });
  return { type, replyArguments: scheme.replyVariables.map((original) => [original, present(copies.get(original))]) };
}
