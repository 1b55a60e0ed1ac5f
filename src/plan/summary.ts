import { present } from "../base/diagnostics/fault.js";
import type { Counter } from "../base/text/counter.js";
import { fresh } from "../machine/values/fresh.js";
import {
  addTerms,
  fixedPart,
  substituted,
  tightened,
  typicalOf,
  without,
  type Size,
  type Variable,
} from "../machine/values/linear.js";
import { carriedSizes, measured } from "../machine/values/measure.js";
import { Scope } from "../machine/values/scope.js";
import { mapSizes, zipSizes, type Sizes } from "../machine/values/sizes.js";
import type { Value } from "../machine/values/value.js";
import { amountOf, combined, NO_AMOUNTS, NOTHING, settled, withLines, ZERO, type Combine } from "./bill.js";
import { isFailure, type End } from "./exploration.js";

/** The items of a list, or the nodes of a tree, that a recursion shares out among its calls. */
export interface Units {
  readonly count: Size;
  /** The end of the call when there are none. It is absent if there must be some. */
  readonly withNone: End | undefined;
}

/** What a recursive call spends and gives, as lines in the sizes of its arguments, so that like calls can share it. */
export class Summary {
  readonly scope = new Scope();
  /** A variable for each size that the arguments carry. */
  readonly parameters: Sizes;
  private end: (End & { readonly sizes: Sizes }) | undefined;

  constructor(
    given: Sizes,
    private readonly counter: Counter,
  ) {
    const trees = [...(given.parts?.values() ?? [])].map(({ nodes }) => nodes);
    const isOneTree = (size: Size, measure: string): boolean => measure === "nodes" && trees.includes(size);
    this.parameters = zipSizes(
      [given],
      ([size], measure) => size && this.scope.parameter(size.most, typicalOf(size), isOneTree(size, measure)),
    );
  }

  /** False while the call is still being planned. */
  get isDone(): boolean {
    return this.end !== undefined;
  }

  /** With `units`, what the call spends once is charged to the units of one argument, so that its branches share it. */
  finish({ bill, outcome }: End, units?: Units): void {
    const general = (size: Size): Size => tightened(without(size, this.scope.isLocal));
    const sizesOf = (result: End["outcome"], of: typeof measured): Sizes =>
      isFailure(result) ? {} : of(result as Value, this.counter);
    let [spent, sizes] = [withLines(bill, general), mapSizes(sizesOf(outcome, carriedSizes), general)];
    if (units !== undefined) {
      const { count, withNone } = units;
      const each: Combine = ([some = NO_AMOUNTS.calls, none = ZERO]) =>
        amountOf(some.min, perUnit({ most: some.max, line: some.line }, count, none.max));
      spent = combined([spent, settled(withNone?.bill ?? NOTHING)], each, ([rounds = ZERO]) => rounds);
      const ofNone = withNone && sizesOf(withNone.outcome, measured);
      sizes = zipSizes([sizes, ofNone], ([some, none]) => some && perUnit(some, count, none?.most ?? 0));
    }
    this.end = { bill: spent, outcome, sizes };
  }

  /** The end of a call whose arguments carry these sizes. */
  appliedTo(given: Sizes): End {
    const { bill, outcome, sizes } = present(this.end);
    const values = new Map<Variable, Size>();
    zipSizes([this.parameters, given], ([parameter, size]) => {
      for (const variable of parameter?.line?.terms.keys() ?? []) values.set(variable, size ?? { most: variable.most });
      return undefined;
    });
    const applied = (size: Size): Size => substituted(size, values);
    return {
      bill: withLines(bill, applied),
      outcome: isFailure(outcome) ? outcome : fresh(outcome as Value, mapSizes(sizes, applied)),
    };
  }
}

/** The same bound, starting at what it is when there is no unit, and rising by the rest with each. */
function perUnit(size: Size, count: Size, withNone: number): Size {
  const rest = fixedPart(size) - withNone;
  if (!Number.isFinite(rest) || rest <= 0 || count.line === undefined) return size;
  const terms = new Map(size.line?.terms);
  addTerms(terms, count.line, rest);
  return { most: size.most, line: { fixed: withNone, terms } };
}
