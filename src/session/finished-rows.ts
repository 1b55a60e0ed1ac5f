import * as E from "fp-ts/lib/Either.js";
import { present } from "../base/diagnostics/fault.js";
import { worldFor, type Job } from "../machine/program/job.js";
import { call, type Outcome } from "../machine/step/outcome.js";
import { Scheduler } from "../machine/step/scheduler.js";
import type { Join } from "../machine/step/task.js";
import { Thread, type Frame } from "../machine/step/thread.js";
import type { World } from "../machine/step/world.js";
import { List } from "../machine/values/list.js";
import type { Value } from "../machine/values/value.js";

/** Each of these gives for a list what it gives for each item, joined. */
const ROW_BY_ROW = ["map", "filter", "filterMap", "flatten"];

const STEPS_FOR_A_ROW = 100_000;

/**
 * Finds rows of the result before the run ends. That is possible when the program is in its last `map`, `filter` or
 * `filterMap`, or has only such steps to go and they ask nothing: each finished item is put through them by itself.
 */
export class FinishedRows {
  private join: Join | undefined;
  private stages: readonly Value[] | undefined;
  private results: (Value | undefined)[] = [];
  private globals: World["globals"] = new Map();
  private nextBranch = 0;
  /** Rows from the branches before `nextBranch`. A later step of the program starts this count again. */
  private produced = 0;
  private told = 0;
  /** A row could not be finished by itself, so those after it wait for a later step. */
  private isHeld = false;

  constructor(
    private readonly job: Job,
    private readonly tell: ((row: Value) => void) | undefined,
  ) {}

  /** A branch of a fork of the program's main line has its value. */
  readonly onBranch = (join: Join, branch: number, result: Value, world: World): void => {
    if (join !== this.join) this.follow(join, world);
    if (this.stages === undefined) return;
    this.results[branch] = result;
    // Rows are told in the result's order, so that a stream and a file are the same.
    while (this.tell !== undefined && !this.isHeld && this.results[this.nextBranch] !== undefined) {
      const rows = this.rowsOf(this.nextBranch);
      if (rows === undefined) return void (this.isHeld = true);
      this.nextBranch++;
      for (const row of rows) if (++this.produced > this.told) this.told = (this.tell(row), this.produced);
    }
  };

  /** The run is done: tells the rows that are left. */
  finish(result: Value): void {
    if (this.tell !== undefined && result instanceof List) result.items.slice(this.told).forEach(this.tell);
  }

  /** The run has failed: all the rows that it finished, in order, those that were told among them. */
  salvage(): Value[] {
    return this.results.flatMap((_, branch) => this.rowsOf(branch) ?? []);
  }

  private follow(join: Join, { globals }: World): void {
    [this.join, this.globals, this.results, this.nextBranch, this.produced] = [join, globals, [], 0, 0];
    this.isHeld = false;
    this.stages = join.fork.kept && stagesIn(join.owner.thread.stack);
  }

  /** Absent when a step that is left needs the model, or fails. */
  private rowsOf(branch: number): readonly Value[] | undefined {
    const kept = this.join?.fork.kept?.(branch, present(this.results[branch]));
    let rows: Value | undefined = List.of(kept === undefined ? [] : [kept]);
    for (const stage of this.stages ?? []) rows = rows && this.evaluated(call(stage, rows));
    return (rows as List | undefined)?.items;
  }

  private evaluated(outcome: Outcome): Value | undefined {
    const world = { ...worldFor(this.job), globals: this.globals };
    const scheduler = new Scheduler(Thread.at(this.job.entry.main.span, outcome), world, () => undefined);
    scheduler.run(STEPS_FOR_A_ROW);
    return scheduler.result && E.isRight(scheduler.result) ? scheduler.result.right : undefined;
  }
}

/** What waits for the list, if all of it goes row by row. */
function stagesIn(stack: Frame | undefined): Value[] | undefined {
  const stages: Value[] = [];
  for (let frame = stack; frame !== undefined; frame = frame.next) {
    if (frame.kind === "library") continue;
    const callee = frame.kind === "callee" && typeof frame.callee === "object" ? frame.callee : undefined;
    const isStage =
      callee?.kind === "builtin" && ROW_BY_ROW.includes(callee.name) && callee.collected.length === callee.arity - 1;
    if (!isStage) return undefined;
    stages.push(callee);
  }
  return stages;
}
