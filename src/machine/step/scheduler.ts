import * as E from "fp-ts/lib/Either.js";
import type { Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { impossible } from "../../base/diagnostics/fault.js";
import { firstChunk } from "../../base/text/cut.js";
import { Text } from "../../base/text/text.js";
import { CUT_OFF, FAILED } from "../../language/types/builtin.js";
import { rankedReply } from "../values/ranked-reply.js";
import { variant, type Value } from "../values/value.js";
import { catches, guardFor, isFailedCall, LONGEST_REASON, type Guard } from "./catching.js";
import { Caught } from "./caught.js";
import { missingItem, type Missing } from "./missing.js";
import type { HostCall, Question } from "./outcome.js";
import { advance, proceedWith, type ReductionName } from "./step.js";
import type { Thread } from "./thread.js";
import type { World } from "./world.js";
import type { Task, Join } from "./task.js";

export type Result = E.Either<Diagnostic, Value>;

export interface Asked {
  readonly question: Question;
  readonly task: Task;
}

/** Runs a tree of threads, depth first, as far as it can go without a reply. It does no I/O. */
export class Scheduler {
  readonly root: Task;
  readonly caught = new Caught();
  result: Result | undefined;
  /** Its task waits until `resume` is called. */
  onHostCall: ((call: HostCall, task: Task) => void) | undefined;
  /** A branch of one of the root's own forks has its value. */
  onBranch: ((join: Join, branch: number, value: Value, world: World) => void) | undefined;
  /** A task to advance, or a fork with branches still to start. */
  private readonly ready: (Task | Join)[];
  private hasAbandoned = false;
  /** For a task that a fork has failed, how many failures that stands for. */
  private readonly failuresBehind = new WeakMap<Task, number>();

  constructor(
    thread: Thread,
    private readonly world: World,
    private readonly onQuestion: (asked: Asked) => void,
    private readonly onRule?: (rule: ReductionName, task: Task) => void,
  ) {
    this.root = { thread, parent: undefined, branch: 0, waitingFor: undefined };
    this.ready = [this.root];
  }

  get isIdle(): boolean {
    return this.ready.length === 0;
  }

  /** What the result lacks. */
  get missing(): Missing[] {
    return this.root.missing ?? [];
  }

  /** Works for about this many steps, so that the driver can look at its clock and its signal. */
  run(steps: number, isPaused: () => boolean = () => false): void {
    const last = this.world.steps + steps;
    while (this.world.steps < last && !isPaused()) {
      const next = this.ready.pop();
      if (next === undefined) return;
      this.world.steps++;
      if ("fork" in next) this.startBranches(next, last);
      else this.drive(next, last);
    }
  }

  answer({ task, question }: Asked, reply: Result): void {
    this.resume(task, E.map((value: Value) => rankedReply(value, question.asker.reply))(reply), "M");
  }

  resume(task: Task, result: Result, rule: ReductionName): void {
    task.thread.proceed(E.isRight(result) ? result.right : { kind: "failure", diagnostic: result.left });
    if (E.isRight(result)) this.onRule?.(rule, task);
    this.ready.push(task);
  }

  /** False once an error has made the reply useless, so that it need not be paid for. */
  isWanted({ task }: Asked): boolean {
    if (!this.hasAbandoned) return true;
    let current = task;
    for (; current.parent !== undefined; current = current.parent.owner)
      if (current.branch >= current.parent.wanted) return false;
    return true;
  }

  /** Most branches are a few steps of plain code. Those share one thread, and never become tasks. */
  private startBranches(join: Join, lastStep: number): void {
    const { branches, fork, owner } = join;
    if (branches.length >= join.wanted) return;
    const thread = owner.thread.branch(fork.start(branches.length));
    while (this.onRule === undefined && branches.length + 1 < join.wanted && this.world.steps < lastStep) {
      advance(thread, this.world, lastStep - this.world.steps++);
      if (!thread.isStopped || thread.effect !== undefined) break;
      if (owner === this.root) this.onBranch?.(join, branches.length, thread.value, this.world);
      branches.push(thread.value);
      join.unfinished--;
      thread.restartUnder(owner.thread, fork.start(branches.length));
    }
    const task: Task = { thread, parent: join, branch: branches.length, waitingFor: undefined };
    if (branches.push(task) < join.wanted) this.ready.push(join);
    this.ready.push(task);
  }

  private drive(task: Task, lastStep: number): void {
    const { thread } = task;
    const rule = advance(thread, this.world, lastStep - this.world.steps, this.onRule !== undefined);
    const { effect } = thread;
    if (effect?.kind === "fork") {
      task.waitingFor = {
        owner: task,
        fork: effect,
        branches: [],
        unfinished: effect.width,
        wanted: effect.width,
        failure: undefined,
        failures: 0,
        isRetry: "isRetry" in effect || isRetry(task),
      };
    }
    if (rule !== undefined && effect?.kind !== "failure") this.onRule?.(rule, task);
    if (!thread.isStopped) this.ready.push(task);
    else if (effect === undefined) this.finish(task, undefined);
    else if (effect.kind === "failure") this.finish(task, effect.diagnostic);
    else if (effect.kind === "question") this.onQuestion({ question: effect, task });
    else if (effect.kind === "host-call") this.onHostCall?.(effect, task);
    else if (task.waitingFor === undefined) impossible(`a run met a ${effect.kind}`);
    else if (task.waitingFor.unfinished === 0) this.complete(task.waitingFor);
    else this.ready.push(task.waitingFor);
  }

  private finish(task: Task, diagnostic: Diagnostic | undefined): void {
    const { thread, parent: join, branch } = task;
    if (join === undefined || (diagnostic?.code.startsWith("limit/") && guardFor(task, diagnostic) === undefined)) {
      this.result ??= diagnostic === undefined ? E.right(thread.value) : E.left(diagnostic);
      this.ready.length = 0;
      return;
    }
    if (branch >= join.wanted) return;
    join.branches[branch] = thread.value;
    join.unfinished--;
    if (diagnostic === undefined && join.owner === this.root) this.onBranch?.(join, branch, thread.value, this.world);
    if (task.missing !== undefined) (join.incomplete ??= []).push(task);
    if (diagnostic !== undefined) {
      join.failures += this.failuresBehind.get(task) ?? 1;
      if (branch < (join.failure?.branch ?? Infinity)) join.failure = { branch, diagnostic };
      // After a failed call the other branches go on, since their replies are worth keeping.
      if (!isFailedCall(diagnostic) && branch + 1 < join.wanted) {
        this.hasAbandoned = true;
        join.wanted = branch + 1;
        join.unfinished = join.branches.slice(0, branch).filter(isTask).length;
      }
    }
    if (join.unfinished === 0) this.complete(join);
  }

  private complete({ owner, fork, branches, failure, failures, incomplete }: Join): void {
    owner.waitingFor = undefined;
    proceedWith(owner.thread, () => {
      if (failure === undefined) {
        for (const task of incomplete?.sort((a, b) => a.branch - b.branch) ?? [])
          for (const item of task.missing ?? []) (owner.missing ??= []).push(item);
        return fork.finish(branches as Value[]);
      }
      const { diagnostic } = failure;
      if (catches(fork, diagnostic)) return this.recover(fork, owner, diagnostic, failures);
      this.failuresBehind.set(owner, failures);
      return { kind: "failure", diagnostic };
    });
    if (owner.thread.effect === undefined) this.onRule?.("join", owner);
    this.ready.push(owner);
  }

  private recover(guard: Guard, owner: Task, diagnostic: Diagnostic, failures: number): Value {
    if (guard.report === "warning") this.caught.note(guard, owner, diagnostic, failures);
    if (guard.report === "missing") (owner.missing ??= []).push(missingItem(guard.item, diagnostic));
    const reason = firstChunk(Text.of(diagnostic.message), LONGEST_REASON, this.world.counter);
    return guard.recover(diagnostic.code === "model/cut-off" ? variant(CUT_OFF) : variant(FAILED, reason));
  }
}

/** Whether a task's calls do part of a failed batch again. */
export function isRetry({ parent }: Task): boolean {
  return parent?.isRetry ?? false;
}

export function isTask(branch: Value | Task): branch is Task {
  return typeof branch === "object" && "thread" in branch;
}
