import { ALWAYS, all, any, atMost, unknownCount, type Formula } from "./formula.js";
import { linear, plus, type Linear } from "./linear.js";
import { heldBy, type Context, type Shape } from "./shape.js";
import { itemOf } from "./views.js";

/**
 * Gives the measure for structural recursion. A part of a value nests no deeper than the whole, and what a recursive
 * constructor holds nests less deep. Only upper limits are stated, as a call need only be shown to make it smaller.
 */
export function nestingIn(context: Context): (shape: Shape) => Linear {
  const known = new WeakMap<Shape, Linear>();

  function nestingOf(shape: Shape): Linear {
    context.interpreter.spend();
    const nesting = known.get(shape) ?? measured(shape);
    known.set(shape, nesting);
    return nesting;
  }

  const noDeeperThan = (self: Linear, parts: readonly Shape[], own: number): Formula =>
    parts.length === 0 ? atMost(self, own) : any(parts.map((part) => atMost(self, plus(nestingOf(part), own))));

  function measured(shape: Shape): Linear {
    switch (shape.kind) {
      case "opaque": {
        const { origin, within } = shape;
        return unknownCount(origin, (self) =>
          within ? atMost(plus(self, Number(within.isNested)), nestingOf(within.whole)) : ALWAYS,
        );
      }
      case "choice":
        return unknownCount(undefined, (self) =>
          any(shape.alternatives.map((one) => all([one.when, atMost(self, nestingOf(one.shape))]))),
        );
      case "compound":
        return unknownCount(undefined, (self) =>
          noDeeperThan(self, heldBy(shape), shape.tag?.owner.isRecursive ? 1 : 0),
        );
      case "list":
        return unknownCount(undefined, (self) =>
          any([atMost(self, 0), noDeeperThan(self, shape.items ?? [itemOf(shape, context)], 0)]),
        );
      default:
        return linear(0);
    }
  }

  return (shape) => {
    // An argument that is passed in the place of a tree is a tree too.
    if (shape.kind === "opaque" && shape.path) shape.nests = true;
    return nestingOf(shape);
  };
}
