import { filterSize, mapSize, noMoreByCallback } from "../../language/termination/list-sizes.js";
import { error, warning } from "../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../base/diagnostics/fault.js";
import { mapInSteps, type Stepwise } from "../../base/text/stepwise.js";
import { call, choice, inSteps, type MappedGroup, type Outcome } from "../step/outcome.js";
import { UNPLANNABLE, type Planning } from "../step/world.js";
import { SOME } from "../../language/types/builtin.js";
import { fresh, snapshot } from "../values/fresh.js";
import { List } from "../values/list.js";
import { assuming } from "../values/narrowing.js";
import { orNone } from "../values/linear.js";
import { addedInSteps, measured, sharesAnything } from "../values/measure.js";
import type { Scope } from "../values/scope.js";
import { mapSizes } from "../values/sizes.js";
import { listWithin } from "../values/unknown-list.js";
import {
  casesOf,
  isUnknown,
  type AnyBool,
  type AnyList,
  type AnyVariant,
  type Group,
  type Interval,
  type UnknownList,
} from "../values/unknown.js";
import type { Value } from "../values/value.js";
import { primitive, shapesKnown, type Primitive } from "./primitive.js";

/** What a branch adds to the result: nothing, an item, or an item that may or may not be there. */
type Keep = (item: Value, result: Value) => { readonly item: Value; readonly isSure: boolean } | undefined;

const keepResult: Keep = (_, result) => ({ item: result, isSure: true });

const keepIfTrue: Keep = (item, result) => {
  const verdict = result as AnyBool;
  if (typeof verdict === "boolean") return verdict ? { item, isSure: true } : undefined;
  const passed = assuming(verdict.whenTrue, () => snapshot(item));
  return passed === undefined ? undefined : { item: passed, isSure: false };
};

const keepSome: Keep = (_, result) => {
  const cases = casesOf(result as AnyVariant);
  const some = cases.find(({ tag }) => tag === SOME);
  return some && { item: present(some.items[0]), isSure: cases.length === 1 };
};

function keptItems(items: readonly Value[], results: readonly Value[], keep: Keep): Value[] {
  const kept: Value[] = [];
  results.forEach((result, at) => {
    const found = keep(items[at] as Value, result);
    if (found !== undefined) kept.push(found.item);
  });
  return kept;
}

/** What is kept of a list of known length, when a reply decides which. */
function* keptOfKnown(
  items: readonly Value[],
  results: readonly Value[],
  keep: Keep,
  { joiner }: Planning,
): Stepwise<AnyList> {
  const found = yield* mapInSteps(results, (result, at) => keep(present(items[at]), result));
  const kept = found.filter((one) => one !== undefined);
  const groups = yield* mapInSteps(kept, ({ item, isSure }) => ({ item, min: Number(isSure), max: 1 }));
  if (!(yield* mapInSteps(kept, ({ item }) => sharesAnything(item))).includes(true)) return listWithin(groups);
  const totals = yield* addedInSteps(kept, ({ item }) =>
    mapSizes(measured(joiner.affordable(item), joiner.counter), orNone),
  );
  return listWithin(groups, undefined, { totals });
}

function* keptOfUnknown(
  list: UnknownList,
  mapped: readonly MappedGroup[],
  keep: Keep,
  scope: Scope,
  { joiner }: Planning,
): Stepwise<AnyList> {
  const found = yield* mapInSteps(mapped, ({ group, item, result }) => {
    const one = keep(item, result);
    return one && { group, item: one.item, isSure: one.isSure };
  });
  const kept = found.filter((one) => one !== undefined);
  const groups = yield* mapInSteps(kept, ({ group, item, isSure }): Group => ({
    item,
    min: isSure ? group.min : 0,
    max: group.max,
  }));
  const keepsAll = kept.length === mapped.length && kept.every(({ isSure }) => isSure);
  const { count, line, partOf } = list;
  let { totals } = list;
  if (keep !== keepIfTrue && (totals || (yield* mapInSteps(kept, ({ item }) => sharesAnything(item))).includes(true))) {
    const sizes = yield* mapInSteps(kept, ({ item }) => measured(joiner.affordable(item), joiner.counter, scope));
    totals = yield* scope.totals(
      list,
      kept.map(({ group }) => group),
      sizes,
    );
  }
  return listWithin(
    groups,
    { min: keepsAll ? count.min : 0, max: count.max },
    { line, totals, partOf, net: keep === keepIfTrue ? list.net : undefined },
  );
}

function overEach(
  name: string,
  keep: Keep,
): Pick<Parameters<typeof primitive<[Value, List]>>[0], "name" | "run" | "bound" | "canRun"> {
  return {
    name,
    canRun: ([, list]) => !isUnknown(present(list)),
    run: ([f, { items }], { planning }) => ({
      kind: "fork",
      label: name,
      width: items.length,
      start: (at) => call(f, present(items[at])),
      kept: (at, result) => keep(present(items[at]), result)?.item,
      finish: (results) => {
        if (keep === keepResult) return List.of(results);
        if (!results.some(isUnknown)) return List.of(keptItems(items, results, keep));
        return inSteps(keptOfKnown(items, results, keep, present(planning)), planning?.isOverdue);
      },
    }),
    bound: ([f, list], planning) => ({
      kind: "spread",
      list: list as UnknownList,
      start: (item) => call(f, item),
      finish: (mapped, scope) =>
        inSteps(keptOfUnknown(list as UnknownList, mapped, keep, scope, planning), planning.isOverdue),
    }),
  };
}

function pair(f: Value, halves: (half: number) => Outcome): Outcome {
  return { kind: "fork", label: f, width: 2, start: halves, finish: (results) => call(f, ...results) };
}

function reduceTree(f: Value, items: readonly Value[], from: number, to: number): Outcome {
  if (to - from === 1) return present(items[from]);
  const middle = from + Math.ceil((to - from) / 2);
  return pair(f, (half) => (half === 0 ? reduceTree(f, items, from, middle) : reduceTree(f, items, middle, to)));
}

/** The same tree, over any number of items in a range. A level has few different ranges, and each is planned once. */
function reduceRange(f: Value, item: Value, { min, max }: Interval, subtrees = new Map<string, Outcome>()): Outcome {
  if (max === 1) return fresh(item);
  const several = pair(f, (half) => {
    const round = half === 0 ? Math.ceil : Math.floor;
    return reduceRange(f, item, { min: round(Math.max(2, min) / 2), max: round(max / 2) }, subtrees);
  });
  const outcome = min > 1 ? several : choice([fresh(item), several].map((one) => ({ assume: [], outcome: one })));
  const subtree = subtrees.get(`${min} ${max}`) ?? { kind: "repeated", outcome };
  subtrees.set(`${min} ${max}`, subtree);
  return subtree;
}

const EMPTY_HINT = "use `fold` with a starting value, or `match` on the list first";

export const PARALLEL: readonly Primitive[] = [
  primitive<[Value, List]>({
    ...overEach("map", keepResult),
    size: mapSize,
    type: "(a -> b) -> [a] -> [b]",
    doc: "Applies a function to every item, in parallel. The results keep their order.",
    example: "map (λn. n * 2) [1, 2, 3] == [2, 4, 6]",
  }),
  primitive<[Value, List]>({
    ...overEach("filter", keepIfTrue),
    size: filterSize,
    type: "(a -> Bool) -> [a] -> [a]",
    doc: "The items that pass a test, tried in parallel.",
    example: "filter (λn. n > 1) [1, 2, 3] == [2, 3]",
  }),
  primitive<[Value, List]>({
    ...overEach("filterMap", keepSome),
    size: noMoreByCallback,
    type: "(a -> Option b) -> [a] -> [b]",
    doc: "Applies a function to every item, in parallel, and keeps what is in each `Some`.",
    example: 'filterMap parseNum ["1", "x", "3"] == [1, 3]',
  }),
  primitive<[Value, List]>({
    name: "reduce",
    type: "(a -> a -> a) -> [a] -> a",
    doc: "Combines the items in order, as a balanced tree whose halves run in parallel. An empty list is an error.",
    example: 'reduce (λa b. "({{a}}{{b}})") ["a", "b", "c"] == "((ab)c)"',
    canRun: (items) => shapesKnown(items.slice(1)),
    run: ([f, { items }]) => {
      if (items.length === 0)
        throw new Fault(error("run/empty-list", "`reduce` was given an empty list", { hint: EMPTY_HINT }));
      return reduceTree(f, items, 0, items.length);
    },
    bound: ([f, list], { joiner, warn }) => {
      const { count } = list as UnknownList;
      if (count.min === 0)
        warn(warning("run/empty-list", "this list may be empty, and then `reduce` fails", { hint: EMPTY_HINT }));
      if (count.max === Infinity)
        throw new Fault(error(UNPLANNABLE, "this `reduce` is over a list whose length has no bound"));
      return reduceRange(f, joiner.summary(list as AnyList), count);
    },
  }),
];
