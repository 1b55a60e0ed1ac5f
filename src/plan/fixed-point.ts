import { error, type Span } from "../base/diagnostics/diagnostic.js";
import { Fault } from "../base/diagnostics/fault.js";
import type { Thread } from "../machine/step/thread.js";
import { UNPLANNABLE } from "../machine/step/world.js";
import { fresh } from "../machine/values/fresh.js";
import type { Joiner } from "../machine/values/join.js";
import { isWhole, rangeOf, type AnyNumber } from "../machine/values/unknown.js";
import { tuple, type Recursive, type Tuple, type Value } from "../machine/values/value.js";
import { markAt, repeatedUpTo, takeMark, type Bill } from "./bill.js";
import { NEVER } from "./choices.js";
import { isFailure, conditionally, resume, type End, type Exploration, type Coroutine } from "./exploration.js";
import { boundsKey } from "./value-key.js";

const EXACT_ROUNDS = 3;
const MOST_ROUNDS = 60;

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
  ) {}

  /** Answers a recursive call without making it. */
  record(thread: Thread, { collected }: Recursive): Bill {
    this.items = this.joiner.join(this.items, fresh(tuple(...collected))) as Tuple;
    const size = this.sizeOf(collected);
    this.leastSize = Math.min(this.leastSize, isWhole(size) ? rangeOf(size).min : -Infinity);
    return resume(thread, { bill: markAt(this), outcome: this.result ?? NEVER });
  }
}

/** Widens a recursion's arguments and result until its body, planned once, stands for every one of its calls. */
export function* fixedPoint(exploration: Exploration, { first, body, sizeOf, span }: Recurrence): Coroutine<End> {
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
    if (keyOf(loop.items) === keyOf(items) && keyOf(joined) === keyOf(result)) {
      const [branching, once] = takeMark(loop, bill);
      const depth = 1 + Math.max(0, Math.ceil(rangeOf(sizeOf(first.items)).max) - loop.leastSize);
      return { bill: repeatedUpTo(nodesOfTree(branching, depth), once), outcome: result ?? outcome };
    }
    [items, result] = [loop.items, joined];
  }
  throw new Fault(error(UNPLANNABLE, "this recursion depends on replies in a way that has no bound", { span }));
}

function nodesOfTree(branching: number, depth: number): number {
  if (branching < 2) return branching === 0 ? 1 : depth;
  return branching === Infinity ? Infinity : Math.ceil((branching ** depth - 1) / (branching - 1));
}
