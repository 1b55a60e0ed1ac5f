import { error, type Span } from "../base/diagnostics/diagnostic.js";
import { Fault, present } from "../base/diagnostics/fault.js";
import type { Thread } from "../machine/step/thread.js";
import { UNPLANNABLE } from "../machine/step/world.js";
import { fresh } from "../machine/values/fresh.js";
import type { Joiner } from "../machine/values/join.js";
import { fixedPart, NO_SIZE, times, without, type Variable } from "../machine/values/linear.js";
import { largerSizes, measured } from "../machine/values/measure.js";
import { Scope } from "../machine/values/scope.js";
import { mapSizes, sizesIn, zipSizes, type Sizes } from "../machine/values/sizes.js";
import { isKnown, isWhole, rangeOf, sumOf, type AnyNumber } from "../machine/values/unknown.js";
import { tuple, type Recursive, type Tuple, type Value } from "../machine/values/value.js";
import { markAt, repeatedUpTo, settled, takeMark, type Bill } from "./bill.js";
import { NEVER } from "./choices.js";
import { isFailure, conditionally, resume, type End, type Exploration, type Coroutine } from "./exploration.js";
import { boundsKey } from "./value-key.js";

const EXACT_ROUNDS = 3;
const MOST_ROUNDS = 60;
const SOLVING_PASSES = 3;

export interface Recurrence {
  readonly first: Tuple;
  readonly body: (items: readonly Value[], loop: Loop) => Coroutine<End>;
  /** A number that the machine makes fall at every call. Where there is none, it is any number. */
  readonly sizeOf: (items: readonly Value[]) => AnyNumber;
  readonly span: Span;
}

/** One round of summing up a recursion: what it may be called with, and what it is supposed to give. */
export class Loop {
  /** The least size of any recursive call, if all are whole numbers. */
  leastSize = Infinity;

  constructor(
    private readonly joiner: Joiner,
    public items: Tuple,
    private readonly result: Value | undefined,
    private readonly sizeOf: Recurrence["sizeOf"],
    private readonly onCall?: (items: readonly Value[]) => void,
  ) {}

  /** Answers a recursive call without making it. */
  record(thread: Thread, { collected }: Recursive): Bill {
    this.items = this.joiner.join(this.items, fresh(tuple(...collected))) as Tuple;
    this.onCall?.(collected);
    const size = this.sizeOf(collected);
    this.leastSize = Math.min(this.leastSize, isWhole(size) ? rangeOf(size).min : -Infinity);
    return resume(thread, { bill: markAt(this), outcome: this.result ?? NEVER });
  }
}

/** Widens a recursion's arguments and result until its body, planned once, stands for every one of its calls. */
export function* fixedPoint(exploration: Exploration, recurrence: Recurrence): Coroutine<End> {
  const { first, sizeOf } = recurrence;
  const widened = yield* settle(exploration, recurrence, first, true);
  const depth = 1 + Math.max(0, Math.ceil(rangeOf(sizeOf(first.items)).max) - widened.loop.leastSize);
  const items = yield* narrowed(exploration, recurrence, widened, depth);
  const { loop, bill, outcome } = items === undefined ? widened : yield* settle(exploration, recurrence, items, false);
  const [branching, once] = takeMark(loop, settled(bill));
  return { bill: repeatedUpTo(nodesOfTree(branching, depth), once), outcome };
}

interface Settled extends End {
  readonly loop: Loop;
  readonly items: Tuple;
}

/** Plans the body until nothing changes. Unless `mayGrow`, the arguments are known to stand for every call's already. */
function* settle(
  exploration: Exploration,
  { body, sizeOf, span }: Recurrence,
  first: Tuple,
  mayGrow: boolean,
): Coroutine<Settled> {
  const widening = exploration.joiner.widening();
  const keyOf = (value: Value | undefined): string => (value === undefined ? "" : boundsKey(value));
  let [items, result]: [Tuple, Value | undefined] = [first, undefined];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const joiner = round < EXACT_ROUNDS ? exploration.joiner : widening;
    const loop: Loop = new Loop(joiner, items, result, sizeOf);
    const { bill, outcome } = yield* conditionally(exploration, false, body((fresh(items) as Tuple).items, loop));
    const given = isFailure(outcome) ? undefined : fresh(outcome as Value);
    const joined: Value | undefined =
      result === undefined || given === undefined ? (result ?? given) : joiner.join(result, given);
    const next = mayGrow ? loop.items : items;
    if (keyOf(next) === keyOf(items) && keyOf(joined) === keyOf(result))
      return { loop, items, bill, outcome: result ?? outcome };
    [items, result] = [next, joined];
  }
  throw new Fault(error(UNPLANNABLE, "this recursion depends on replies in a way that has no bound", { span }));
}

/**
 * Wins back what widening gave up. A size to which each call adds at most so much, as when a fold puts one item on its
 * list, stays within its first value and that much for each level.
 */
function* narrowed(
  exploration: Exploration,
  { first, body, sizeOf }: Recurrence,
  widened: Settled,
  depth: number,
): Coroutine<Tuple | undefined> {
  const { joiner } = exploration;
  if (depth === Infinity) return undefined;
  // Only the unknown parts are measured, since a known one is the same in every call.
  const sizesOf = (items: readonly Value[]): Sizes =>
    measured(
      tuple(...items.map((item, at) => (isKnown(present(widened.items.items[at])) ? false : item))),
      joiner.counter,
    );
  const [start, wide] = [sizesOf(first.items), sizesOf(widened.items.items)];
  if (sizesIn(wide).every(({ most }) => most < Infinity)) return undefined;

  const scope = new Scope();
  const parameters = mapSizes(wide, ({ most }) => scope.parameter(most, 1));
  const calls: Sizes[] = [];
  const result = isFailure(widened.outcome) ? undefined : (widened.outcome as Value);
  const loop = new Loop(joiner, widened.items, result, sizeOf, (items) => void calls.push(sizesOf(items)));
  yield* conditionally(exploration, false, body((fresh(widened.items, parameters) as Tuple).items, loop));
  const next = mapSizes(largerSizes(calls), (size) => without(size, scope.isLocal));

  const bounds = new Map<Variable, number>();
  const boundOf = (variable: Variable): number => bounds.get(variable) ?? variable.most;
  const solve = (): Sizes =>
    zipSizes([parameters, start, next], ([parameter, begun = NO_SIZE, after = NO_SIZE]) => {
      const [own] = parameter?.line?.terms.keys() ?? [];
      if (own === undefined) return undefined;
      const terms = [...(after.line?.terms ?? [])];
      const kept = after.line?.terms.get(own) ?? 0;
      const gain = fixedPart(after) + sumOf(terms, ([one, each]) => (one === own ? 0 : times(each, boundOf(one))));
      const grown = kept === 0 ? Math.max(begun.most, gain) : begun.most + Math.max(0, gain) * depth;
      if (kept <= 1) bounds.set(own, Math.min(own.most, grown));
      return { most: boundOf(own) };
    });
  // One size may rest on another, which an earlier pass bounds.
  for (let pass = 0; pass < SOLVING_PASSES; pass++) solve();
  return fresh(widened.items, solve()) as Tuple;
}

function nodesOfTree(branching: number, depth: number): number {
  if (branching < 2) return branching === 0 ? 1 : depth;
  return branching === Infinity ? Infinity : Math.ceil((branching ** depth - 1) / (branching - 1));
}
