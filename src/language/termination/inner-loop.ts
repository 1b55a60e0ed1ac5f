import { unknownCount } from "./formula.js";
import { list, native, opaque, varying, type Context, type Sample, type Shape } from "./shape.js";
import { lambdasOf } from "./sites.js";
import { asList, possibilities } from "./views.js";

/**
 * `Y step`, inside the function under proof. It has a proof of its own, so all that matters here is what it calls.
 * It may run on any arguments, except that a list which it only walks down holds no items but those it began with.
 */
export function innerLoop(step: Shape, outer: Context): Shape {
  const { follower } = outer;
  const arity = step.kind === "closure" ? lambdasOf(step.lambda).length - 1 : 0;
  if (arity === 0) {
    follower.lose(step, outer);
    return opaque(varying(outer));
  }
  return native(arity, (first, context) => {
    follower.mayAsk(context);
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
          follower.lose(item, at);
        });
        return opaque(undefined);
      });
      const items = samples.map((sample) =>
        sample ? list(undefined, unknownCount(undefined), sample) : opaque(undefined),
      );
      follower.lose(follower.apply(step, [loop, ...items], context), context);
    }
    first.forEach((item, position) => samples[position] ?? follower.lose(item, context));
    return opaque(undefined);
  });
}
