import { warning, type Diagnostic, type Span } from "../../base/diagnostics/diagnostic.js";
import { counted } from "../../base/diagnostics/wording.js";
import type { Guard } from "./catching.js";
import type { Task } from "./task.js";

const MOST_CAUSES = 3;

interface Tally {
  count: number;
  /** The earliest in the program's order, whatever the order in which replies came. */
  first: { readonly branches: readonly number[]; readonly cause: string; readonly span: Span }[];
  readonly noun: string;
}

/** The failures that a program has turned into values, which would otherwise leave no trace. */
export class Caught {
  count = 0;
  private readonly byLabel = new Map<string, Tally>();

  /** One guard may catch several failed calls at once, and is given the first. */
  note({ label, catches }: Guard, owner: Task, { message }: Diagnostic, count: number): void {
    const noun = catches === "call" ? "failed call" : "failure";
    const tally = this.byLabel.get(label) ?? { count: 0, first: [], noun };
    this.byLabel.set(label, tally);
    this.count += count;
    tally.count += count;
    tally.first = [...tally.first, { branches: branchesTo(owner), cause: message, span: owner.thread.blame }]
      .sort((a, b) => compare(a.branches, b.branches))
      .slice(0, MOST_CAUSES);
  }

  get warnings(): Diagnostic[] {
    return [...this.byLabel].map(([label, { count, first, noun }]) =>
      warning("run/caught", `\`${label}\` caught ${counted(count, noun)}`, {
        span: first[0]?.span,
        notes: [...new Set(first.map(({ cause }) => cause))],
      }),
    );
  }
}

function branchesTo(task: Task): number[] {
  const branches: number[] = [];
  for (let current = task; current.parent !== undefined; current = current.parent.owner) branches.push(current.branch);
  return branches.reverse();
}

function compare(a: readonly number[], b: readonly number[]): number {
  const at = a.findIndex((branch, depth) => branch !== (b[depth] ?? branch));
  return at < 0 ? 0 : (a[at] ?? 0) - (b[at] ?? 0);
}
