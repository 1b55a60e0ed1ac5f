import type { Definition, Global } from "../types/term.js";
import { uncurried } from "../types/type.js";
import { byType } from "./parametric.js";
import { native, nothing, opaque, type Context, type Shape, type SizeRules } from "./shape.js";
import { lambdasOf, surveyOf } from "./sites.js";
import { present } from "../../base/diagnostics/fault.js";

/** The shape of a global that is not inlined: a primitive, a parameter, or a definition that recurses. */
export function summaryOf(global: Global, outside: Context, primitives: SizeRules): Shape | undefined {
  if (global.kind === "param") return opaque([]);
  const { type } = global.scheme;
  const arity = uncurried(type).parameters.length;
  if (global.kind === "primitive") {
    const rule = primitives.get(global.name)?.size ?? ((_items, _context, typed) => typed());
    return arity === 0
      ? opaque([])
      : native(arity, (items, context) => rule(items, context, () => byType(type, items, context)));
  }
  const { sites, holdsPartial } = surveyOf(global);
  if (sites.length === 0 && !holdsPartial) return undefined;

  const idle = idleArguments(global);
  const given = (items: readonly Shape[], context: Context): Shape => {
    context.interpreter.mayAsk(context);
    if (items.length === arity) return byType(type, items, context);
    // Unlike a primitive, a definition may call what it has been given before it has all of its arguments.
    if (items.length > idle && context.mode === "search")
      byType(type, [...items, ...Array.from({ length: arity - items.length }, nothing)], context);
    return native(1, (more, later) => given([...items, ...more], later));
  };
  return given([], outside);
}

/** How many arguments it takes without doing any work. */
function idleArguments({ term }: Definition): number {
  const lambdas = lambdasOf(present(term));
  const body = lambdas.at(-1)?.body ?? present(term);
  const inner = body.kind === "apply" && body.callee.kind === "fix" ? lambdasOf(body.argument).length : 0;
  return lambdas.length - 1 + Math.max(0, inner - 1);
}
