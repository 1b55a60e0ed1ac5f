import { present } from "../base/diagnostics/fault.js";
import { narrow, restore } from "../machine/values/narrowing.js";
import type { Narrowing } from "../machine/values/unknown.js";

/** One branch that the plan has gone into without knowing that a run will. */
export interface Supposition {
  readonly assumed: readonly Narrowing[];
  before: readonly Narrowing[];
  readonly outer: Supposition | undefined;
  readonly depth: number;
}

/** The guards in force. They narrow cells in place, so they are entered and left in strict order. */
export class Assumptions {
  innermost: Supposition | undefined;

  get depth(): number {
    return this.innermost?.depth ?? 0;
  }

  /** False, with nothing changed, when no run can take this branch. */
  enter(assumed: readonly Narrowing[]): boolean {
    const before = narrow(assumed);
    if (before !== undefined) this.innermost = { assumed, before, outer: this.innermost, depth: this.depth + 1 };
    return before !== undefined;
  }

  leave(): void {
    const { before, outer } = present(this.innermost);
    restore(before);
    this.innermost = outer;
  }

  isWithin(base: Supposition | undefined): boolean {
    let current = this.innermost;
    while (current !== base && current !== undefined) current = current.outer;
    return current === base;
  }

  readonly without = <Result>(work: () => Result): Result => {
    const goBack = this.liftTo(undefined);
    const result = work();
    goBack();
    return result;
  };

  /** Leaves every branch entered since `base`, and gives the way to go back in. */
  liftTo(base: Supposition | undefined): () => void {
    const lifted: Supposition[] = [];
    for (; this.innermost !== base; this.leave()) lifted.push(present(this.innermost));
    return () => {
      for (const supposition of lifted.reverse()) {
        supposition.before = present(narrow(supposition.assumed));
        this.innermost = supposition;
      }
    };
  }
}
