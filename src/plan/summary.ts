import { present } from "../base/diagnostics/fault.js";
import type { Counter } from "../base/text/counter.js";
import { fresh } from "../machine/values/fresh.js";
import {
  added,
  fixedPart,
  scaled,
  substituted,
  tightened,
  typicalOf,
  without,
  type Size,
  type Variable,
} from "../machine/values/linear.js";
import { carriedSizes } from "../machine/values/measure.js";
import { Scope } from "../machine/values/scope.js";
import { mapSizes, zipSizes, type Sizes } from "../machine/values/sizes.js";
import type { Value } from "../machine/values/value.js";
import { withLines } from "./bill.js";
import { isFailure, type End } from "./exploration.js";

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
    this.parameters = mapSizes(given, (size) => this.scope.parameter(size.most, typicalOf(size)));
  }

  /** False while the call is still being planned. */
  get isDone(): boolean {
    return this.end !== undefined;
  }

  finish({ bill, outcome }: End): void {
    const [nodes] = [...(this.parameters.parts?.values() ?? [])].flatMap((argument) => argument.nodes ?? []);
    const general = (size: Size): Size => byNodes(tightened(without(size, this.scope.isLocal)), nodes);
    const sizes = isFailure(outcome) ? {} : mapSizes(carriedSizes(outcome as Value, this.counter), general);
    this.end = { bill: withLines(bill, general), outcome, sizes };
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

/** A tree has a node at least, so what is spent once can be charged to its nodes. Its branches then share that. */
function byNodes(size: Size, nodes: Size | undefined): Size {
  const fixed = fixedPart(size);
  if (nodes === undefined || fixed <= 0 || fixed === Infinity) return size;
  const { line } = added(
    [{ most: Infinity, line: size.line ?? { fixed, terms: new Map() } }, scaled(nodes, fixed)],
    -fixed,
  );
  return { most: size.most, line };
}
