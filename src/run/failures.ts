import type { Diagnostic } from "../base/diagnostics/diagnostic.js";
import { counted, grouped } from "../base/diagnostics/wording.js";
import type { Asked, Task } from "../machine/step/scheduler.js";
import { describeOrigin, originOf } from "../base/text/place.js";
import type { Text } from "../base/text/text.js";
import { excerpt } from "./conversation.js";

/** Puts a diagnostic at its `M`, and names the piece or row that the prompt was about. */
export function located(diagnostic: Diagnostic, { question }: Asked): Diagnostic {
  const { span } = question;
  const prompt = question.prompt as Text;
  const origin = originOf(prompt);
  if (origin !== undefined)
    return { ...diagnostic, span, message: `${diagnostic.message} (${describeOrigin(origin)})` };
  const notes = [`the prompt was ${excerpt(prompt.toString())}`, ...(diagnostic.notes ?? [])];
  return { ...diagnostic, span, notes };
}

export function withNote(diagnostic: Diagnostic, note: string): Diagnostic {
  return { ...diagnostic, notes: [...(diagnostic.notes ?? []), note] };
}

const HOPELESS_STREAK = 20;

/** The failed calls that the program will not catch. After one, the run goes on only to fill the cache. */
export class Failures {
  private count = 0;
  private streak = 0;
  private recalled = 0;
  /** The calls that come just after one that the cache answered. */
  private readonly afterRecall = new Set<number>();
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
    if (!this.isHopeless) this.streak = 0;
  }

  /** A resumed run sends its old failures one after another, though answers lie between them in the program. */
  noteRecall(id: number): void {
    this.recalled++;
    this.afterRecall.delete(id);
    this.afterRecall.add(id + 1);
  }

  noteFailure(id: number, task: Task, diagnostic: Diagnostic, isShared: boolean): void {
    if (willBeCaught(task)) return;
    this.count++;
    this.codes.add(diagnostic.code);
    if (id < (this.earliest?.id ?? Infinity)) this.earliest = { id, diagnostic };
    if (isShared || this.isHopeless) return;
    this.streak = this.afterRecall.has(id) ? 1 : this.streak + 1;
    // Stored answers show that the program works, so a resumed run gets past a stretch of bad items. An outage is not one.
    this.isHopeless = this.streak >= HOPELESS_STREAK + (diagnostic.code === "model/failed" ? 0 : this.recalled);
  }

  /** A run reports one error, so it says that there were more. */
  explain(ending: Diagnostic): Diagnostic {
    if (this.earliest === undefined) return ending;
    if (this.codes.has(ending.code))
      return this.count > 1 ? withNote(ending, `${counted(this.count - 1, "other call")} failed too`) : ending;
    return withNote(ending, `${counted(this.count, "call")} had already failed: ${this.earliest.diagnostic.message}`);
  }
}

function willBeCaught(task: Task): boolean {
  for (let join = task.parent; join !== undefined; join = join.owner.parent) if (join.fork.recover) return true;
  return false;
}
