import type { Span } from "../base/diagnostics/diagnostic.js";
import { present } from "../base/diagnostics/fault.js";
import type { Failure } from "../machine/step/outcome.js";
import { sizesOf, unfold } from "../machine/step/recursion.js";
import { proceedWith } from "../machine/step/step.js";
import type { Thread } from "../machine/step/thread.js";
import { fresh } from "../machine/values/fresh.js";
import { List } from "../machine/values/list.js";
import { carriedSizes } from "../machine/values/measure.js";
import { partOf, type Sizes } from "../machine/values/sizes.js";
import { anyNumber, countOf, rangeOf, sumOf, type AnyList, type AnyNumber } from "../machine/values/unknown.js";
import { isCompound, tuple, type Recursive, type Value } from "../machine/values/value.js";
import type { Supposition } from "./assumptions.js";
import { NOTHING, type Bill } from "./bill.js";
import { conditionally, endOf, leaveScope, resume, type End, type Exploration, type Coroutine } from "./exploration.js";
import { fixedPoint, type Loop } from "./fixed-point.js";
import { Summary, type Units } from "./summary.js";
import { boundsKey } from "./value-key.js";

export interface RecursionProfile {
  /** The outermost call, in the user's code. */
  readonly span: Span;
  /** The calls at each of the first few levels. */
  readonly levels: number[];
  depth: number;
  /** False when it depends on a reply. Then `levels` and `depth` say only how far the plan followed it. */
  isExact: boolean;
  /** False for a loop of the library's, such as `fold`, in which nothing is asked. */
  isOfInterest: boolean;
}

/** An outermost call, and all that follows from it. */
interface Root {
  readonly base: Supposition | undefined;
  readonly shape: RecursionProfile;
  readonly askedBefore: number;
  readonly stepsBefore: number;
  /** The calls that depended on a reply, by their arguments' bounds. */
  guessed: Map<string, Summary> | undefined;
}

interface Activation {
  readonly root: Root;
  readonly depth: number;
  /** The most that each quantity of the measure can be. */
  readonly sizes: readonly number[];
  /** How many calls on the way here depended on a reply and may not have shrunk. */
  readonly stalls: number;
  /** How much memory its arguments take. */
  readonly bulk: number;
  /** The recursive calls that its body has been seen to make. */
  readonly made: { calls: number };
  readonly loop?: Loop | undefined;
}

const LEVELS_SHOWN = 12;
const MOST_STALLS = 8;
/** With no measure to go by, a counter that rises to its guard looks like a stall. */
const MOST_UNMEASURED_STALLS = 100;
const MOST_UNMEASURED_DEPTH = 100_000;
const MOST_UNMEASURED_FRAMES = 500_000;
/** Large arguments that grow this fast would soon fill the memory, in a branch that no run may take. */
const [LARGE, EXPLOSIVE_GROWTH] = [5_000, 1.4];
/** Every recursion may have this many, however much the plan has done. */
const FREE_UNFOLDINGS = 32;

/** Unfolds a recursion for as long as its measure is seen to fall, and otherwise finds a fixed point. */
export class Recursions {
  readonly shapes = new Map<Span, RecursionProfile>();

  constructor(
    private readonly exploration: Exploration,
    private readonly asked: () => number,
  ) {}

  /** A call may wait for the other branches' calls when its recursion began outside the branch that it is in. */
  mayPutOff({ activation }: Recursive): boolean {
    return activation !== undefined && (activation as Activation).root.base !== this.exploration.assumptions.innermost;
  }

  /** Sets the thread going on the call and gives its bill, or gives the work that does. */
  plan(thread: Thread, recursive: Recursive): Coroutine<Bill> | Bill {
    const { world, assumptions, effort } = this.exploration;
    const caller = recursive.activation as Activation | undefined;
    if (caller?.loop !== undefined) return caller.loop.record(thread, recursive);

    if (caller !== undefined) caller.made.calls++;
    const parent = caller && assumptions.isWithin(caller.root.base) ? caller : undefined;
    const root = parent?.root ?? {
      base: assumptions.innermost,
      shape: this.shapeAt(thread.blame),
      askedBefore: this.asked(),
      stepsBefore: world.steps,
      guessed: undefined,
    };
    const measure = world.measures.get(recursive.site);
    const measured = measure
      ? sizesOf(measure, recursive.collected, world.counter)
      : recursive.collected.map(apparentSize);
    const sizes = measured.map((size) => rangeOf(size).max);
    const isGuess =
      parent !== undefined &&
      (root.base !== assumptions.innermost ||
        (measure !== undefined && measured.some((size) => typeof size !== "number")));
    const hasShrunk = sizes.some((size, at) => size < (parent?.sizes[at] ?? Infinity));
    const activation: Activation = {
      root,
      sizes,
      made: { calls: 0 },
      bulk: isGuess ? sumOf(recursive.collected, bulkOf) : Infinity,
      depth: parent === undefined ? 0 : parent.depth + 1,
      stalls: (caller?.stalls ?? 0) + Number(isGuess && !hasShrunk),
    };
    root.shape.isOfInterest ||= !recursive.site.file.isLibrary || this.asked() > root.askedBefore;
    note(activation, this.exploration.isSure && !isGuess);

    const isOverList = measure?.quantities.length === 1 && measure.quantities[0]?.kind === "list";
    const items = isOverList ? present(sizes[0]) : 0;
    if (parent === undefined && isOverList && typeof measured[0] === "number") effort.earn(items);
    const isExploding = activation.bulk > Math.max(LARGE, EXPLOSIVE_GROWTH * (parent?.bulk ?? Infinity));
    const unfolded = root.guessed?.size ?? 0;
    const isTooMuch =
      unfolded > FREE_UNFOLDINGS && !effort.canUnfold(items, (world.steps - root.stepsBefore) / unfolded);
    const mayBeEndless =
      measure === undefined &&
      (thread.depth > MOST_UNMEASURED_FRAMES || (activation.depth > MOST_UNMEASURED_DEPTH && this.asked() > 0));
    const hasStalled = activation.stalls > (measure ? MOST_STALLS : MOST_UNMEASURED_STALLS);
    const isTooLong = hasStalled || mayBeEndless || (isGuess && (isExploding || isTooMuch));
    if (!isGuess && !isTooLong) {
      proceedWith(thread, () => unfold(recursive, world, activation));
      return NOTHING;
    }

    // Whether a call shrinks depends on its caller, so that is settled before its end is shared with any other.
    const trial = thread.branch(false);
    proceedWith(trial, () => unfold(recursive, world));
    if (trial.effect !== undefined) return resume(thread, { bill: NOTHING, outcome: trial.effect as Failure });
    return this.guessed(thread, { ...recursive, sizes: undefined }, activation, isTooLong);
  }

  private shapeAt(span: Span): RecursionProfile {
    const shape = this.shapes.get(span) ?? { span, levels: [], depth: 0, isExact: true, isOfInterest: false };
    this.shapes.set(span, shape);
    return shape;
  }

  /** The call is planned with its branch's guards lifted, so that its end holds for a like call in any other branch. */
  private *guessed(thread: Thread, recursive: Recursive, activation: Activation, isTooLong: boolean): Coroutine<Bill> {
    const { exploration } = this;
    const { assumptions, effort, world } = exploration;
    const summaries = (activation.root.guessed ??= new Map<string, Summary>());
    const given = carriedSizes(tuple(...recursive.collected), world.counter);
    const first = tuple(...recursive.collected.map((item) => fresh(item)));
    const key = `${exploration.catchesOverflow} ${boundsKey(first)}`;
    const body = (collected: readonly Value[], loop?: Loop): Coroutine<End> => {
      const branch = thread.branch(false);
      proceedWith(branch, () => unfold({ ...recursive, collected }, world, { ...activation, loop }));
      return endOf(exploration, branch);
    };
    const sizeOf = (items: readonly Value[]): AnyNumber => {
      const measure = world.measures.get(recursive.site);
      // Text shrinks in characters, and of an unknown one only the tokens are known.
      const isCounted = measure?.quantities.length === 1 && measure.quantities[0]?.kind !== "text";
      return isCounted ? present(sizesOf(measure, items, world.counter)[0]) : anyNumber();
    };
    let summary = summaries.get(key);
    effort.guess();
    if (!summary?.isDone) {
      const isCircular = summary !== undefined;
      const goBack = assumptions.liftTo(activation.root.base);
      summary = new Summary(given, world.counter);
      summaries.set(key, summary);
      effort.unfoldingsLeft--;
      effort.openGuesses++;
      exploration.scopes.push(summary.scope);
      if (isTooLong || isCircular)
        summary.finish(yield* fixedPoint(exploration, { first, body, sizeOf, span: thread.blame }));
      else {
        const { parameters } = summary;
        const end = yield* body(first.items.map((item, at) => fresh(item, partOf(parameters, at))));
        summary.finish(end, yield* this.unitsOf(first.items, parameters, activation.made.calls > 1, body));
      }
      leaveScope(exploration);
      effort.openGuesses--;
      goBack();
    }
    const { bill, outcome } = summary.appliedTo(given);
    thread.proceed(outcome);
    return bill;
  }

  /** A tree's nodes, or the items of a list on which a body calls itself more than once, as a quicksort does. */
  private *unitsOf(
    items: readonly Value[],
    parameters: Sizes,
    isBranching: boolean,
    body: (items: readonly Value[]) => Coroutine<End>,
  ): Coroutine<Units | undefined> {
    const nodes = items.map((_, at) => partOf(parameters, at)?.nodes).find(Boolean);
    if (nodes !== undefined) return { count: nodes, withNone: undefined };
    const at = items.findLastIndex((item) => typeof item === "object" && item.kind === "list?");
    const count = partOf(parameters, at)?.count;
    if (!isBranching || count === undefined) return undefined;
    if (countOf(items[at] as AnyList).min > 0) return { count, withNone: undefined };
    const emptied = items.map((item, other) => (other === at ? List.of([]) : fresh(item)));
    return { count, withNone: yield* conditionally(this.exploration, false, body(emptied)) };
  }
}

/** What looks like an argument's size, in a recursion that has no measure. */
function apparentSize(value: Value): AnyNumber {
  if (typeof value !== "object") return 0;
  if (value.kind === "list" || value.kind === "list?") return countOf(value).max;
  return value.kind === "text" ? value.size : value.kind === "text?" ? value.tokens.max : 0;
}

function bulkOf(value: Value): number {
  if (typeof value !== "object") return 0;
  if (value.kind === "text") return value.size / CHARACTERS_AN_ITEM;
  if (value.kind === "list") return value.length;
  return value.kind === "list?" ? value.groups.length : isCompound(value) ? sumOf(value.items, bulkOf) : 0;
}

const CHARACTERS_AN_ITEM = 20;

function note({ root: { shape }, depth }: Activation, isExact: boolean): void {
  shape.isExact &&= isExact;
  shape.depth = Math.max(shape.depth, depth);
  if (depth < LEVELS_SHOWN) shape.levels[depth] = (shape.levels[depth] ?? 0) + 1;
}
