import { firstThread, worldFor, type Job } from "../machine/program/job.js";
import { error, type Diagnostic, type Span } from "../base/diagnostics/diagnostic.js";
import { Fault } from "../base/diagnostics/fault.js";
import { isGuarded } from "../machine/step/catching.js";
import type { Failure, Question, Repeated } from "../machine/step/outcome.js";
import { advance, proceedWith } from "../machine/step/step.js";
import type { Thread } from "../machine/step/thread.js";
import { UNPLANNABLE, type World } from "../machine/step/world.js";
import { countO200k } from "../base/text/counter.js";
import { indexed } from "../base/text/tokens.js";
import { Joiner } from "../machine/values/join.js";
import { Scope } from "../machine/values/scope.js";
import { Assumptions } from "./assumptions.js";
import { planAttempt } from "./attempts.js";
import { inSequence, NOTHING, settled, type Bill } from "./bill.js";
import { endsOfChoice, joinEnds } from "./choices.js";
import { Effort } from "./effort.js";
import {
  endOf,
  isPutOff,
  leaveScope,
  pausing,
  resume,
  type End,
  type Exploration,
  type Coroutine,
} from "./exploration.js";
import { planFork, planSpread } from "./forks.js";
import { Ledger, type Recall } from "./ledger.js";
import { factsOf } from "./input-facts.js";
import { Recursions } from "./recursions.js";

/** Steps between looks at the clock. */
const SLICE = 5_000;

/** How long a plan works before it lets the event loop turn. */
const TURN_MS = 8;

const DOUBTFUL = new Set(["choice", "spread", "repeated", "recursion"]);

/** Runs the machine on a job with every reply unknown. */
export class Explorer implements Exploration {
  readonly world: World;
  readonly joiner: Joiner;
  readonly assumptions = new Assumptions();
  readonly effort = new Effort(this.assumptions);
  readonly ledger: Ledger;
  readonly recursions: Recursions;
  readonly warnings = new Map<Span, Diagnostic>();
  readonly scopes: Scope[] = [];
  isSure = true;
  isAttempting = false;
  isOpaque = false;
  catchesOverflow = false;
  isRetrying = false;
  doubts = 0;
  hasReadRoom = false;
  private readonly repeated = new WeakMap<Repeated, End>();
  private deadline = performance.now() + TURN_MS;
  private current: Thread;

  constructor(job: Job, retries: number, recall?: Recall) {
    const counter = job.models?.counter ?? countO200k;
    this.joiner = new Joiner(counter, this.assumptions.without);
    const warn = (warning: Diagnostic): void =>
      void this.warnings.set(this.current.blame, { ...warning, span: this.current.blame });
    const room = (): number => {
      this.hasReadRoom = true;
      return job.room;
    };
    const facts = factsOf([job.input, ...job.params.values()], counter);
    this.world = { ...worldFor(job, { joiner: this.joiner, warn, isOverdue: this.isOverdue, ...facts }), room };
    this.ledger = new Ledger(job.models, this.joiner, retries, recall);
    this.world.rowMemory = job.models && recall?.rows?.(job.models, (_, calls) => (this.ledger.recalled += calls));
    this.recursions = new Recursions(this, () => this.ledger.asked);
    this.current = firstThread(job, this.world);
  }

  /** Yields now and then, so that its caller can be interrupted. It throws a `Fault` when it finds no bound. */
  *explore(): Generator<void, End> {
    const waiting = [this.follow(this.current)];
    let ends: readonly End[] = [];
    for (let work = waiting.at(-1); work !== undefined; work = waiting.at(-1)) {
      const next = work.next(ends);
      if (next.done) ends = (waiting.pop(), next.value);
      else if (next.value !== undefined) waiting.push(next.value);
      if (!this.isOverdue()) continue;
      yield;
      this.deadline = performance.now() + TURN_MS;
    }
    const { bill, outcome } = ends[0] as End;
    return { bill: settled(bill), outcome };
  }

  *follow(thread: Thread, mayPutOff = false): Coroutine {
    let bill = NOTHING;
    for (;;) {
      if (this.isOverdue()) yield undefined;
      this.attend(thread, 0);
      if (thread.effect?.kind === "pause") proceedWith(thread, thread.effect.rest);
      advance(thread, this.world, SLICE);
      const { effect } = thread;
      // A pause comes by the clock, so it must count for no step.
      if (!thread.isStopped || effect?.kind === "pause") continue;
      if (effect !== undefined) this.world.steps++;
      if (effect === undefined) return [{ bill, outcome: thread.value }];
      const isLast = mayPutOff && thread.stack === undefined;
      let spent = NOTHING;
      if (DOUBTFUL.has(effect.kind)) this.doubts++;
      switch (effect.kind) {
        case "failure":
          return [{ bill, outcome: this.ofRun(effect) }];
        case "question":
          if (effect.prompt.kind === "text") yield* pausing(this, indexed(effect.prompt, this.world.counter));
          spent = this.ask(thread, effect);
          break;
        case "fork":
          this.effort.earn(effect.width);
          spent = yield* isGuarded(effect)
            ? planAttempt(this, thread, effect)
            : planFork(this, thread, effect, (branch) => this.attend(branch));
          break;
        case "spread":
          this.effort.guess();
          spent = yield* planSpread(this, thread, effect);
          break;
        case "repeated": {
          const end = this.repeated.get(effect) ?? (yield* this.once(thread.branch(effect.outcome)));
          this.repeated.set(effect, end);
          spent = resume(thread, end);
          break;
        }
        case "recursion": {
          if (isLast && this.recursions.mayPutOff(effect.recursive)) return [{ bill, outcome: effect }];
          const work = this.recursions.plan(thread, effect.recursive);
          spent = "total" in work ? work : yield* work;
          break;
        }
        case "choice": {
          this.effort.guess();
          const ends = yield* endsOfChoice(this, thread, effect);
          const calls = ends.flatMap(({ outcome }) => (isPutOff(outcome) ? [outcome.recursive] : []));
          if (isLast && calls.length > 0 && calls.every((call) => this.recursions.mayPutOff(call))) {
            return ends.map((end) => ({ ...end, bill: inSequence(bill, end.bill) }));
          }
          const joined = yield* joinEnds(this, thread, ends);
          thread.proceed(joined.outcome);
          spent = joined.bill;
        }
      }
      bill = inSequence(bill, spent);
    }
  }

  /** Plans work whose end will stand for many. */
  private *once(thread: Thread): Coroutine<End> {
    this.scopes.push(new Scope());
    const end = yield* endOf(this, thread);
    leaveScope(this);
    return end;
  }

  readonly isOverdue = (): boolean => performance.now() > this.deadline;

  /** Turns to a thread, and counts the work of doing so. */
  private attend(thread: Thread, work = 1): void {
    const steps = (this.world.steps += work);
    this.current = thread;
    if (!this.effort.allows(steps))
      throw new Fault(
        error(UNPLANNABLE, "the replies can lead this program too many ways to follow them all", {
          span: thread.blame,
        }),
      );
  }

  private ask(thread: Thread, question: Question): Bill {
    let spent = NOTHING;
    proceedWith(thread, () => {
      const { reply, bill, mayOverflow } = this.ledger.answer(question, this);
      spent = bill;
      if (mayOverflow) this.doubts++;
      return reply;
    });
    if (this.isAttempting) this.isSure = false;
    return spent;
  }

  /** Once a plan has followed two branches, its steps and depth are no longer those of any run. */
  private ofRun(failure: Failure): Failure {
    const { diagnostic } = failure;
    const isOwnLimit =
      this.effort.hasGuessed && (diagnostic.code === "limit/steps" || diagnostic.code === "limit/depth");
    if (diagnostic.code === UNPLANNABLE || isOwnLimit) throw new Fault({ ...diagnostic, code: UNPLANNABLE });
    return failure;
  }
}
