import { error, type Span } from "../diagnostics/diagnostic.js";
import { Fault, present } from "../diagnostics/fault.js";
import { sizesOf, unfold } from "../machine/recursion.js";
import { proceedWith } from "../machine/step.js";
import type { Thread } from "../machine/thread.js";
import { UNPLANNABLE } from "../machine/world.js";
import { fresh } from "../values/fresh.js";
import { Joiner, WIDENING } from "../values/join.js";
import { rangeOf } from "../values/unknown.js";
import { tuple, type Recursive, type Tuple, type Value } from "../values/value.js";
import type { Supposition } from "./assumptions.js";
import { endless, type Bill } from "./bill.js";
import { NEVER } from "./choices.js";
import { endOf, isFailure, perhaps, type End, type Exploration, type Work } from "./exploration.js";
import { boundsKey } from "./value-key.js";

export interface Shape {
  /** The outermost call, in the user's code. */
  readonly span: Span;
  /** The calls at each of the first few levels. */
  readonly levels: number[];
  depth: number;
  /** False when it depends on a reply. Then `levels` and `depth` say only how far the plan followed it. */
  isExact: boolean;
}

/** An outermost call, and all that follows from it. */
interface Root {
  readonly base: Supposition | undefined;
  readonly shape: Shape;
  known: Map<string, End> | undefined;
}

/** A recursion that is being summed up as a whole: what it may be called with, and what it is supposed to give. */
interface Loop {
  readonly joiner: Joiner;
  readonly result: Value | undefined;
  items: Tuple;
  recurses: boolean;
}

interface Activation {
  readonly root: Root;
  readonly depth: number;
  /** The most that each quantity of the measure can be. */
  readonly sizes: readonly number[];
  /** How many calls on the way here depended on a reply, and how many of those may not have shrunk. */
  readonly guesses: number;
  readonly stalls: number;
  readonly loop?: Loop;
}

const LEVELS_SHOWN = 12;
const MOST_STALLS = 8;
const MOST_COUNTED_GUESSES = 20_000;
const MOST_UNMEASURED_DEPTH = 100_000;
const EXACT_ROUNDS = 3;
const MOST_ROUNDS = 40;

/** Unfolds a recursion for as long as its measure is seen to fall, and otherwise finds a fixed point. */
export class Recursions {
  readonly shapes = new Map<Span, Shape>();

  constructor(
    private readonly exploration: Exploration,
    private readonly hasAsked: () => boolean,
  ) {}

  /** A call may wait for the other branches' calls when its recursion began outside the branch that it is in. */
  mayPutOff({ activation }: Recursive): boolean {
    return activation !== undefined && (activation as Activation).root.base !== this.exploration.assumptions.innermost;
  }

  /** Sets the thread going on the call, or gives the work that does. */
  plan(thread: Thread, recursive: Recursive): Work<Bill> | undefined {
    const { world, assumptions } = this.exploration;
    const caller = recursive.activation as Activation | undefined;
    if (caller?.loop !== undefined) return void thread.proceed(recorded(caller.loop, recursive));

    const parent = caller && assumptions.isWithin(caller.root.base) ? caller : undefined;
    const root = parent?.root ?? { base: assumptions.innermost, shape: this.shapeAt(thread.blame), known: undefined };
    const measure = world.measures.get(recursive.site);
    const measured = measure === undefined ? [] : sizesOf(measure, recursive.collected);
    const sizes = measured.map((size) => rangeOf(size).max);
    const isGuess =
      parent !== undefined &&
      (root.base !== assumptions.innermost || measured.some((size) => typeof size !== "number"));
    const hasShrunk = sizes.some((size, at) => size < (parent?.sizes[at] ?? Infinity));
    const activation: Activation = {
      root,
      sizes,
      depth: parent === undefined ? 0 : parent.depth + 1,
      guesses: (caller?.guesses ?? 0) + Number(isGuess),
      stalls: (caller?.stalls ?? 0) + Number(isGuess && !hasShrunk),
    };
    note(activation, this.exploration.isSure && !isGuess);

    const isCounting = measure?.quantities.every(({ kind }) => kind === "falling" || kind === "rising") ?? false;
    const isTooLong =
      activation.stalls > MOST_STALLS ||
      (isCounting && activation.guesses > MOST_COUNTED_GUESSES) ||
      (measure === undefined && activation.depth > MOST_UNMEASURED_DEPTH && this.hasAsked());
    if (isGuess || isTooLong) return this.remembered(thread, recursive, activation, isTooLong);
    proceedWith(thread, () => unfold(recursive, world, activation));
    return undefined;
  }

  private shapeAt(span: Span): Shape {
    const shape = this.shapes.get(span) ?? { span, levels: [], depth: 0, isExact: true };
    this.shapes.set(span, shape);
    return shape;
  }

  /** The call is planned with its branch's guards lifted, so that its end holds for a like call in any other branch. */
  private *remembered(thread: Thread, recursive: Recursive, activation: Activation, isTooLong: boolean): Work<Bill> {
    const { root } = activation;
    const items = tuple(...recursive.collected.map((item) => fresh(item)));
    const key = boundsKey(items);
    let end = root.known?.get(key);
    this.exploration.burn();
    if (end === undefined) {
      const goBack = this.exploration.assumptions.liftTo(root.base);
      const { bill, outcome } = yield* isTooLong
        ? this.fixedPoint(thread, recursive, items, activation)
        : this.unfolded(thread, recursive, items, activation);
      end = { bill: bill.shared ? { ...bill, shared: undefined } : bill, outcome };
      (root.known ??= new Map()).set(key, end);
      goBack();
    }
    thread.proceed(isFailure(end.outcome) ? end.outcome : fresh(end.outcome as Value));
    return end.bill;
  }

  private unfolded(thread: Thread, recursive: Recursive, { items }: Tuple, activation: Activation): Work<End> {
    const branch = thread.branch(false);
    proceedWith(branch, () => unfold({ ...recursive, collected: items }, this.exploration.world, activation));
    return endOf(this.exploration, branch);
  }

  private *fixedPoint(thread: Thread, recursive: Recursive, first: Tuple, activation: Activation): Work<End> {
    const { joiner: exact, world } = this.exploration;
    const widening = new Joiner(world.counter, WIDENING, exact);
    let [items, result]: [Tuple, Value | undefined] = [first, undefined];
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const joiner = round < EXACT_ROUNDS ? exact : widening;
      const loop: Loop = { joiner, result, items, recurses: false };
      const copies = tuple(...items.items.map((item) => fresh(item)));
      const body = this.unfolded(thread, { ...recursive, sizes: undefined }, copies, { ...activation, loop });
      const { bill, outcome } = yield* perhaps(this.exploration, false, body);
      const given: Value | undefined = isFailure(outcome)
        ? result
        : result === undefined
          ? fresh(outcome as Value)
          : joiner.join(result, fresh(outcome as Value));
      if (
        boundsKey(loop.items) === boundsKey(items) &&
        (given === result || (result !== undefined && boundsKey(present(given)) === boundsKey(result)))
      ) {
        return { bill: loop.recurses ? endless(bill) : bill, outcome: result ?? outcome };
      }
      [items, result] = [loop.items, given];
    }
    throw new Fault(
      error(UNPLANNABLE, "this recursion depends on replies in a way that has no bound", { span: thread.blame }),
    );
  }
}

function recorded(loop: Loop, { collected }: Recursive): End["outcome"] {
  loop.recurses = true;
  loop.items = tuple(...collected.map((item, at) => loop.joiner.join(present(loop.items.items[at]), fresh(item))));
  return loop.result === undefined ? NEVER : fresh(loop.result);
}

function note({ root: { shape }, depth }: Activation, isExact: boolean): void {
  shape.isExact &&= isExact;
  shape.depth = Math.max(shape.depth, depth);
  if (depth < LEVELS_SHOWN) shape.levels[depth] = (shape.levels[depth] ?? 0) + 1;
}
