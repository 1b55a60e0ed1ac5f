import { impossible, present } from "../../base/diagnostics/fault.js";
import type { Constructor } from "../types/type.js";
import { all, any, equal, pick, unknownCount, unknownNumber } from "./formula.js";
import type { Linear } from "./linear.js";
import {
  argumentAt,
  choice,
  list,
  literal,
  nothing,
  number,
  opaque,
  sampling,
  truth,
  unknownText,
  unknownTruth,
  varying,
  type Choice,
  type Context,
  type Key,
  type ListShape,
  type Opaque,
  type Shape,
  type TextShape,
  type Truth,
} from "./shape.js";

function unviewed(shape: Shape): Opaque | Choice {
  return shape.kind === "opaque" || shape.kind === "choice" ? shape : impossible(`a ${shape.kind} has another type`);
}

function chosenNumber({ alternatives, origin }: Choice, measure: (shape: Shape) => Linear): Linear {
  const forms = alternatives.map(({ shape }) => measure(shape));
  return unknownNumber(origin, forms, (self) =>
    any(alternatives.map(({ when }, at) => all([when, equal(self, present(forms[at]))]))),
  );
}

function chosenTruth({ alternatives }: Choice, test: (shape: Shape) => Truth): Truth {
  const tested = alternatives.map(({ when, shape }) => ({ when, ...test(shape) }));
  return truth(
    any(tested.map(({ when, holds }) => all([when, holds]))),
    any(tested.map(({ when, fails }) => all([when, fails]))),
  );
}

function mapped({ alternatives }: Choice, change: (shape: Shape) => Shape): Choice["alternatives"] {
  return alternatives.map(({ when, shape }) => ({ when, shape: change(shape) }));
}

export function asNumber(shape: Shape): Linear {
  if (shape.kind === "number") return shape.form;
  const known = unviewed(shape);
  known.views.number ??= number(known.kind === "opaque" ? unknownNumber(known.origin) : chosenNumber(known, asNumber));
  return known.views.number.form;
}

export function asTruth(shape: Shape): Truth {
  if (shape.kind === "truth") return shape;
  const known = unviewed(shape);
  return (known.views.truth ??= known.kind === "opaque" ? unknownTruth(known) : chosenTruth(known, asTruth));
}

export function asText(shape: Shape): TextShape {
  if (shape.kind === "text") return shape;
  const known = unviewed(shape);
  return (known.views.text ??=
    known.kind === "opaque"
      ? unknownText(known.origin)
      : {
          kind: "text",
          origin: known.origin,
          characters: chosenNumber(known, (text) => asText(text).characters),
          tokens: chosenNumber(known, (text) => asText(text).tokens),
        });
}

export function asList(shape: Shape): ListShape {
  if (shape.kind === "list") return shape;
  const known = unviewed(shape);
  return (known.views.list ??=
    known.kind === "opaque"
      ? list(known.origin, unknownCount(known.origin), (context) => ({
          ...opaque(varying(context)),
          within: { whole: known, isNested: false },
        }))
      : list(
          known.origin,
          chosenNumber(known, (items) => asList(items).count),
          (context) =>
            choice(
              mapped(known, (items) => itemOf(items, context)),
              varying(context),
            ),
        ));
}

export function itemOf(shape: Shape, context: Context): Shape {
  context.interpreter.spend();
  return asList(shape).item(sampling(context));
}

/** An item of a tuple, a field of a record or, with a `tag`, what that constructor holds. */
export function partOf(shape: Shape, key: Key, tag?: Constructor): Shape {
  if (shape.kind === "compound")
    return shape.tag === tag ? (shape.parts.get(key) ?? partOf(present(shape.base), key)) : nothing();
  const known = unviewed(shape);
  const slot = tag === undefined ? key : `${tag.name} ${key}`;
  const part =
    known.parts.get(slot) ??
    (known.kind === "choice"
      ? choice(
          mapped(known, (whole) => partOf(whole, key, tag)),
          known.origin,
        )
      : unknownPart(known, key, tag));
  known.parts.set(slot, part);
  return part;
}

function unknownPart(whole: Opaque, key: Key, tag: Constructor | undefined): Opaque {
  const within = { whole, isNested: tag?.owner.isRecursive === true };
  for (let outer = within.isNested ? whole : undefined; outer && !outer.nests; outer = outer.within?.whole)
    outer.nests = true;
  return whole.path && tag === undefined
    ? argumentAt([...whole.path, key], within)
    : { ...opaque(whole.origin), within };
}

export function hasTag(shape: Shape, tag: Constructor): Truth {
  if (shape.kind === "compound") return asTruth(literal(shape.tag === tag));
  const known = unviewed(shape);
  if (known.kind === "opaque") {
    const others = tag.owner.constructors.filter((other) => other !== tag);
    return truth(pick(known, tag), any(others.map((other) => pick(known, other))));
  }
  const verdict = known.parts.get(`${tag.name}?`) ?? chosenTruth(known, (variant) => hasTag(variant, tag));
  known.parts.set(`${tag.name}?`, verdict);
  return asTruth(verdict);
}

/** The shapes that a value may have, with its choices taken apart. */
export function possibilities(shape: Shape): Shape[] {
  const found = new Set([shape]);
  for (const one of found) if (one.kind === "choice") one.alternatives.forEach((inner) => found.add(inner.shape));
  return [...found].filter(({ kind }) => kind !== "choice");
}

export function isReply(shape: Shape): boolean {
  return possibilities(shape).some((one) => one.kind === "opaque" && one.isReply === true);
}
