import { unknownCount } from "./formula.js";
import { list, native, opaque, varying, type Context, type Sample, type Shape } from "./shape.js";
import { lambdasOf } from "./sites.js";
import { asList, possibilities } from "./views.js";

/**
 * `Y step`, inside the function under proof. It has a proof of its own, so all that matters here is what it calls.
 * It may run on any arguments, except that a list which it only walks down holds no items but those it began with.
 */
export function innerLoop(step: Shape, outer: Context): Shape {
  const { interpreter } = outer;
  const arity = step.kind === "closure" ? lambdasOf(step.lambda).length - 1 : 0;
  if (arity === 0) {
    interpreter.escape(step, outer);
    return opaque(varying(outer));
  }
  return native(arity, (first, context) => {
    interpreter.mayAsk(context);
    if (context.mode !== "search") return opaque(varying(context));
    const samples = first.map((item): Sample | undefined =>
      possibilities(item).some(({ kind }) => kind === "list") ? asList(item).item : undefined,
    );
    for (let isStable = false; !isStable;) {
      isStable = true;
      const loop = native(arity, (items, at) => {
        items.forEach((item, position) => {
          const sample = samples[position];
          if (sample !== undefined && possibilities(item).every((one) => one.kind === "list" && one.item === sample))
            return;
          if (sample !== undefined) [samples[position], isStable] = [undefined, false];
          interpreter.escape(item, at);
        });
        return opaque(undefined);
      });
      const items = samples.map((sample) =>
        sample ? list(undefined, unknownCount(undefined), sample) : opaque(undefined),
      );
      interpreter.escape(interpreter.apply(step, [loop, ...items], context), context);
    }
    first.forEach((item, position) => samples[position] ?? interpreter.escape(item, context));
    return opaque(undefined);
  });
}
