import { impossible } from "../../base/diagnostics/fault.js";
import { defaultOf } from "../../language/types/ordering.js";
import type { ReplyArguments } from "../../language/types/scheme.js";
import type { Binder } from "../../language/types/term.js";
import { resolved, substituted, type Type } from "../../language/types/type.js";
import type { Environment, ReplyTypes, Value } from "../values/value.js";

export const EMPTY: Environment = { binder: undefined, value: false, outer: undefined, replyTypes: new Map() };

export function bind(outer: Environment, binder: Binder, value: Value): Environment {
  return { binder, value, outer, replyTypes: outer.replyTypes };
}

export function lookUp(environment: Environment, binder: Binder): Value | undefined {
  let found: Environment | undefined = environment;
  while (found !== undefined && found.binder !== binder) found = found.outer;
  return found?.value;
}

/** A type with no variable left in it. One that nothing constrains is `Text`, and a record has no further fields. */
export function closed(type: Type, replyTypes: ReplyTypes = EMPTY.replyTypes): Type {
  return resolved(substituted(type, (variable) => replyTypes.get(variable) ?? defaultOf(variable)));
}

/** Passes a function its hidden arguments: the types that its replies have at this use. */
export function withReplyTypes(value: Value, replyArguments: ReplyArguments, caller: Environment): Value {
  if (replyArguments.length === 0) return value;
  if (typeof value === "object" && value.kind === "builtin")
    return { ...value, types: replyArguments.map(([, type]) => closed(type, caller.replyTypes)) };
  if (typeof value !== "object" || value.kind !== "closure")
    return impossible("reply types were passed to something that is no closure");
  const replyTypes = new Map(value.environment.replyTypes);
  for (const [variable, type] of replyArguments) replyTypes.set(variable, closed(type, caller.replyTypes));
  return { ...value, environment: { ...value.environment, replyTypes } };
}
