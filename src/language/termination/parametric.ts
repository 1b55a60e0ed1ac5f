import { present } from "../../base/diagnostics/fault.js";
import { LIST } from "../types/builtin.js";
import { itemsOf, resolved, uncurried, variablesOf, walk, type Type, type Variable } from "../types/type.js";
import { unknownCount } from "./formula.js";
import {
  compound,
  list,
  oneOf,
  opaque,
  sampling,
  varying,
  type Context,
  type Interpreter,
  type Sample,
  type Shape,
} from "./shape.js";
import { itemOf, partOf } from "./views.js";

/**
 * What a primitive does, as far as its type tells. It cannot make or look into a value whose type is a variable,
 * so each one that it gives, or hands to a function, is one that it was given. This is parametricity (Wadler,
 * "Theorems for free!"). `Flow` first absorbs the arguments, noting where values of each variable come in, and then
 * produces shapes for the callbacks' parameters and for the result, with any of those values at each variable.
 * So `map rec pieces` is seen to call `rec` on a piece, with no rule for `map`. Where a type is beyond this, the
 * arguments escape, which is always sound. A definition that recurses is summarised in the same way.
 */
export function byType(type: Type, items: readonly Shape[], context: Context): Shape {
  const { interpreter } = context;
  const { parameters, result } = uncurried(type);
  const inputs = parameters.map((parameter, at) => ({ given: present(items[at]), ...uncurried(parameter) }));
  const callbacks = inputs.filter((input) => input.parameters.length > 0);
  if (
    ![result, ...inputs.flatMap((input) => [input.result, ...input.parameters])].every((one) =>
      isPlain(one, interpreter),
    )
  ) {
    interpreter.mayAsk(context);
    for (const item of items) interpreter.escape(item, context);
    return opaque(varying(context));
  }

  const flow = new Flow(interpreter);
  const handed = new Set(callbacks.flatMap((input) => input.parameters.flatMap((one) => [...variablesOf(one)])));
  // In `reduce`, results come back as arguments any number of times. They are lost rather than followed round.
  const feedsBack = (input: (typeof inputs)[number]): boolean =>
    input.parameters.length > 0 && [...variablesOf(input.result)].some((variable) => handed.has(variable));
  const outcome = (input: (typeof inputs)[number], at: Context): Shape =>
    interpreter.apply(
      input.given,
      input.parameters.map((parameter) => flow.produce(parameter, sampling(at))),
      at,
    );

  for (const input of inputs)
    flow.absorb(input.result, (at) => (feedsBack(input) ? opaque(varying(at)) : outcome(input, sampling(at))));
  if (callbacks.length > 0) interpreter.mayAsk(context);
  if (context.mode === "search") {
    for (const input of callbacks) {
      const given = outcome(input, context);
      if (feedsBack(input)) interpreter.escape(given, context);
    }
  }
  return flow.produce(result, sampling(context));
}

/** Holds no function, and no record that could hide one. */
function isPlain(type: Type, interpreter: Interpreter): boolean {
  const parts: Type[] = [];
  walk(type, (part) => parts.push(part));
  interpreter.spend();
  return parts.every((part) => {
    if (part.kind === "record") return (part.rest ?? part.slots) === undefined;
    if (part.kind !== "named") return part.kind !== "function";
    // A recursive type is not unfolded, so the values of a variable could not be followed through it.
    if (part.definition.isRecursive) return variablesOf(part).size === 0;
    return part.definition.constructors.every(({ items }) => items.every((item) => isPlain(item, interpreter)));
  });
}

/** Where the values of each type variable can come from. */
class Flow {
  private readonly sources = new Map<Variable, Sample[]>();

  constructor(private readonly interpreter: Interpreter) {}

  absorb(given: Type, sample: Sample): void {
    this.interpreter.spend();
    const type = resolved(given);
    if (type.kind === "variable") this.sources.set(type, [...(this.sources.get(type) ?? []), sample]);
    else if (type.kind === "tuple")
      type.items.forEach((item, key) => this.absorb(item, (at) => partOf(sample(at), key)));
    else if (type.kind === "record")
      type.fields.forEach((field, key) => this.absorb(field, (at) => partOf(sample(at), key)));
    else if (type.kind !== "named" || type.definition.isRecursive) return;
    else if (type.definition === LIST) this.absorb(present(type.items[0]), (at) => itemOf(sample(at), at));
    else {
      for (const tag of type.definition.constructors)
        itemsOf(tag, type).forEach((item, key) => this.absorb(item, (at) => partOf(sample(at), key, tag)));
    }
  }

  produce(wanted: Type, context: Context): Shape {
    this.interpreter.spend();
    const type = resolved(wanted);
    const each = (types: Iterable<Type>): Shape[] => Array.from(types, (one) => this.produce(one, context));
    const origin = varying(context);
    switch (type.kind) {
      case "variable": {
        // Data is open to a primitive, which can therefore make more of it.
        const sources = type.demand === "none" ? this.sources.get(type) : undefined;
        const shapes = sources?.map((sample) => sample(context));
        return shapes ? oneOf(shapes, context) : opaque(origin);
      }
      case "tuple":
        return compound(each(type.items));
      case "record":
        return compound(each(type.fields.values()), undefined, [...type.fields.keys()]);
      case "named": {
        if (type.definition === LIST)
          return list(origin, unknownCount(origin), (later) => this.produce(present(type.items[0]), later));
        if (type.definition.isRecursive) return opaque(origin);
        const variants = type.definition.constructors.map((tag) => compound(each(itemsOf(tag, type)), tag));
        return variants.length > 0 ? oneOf(variants, context) : opaque(origin);
      }
      case "function":
        return opaque(origin);
    }
  }
}
