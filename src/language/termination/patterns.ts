import { present } from "../../base/diagnostics/fault.js";
import type { Binder, Pattern } from "../types/term.js";
import { all, ALWAYS, any, NEVER } from "./formula.js";
import { minus } from "./linear.js";
import { equality, isZero } from "./operators.js";
import { list, literal, negated, nothing, truth, unknownTruth, type Context, type Shape, type Truth } from "./shape.js";
import { asList, asText, hasTag, itemOf, partOf } from "./views.js";

const MATCHES = truth(ALWAYS, NEVER);

/** When a value matches a pattern, and when it does not. */
export function matches(
  pattern: Pattern,
  shape: Shape,
  context: Context,
  bind: (binder: Binder, shape: Shape) => void,
): Truth {
  const inside = (first: Truth, items: readonly Pattern[], partAt: (at: number) => Shape): Truth =>
    items.reduce((soFar, item, at) => {
      if (item.kind === "wildcard") return soFar;
      const next = matches(item, soFar.holds === NEVER ? nothing() : partAt(at), context, bind);
      return truth(all([soFar.holds, next.holds]), any([soFar.fails, all([soFar.holds, next.fails])]));
    }, first);

  switch (pattern.kind) {
    case "wildcard":
      return MATCHES;
    case "bind":
      bind(pattern.binder, shape);
      return MATCHES;
    case "literal":
      if (typeof pattern.value !== "string") return equality(literal(pattern.value), shape);
      return pattern.value === "" ? isZero(asText(shape).characters) : unknownTruth();
    case "tuple":
      return inside(MATCHES, pattern.items, (at) => partOf(shape, at));
    case "record":
      return inside(MATCHES, pattern.items, (at) => partOf(shape, present(pattern.names[at])));
    case "constructor":
      return inside(hasTag(shape, pattern.tag), pattern.items, (at) => partOf(shape, at, pattern.tag));
    case "empty":
      return isZero(asList(shape).count);
    case "cons": {
      const { origin, count, item, items, cutFrom } = asList(shape);
      const tail = { ...list(origin, minus(count, 1), item), cutFrom, ...(items && { items: items.slice(1) }) };
      const head = (): Shape => (items ? present(items[0]) : itemOf(shape, context));
      return inside(negated(isZero(count)), pattern.items, (at) => (at === 0 ? head() : tail));
    }
  }
}
