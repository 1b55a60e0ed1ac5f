import * as E from "fp-ts/lib/Either.js";
import { firstThread, worldFor, type Job } from "../machine/program/job.js";
import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { impossible } from "../base/diagnostics/fault.js";
import { counted } from "../base/diagnostics/wording.js";
import type { Missing } from "../machine/step/missing.js";
import { Scheduler, type Result } from "../machine/step/scheduler.js";
import { allModels } from "../machine/replies/models.js";
import { certificatesOf, type Certificate } from "../machine/values/certificate.js";
import { sumOf } from "../machine/values/unknown.js";
import { Budget, priceUnknown } from "./budget.js";
import { Dispatcher } from "./dispatcher.js";
import type { Usage } from "./events.js";
import { withNote } from "./failures.js";
import { HostCalls } from "./host-calls.js";
import { concurrencyOf } from "./lane.js";
import { Questions } from "./questions.js";
import { Reporter } from "./reporter.js";
import type { RunSettings } from "./settings.js";
import { Sleeper } from "./sleeper.js";

export type { RunEvent, Usage } from "./events.js";
export { DEFAULT_CONCURRENCY, DEFAULT_RETRIES, type RunSettings } from "./settings.js";

export interface RunOutcome {
  readonly result: Result;
  readonly usage: Usage;
  readonly warnings: Diagnostic[];
  /** The items that the program skipped. When there are any, the result is not the whole. */
  readonly missing: Missing[];
  /** How many failures `attempt` and `try` turned into values. */
  readonly caught: number;
  /** One for each use of `distil`. */
  readonly certificates: readonly Certificate[];
}

/** It rejects only for a bug of ours, or with what a listener threw. Nothing is sent or told once it has settled. */
export function runJob(job: Job, settings: RunSettings = {}): Promise<RunOutcome> {
  return new Run(job, settings).finish();
}

const STEPS_AT_ONCE = 2_000;

/** Questions kept waiting beyond those in flight, so that calls which are backing off leave no model idle. */
const SPARE_QUESTIONS = 256;

/** What the requests in flight are given once a model has failed for good, since they may never come back. */
const GRACE_MS = 2_000;

/** One loop does everything, so that nothing is sent before the replies already in hand have had their effect. */
class Run {
  private readonly scheduler: Scheduler;
  private readonly questions: Questions;
  private readonly dispatcher: Dispatcher;
  private readonly certificates: readonly Certificate[];
  private readonly budget: Budget;
  private readonly hostCalls: HostCalls;
  private readonly sleeper = new Sleeper();
  private readonly mostWaiting: () => number;
  /** What ended the run from outside the program, which therefore cannot catch it. */
  private stoppedBy: Diagnostic | undefined;

  constructor(
    job: Job,
    private readonly settings: RunSettings,
  ) {
    const { onEvent, onRule, maxCost } = settings;
    const models = job.models ? allModels(job.models) : [];
    const unpriced = models.find(({ price }) => price === undefined);
    const reporter = onEvent && new Reporter(onEvent);
    const world = worldFor(job);
    this.certificates = certificatesOf(world);
    if (unpriced !== undefined && maxCost !== undefined) this.stoppedBy = priceUnknown(unpriced.name);
    this.mostWaiting = () => SPARE_QUESTIONS + sumOf(models, ({ model }) => concurrencyOf(model, settings));
    this.budget = new Budget(settings, unpriced === undefined, settings.spentBefore);
    this.scheduler = new Scheduler(
      firstThread(job, world),
      world,
      (asked) => this.questions.ask(asked),
      onRule && ((rule, task) => onRule(rule, task, this.scheduler.root)),
    );
    this.hostCalls = new HostCalls(this.scheduler, this.sleeper.wake);
    this.scheduler.onHostCall = this.hostCalls.start;
    this.scheduler.onBranch = settings.onBranch;
    this.questions = new Questions(job.models, settings, {
      scheduler: this.scheduler,
      budget: this.budget,
      reporter,
      send: (call) => this.dispatcher.add(call),
      stop: (diagnostic) => (this.stoppedBy ??= diagnostic),
    });
    if (settings.remembersRows !== false) world.rowMemory = this.questions.rowMemory;
    this.dispatcher = new Dispatcher(settings, this.budget, reporter, {
      isWanted: (call) => this.questions.isWanted(call),
      onEnd: (call, ending) => this.questions.end(call, ending),
      onArrival: this.sleeper.wake,
    });
  }

  async finish(): Promise<RunOutcome> {
    const { signal, store } = this.settings;
    signal?.addEventListener("abort", this.sleeper.wake);
    let result: Result;
    try {
      await this.evaluate();
      result = this.scheduler.result ?? E.left(this.stoppedBy ?? INTERRUPTED);
      await this.drain(this.stoppedBy?.code.startsWith("model/") ? performance.now() + GRACE_MS : Infinity);
    } finally {
      signal?.removeEventListener("abort", this.sleeper.wake);
      this.dispatcher.abort();
    }
    this.questions.dropAll();
    return {
      result: E.isLeft(result) ? E.left(this.explained(result.left)) : result,
      usage: this.budget.usage,
      warnings: [
        ...this.dispatcher.audit.warnings,
        ...(store?.damage ? [store.damage] : []),
        ...this.scheduler.caught.warnings,
      ],
      missing: this.scheduler.missing,
      caught: this.scheduler.caught.count,
      certificates: this.certificates,
    };
  }

  private readonly isOver = (): boolean =>
    this.scheduler.result !== undefined || this.stoppedBy !== undefined || this.settings.signal?.aborted === true;

  /** The machine waits for its questions to be answered, so that a million calls take no more memory than a few. */
  private readonly isPaused = (): boolean =>
    this.questions.waiting >= this.mostWaiting() || this.hostCalls.isFull || this.isOver();

  private async evaluate(): Promise<void> {
    const { scheduler, dispatcher, questions, hostCalls, sleeper } = this;
    for (;;) {
      hostCalls.collect();
      dispatcher.collect();
      scheduler.run(STEPS_AT_ONCE, this.isPaused);
      this.stoppedBy ??= questions.failures.hopeless;
      const wakeAt = dispatcher.dispatch(this.isOver);
      if (this.isOver()) return;
      if (!scheduler.isIdle && !this.isPaused()) await sleeper.breathe();
      else if (wakeAt === Infinity && dispatcher.inFlight + hostCalls.inFlight === 0)
        impossible("the run is waiting for nothing");
      else {
        if (wakeAt === Infinity && hostCalls.inFlight === 0) dispatcher.flush();
        await sleeper.sleep(wakeAt);
      }
    }
  }

  /** Requests in flight are paid for, so their replies are worth storing. */
  private async drain(deadline: number): Promise<void> {
    this.dispatcher.collect();
    while (this.dispatcher.inFlight > 0 && !this.settings.signal?.aborted && performance.now() < deadline) {
      if (deadline === Infinity) this.dispatcher.flush();
      await this.sleeper.sleep(deadline);
      this.dispatcher.collect();
    }
  }

  private explained(diagnostic: Diagnostic): Diagnostic {
    const { kept, failures } = this.questions;
    const explained = failures.explain(diagnostic);
    if (diagnostic === INTERRUPTED && kept === 0)
      return withNote(explained, "no reply was stored, so running the command again starts from the beginning");
    if (kept === 0 || diagnostic.code.startsWith("run/")) return explained;
    const replies = `${counted(kept, "reply", "replies")} ${kept === 1 ? "is" : "are"}`;
    return withNote(explained, `${replies} in the cache, so running the command again resumes from there`);
  }
}

const INTERRUPTED = error("model/interrupted", "the run was interrupted");
