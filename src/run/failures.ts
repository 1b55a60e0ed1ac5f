import type { Diagnostic } from "../base/diagnostics/diagnostic.js";
import { counted, grouped } from "../base/diagnostics/wording.js";
import { guardFor } from "../machine/step/catching.js";
import type { Task } from "../machine/step/task.js";

export function withNote(diagnostic: Diagnostic, note: string): Diagnostic {
  return { ...diagnostic, notes: [...(diagnostic.notes ?? []), note] };
}

const HOPELESS_STREAK = 20;

/** A program that skips bad items goes on past any number of them, once one reply has shown that it can work. */
const HOPELESS_SKIPS = 50;

const HOW_TO_CATCH =
  "to finish the rest, catch it with `map (attempt f) rows`; `orSkip f`, or `orSplit f` for a batch, also lists what is missing";

/** The failed calls that may end a run. After one that nothing catches, it goes on only to fill the cache. */
export class Failures {
  private count = 0;
  private streak = 0;
  private recalled = 0;
  /** The calls that come just after one that the cache answered. */
  private readonly afterRecall = new Set<number>();
  private hasAnswer = false;
  private isOneOfMany = false;
  private isHopeless = false;
  private readonly codes = new Set<string>();
  private earliest: { readonly id: number; readonly diagnostic: Diagnostic } | undefined;

  /** Set when so many have failed in a row that the rest would only add to the bill. */
  get hopeless(): Diagnostic | undefined {
    if (!this.isHopeless || this.earliest === undefined) return undefined;
    return withNote(
      this.earliest.diagnostic,
      `the run gave up after ${grouped(this.streak)} calls in a row had failed`,
    );
  }

  noteAnswer(): void {
    this.hasAnswer = true;
    if (!this.isHopeless) this.streak = 0;
  }

  /** A resumed run sends its old failures one after another, though answers lie between them in the program. */
  noteRecall(id: number): void {
    this.hasAnswer = true;
    this.recalled++;
    this.afterRecall.delete(id);
    this.afterRecall.add(id + 1);
  }

  noteFailure(id: number, task: Task, diagnostic: Diagnostic, isShared: boolean): void {
    const guard = guardFor(task, diagnostic);
    // A server that is down is no fault of an item, and skipping would only list every item that is left.
    const isOutage = diagnostic.code === "model/failed";
    if (guard !== undefined && (guard.report === "warning" || (this.hasAnswer && !isOutage))) return;
    if (guard === undefined) {
      // A failure that was going to be skipped is not the one to show.
      if (this.count++ === 0) this.earliest = undefined;
      this.isOneOfMany ||= hasSiblings(task);
      this.codes.add(diagnostic.code);
    }
    if ((guard === undefined || this.count === 0) && id < (this.earliest?.id ?? Infinity))
      this.earliest = { id, diagnostic };
    if (isShared || this.isHopeless) return;
    this.streak = this.afterRecall.has(id) ? 1 : this.streak + 1;
    // Stored answers show that the program works, so a resumed run gets past a stretch of bad items. An outage is not one.
    this.isHopeless =
      this.streak >= (isOutage ? HOPELESS_STREAK : guard ? HOPELESS_SKIPS : HOPELESS_STREAK + this.recalled);
  }

  /** A run reports one error, so it says that there were more. */
  explain(ending: Diagnostic): Diagnostic {
    if (this.earliest === undefined || this.count === 0) return ending;
    if (this.codes.has(ending.code)) {
      const told = this.count > 1 ? withNote(ending, `${counted(this.count - 1, "other call")} failed too`) : ending;
      return this.isOneOfMany && !this.isHopeless ? withNote(told, HOW_TO_CATCH) : told;
    }
    return withNote(ending, `${counted(this.count, "call")} had already failed: ${this.earliest.diagnostic.message}`);
  }
}

function hasSiblings(task: Task): boolean {
  for (let join = task.parent; join !== undefined; join = join.owner.parent) if (join.fork.width > 1) return true;
  return false;
}
