import type { Signature } from "../../language/compile/library.js";
import type { SizeRule } from "../../language/termination/shape.js";
import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import type { Stepwise } from "../../base/text/stepwise.js";
import { inSteps, type Outcome } from "../step/outcome.js";
import type { Operation, Planning, World } from "../step/world.js";
import type { Counter } from "../../base/text/counter.js";
import type { Text } from "../../base/text/text.js";
import { allowLength, List } from "../values/list.js";
import {
  isKnown,
  isUnknown,
  rangeOf,
  type AnyList,
  type AnyNumber,
  type AnyText,
  type Interval,
} from "../values/unknown.js";
import type { Value } from "../values/value.js";

export interface Primitive extends Signature, Operation {}

type MaybeUnknown<Known> = Known extends number
  ? AnyNumber
  : Known extends Text
    ? AnyText
    : Known extends List
      ? AnyList
      : Known;

export interface Estimating extends Planning {
  readonly counter: Counter;
}

interface Definition<Items extends readonly Value[]> {
  readonly name: string;
  readonly type: string;
  readonly data?: readonly string[];
  /** The type variables that it orders. */
  readonly sorted?: readonly string[];
  readonly doc: string;
  readonly example: string;
  /** What the termination proof may assume of the result. */
  readonly size?: SizeRule;
  readonly run: (items: Items, world: World) => Outcome | Stepwise<Outcome>;
  /** What it gives when `canRun` fails. The result must cover all that `run` could give. */
  readonly bound?: (
    items: { [At in keyof Items]: [Value] extends [Items[At]] ? Value : MaybeUnknown<Items[At]> },
    estimating: Estimating,
  ) => Outcome | Stepwise<Outcome>;
  /** Whether enough is known for `run`. The default is everything. */
  readonly canRun?: (items: readonly Value[]) => boolean;
}

export function primitive<Items extends readonly Value[]>(definition: Definition<Items>): Primitive {
  const {
    name,
    type,
    data = [],
    sorted,
    doc,
    example,
    size,
    run,
    bound,
    canRun = (items) => items.every(isKnown),
  } = definition;
  const perform = (items: readonly Value[], world: World): Outcome => {
    const { planning, counter } = world;
    const result =
      bound === undefined || planning === undefined || canRun(items)
        ? run(items as Items, world)
        : bound(items.map((item) => planning.joiner.affordable(item)) as Parameters<typeof bound>[0], {
            ...planning,
            counter,
          });
    return isStepwise(result) ? inSteps(result, planning?.isOverdue) : result;
  };
  return {
    name,
    type,
    data,
    sorted,
    doc: `${doc}\n> ${example}`,
    size,
    arity: arrowsIn(type),
    perform: (items, world) =>
      world.planning?.isOverdue() ? { kind: "pause", rest: () => perform(items, world) } : perform(items, world),
  };
}

const isStepwise = (result: Outcome | Stepwise<Outcome>): result is Stepwise<Outcome> =>
  typeof result === "object" && !("kind" in result);

function arrowsIn(type: string): number {
  const outer = type.replace(/\([^()]*\)/g, "");
  return outer === type ? type.split("->").length - 1 : arrowsIn(outer);
}

/** The list of some pieces, made a few at a time and refused as soon as there are too many. */
export function* listOfEach(pieces: Iterable<Value>, between = 1): Stepwise<List> {
  const items: Value[] = [];
  for (const piece of pieces) {
    if (items.push(piece) % between !== 0) continue;
    allowLength(items.length, 0);
    yield;
  }
  return List.of(items);
}

/** For a primitive that moves a list's items about without looking inside them. */
export function shapesKnown(items: readonly Value[]): boolean {
  return !items.some(isUnknown);
}

/** Sizes come from arithmetic such as `K / 3`, so a fraction is rounded down. */
export function atLeast(least: number, value: number, what: string): number {
  if (value >= least) return Math.floor(value);
  throw new Fault(error("run/argument", `${what} must be at least ${least}, but it is ${value}`));
}

/** The values of `atLeast` in the runs that get past it. */
export function rangeAtLeast(least: number, value: AnyNumber, what: string): Interval {
  const { min, max } = rangeOf(value);
  return { min: Math.floor(Math.max(least, min)), max: atLeast(least, max, what) };
}
