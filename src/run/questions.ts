import * as E from "fp-ts/lib/Either.js";
import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { caught, present } from "../base/diagnostics/fault.js";
import { counted } from "../base/diagnostics/wording.js";
import { located } from "../machine/step/located.js";
import { isRetry, type Asked, type Result, type Scheduler } from "../machine/step/scheduler.js";
import type { RowMemory } from "../machine/step/row-memory.js";
import { overflow } from "../machine/replies/contract.js";
import type { ModelSet } from "../machine/replies/models.js";
import { CallSpecCache, type CallSpec } from "../machine/replies/call-spec.js";
import type { Text } from "../base/text/text.js";
import { tokensOf } from "../base/text/tokens.js";
import { toJson } from "../machine/values/json.js";
import type { Budget } from "./budget.js";
import { Conversation, type Ending } from "./conversation.js";
import type { CallOutcome } from "./events.js";
import { Failures } from "./failures.js";
import { isStorable, recaller, type Recaller } from "./recall.js";
import type { Reporter } from "./reporter.js";
import type { RunSettings } from "./settings.js";

interface Waiter extends Asked {
  readonly id: number;
}

/** A call, and the questions that it will answer: its own, and then any that are identical. */
interface Pending {
  readonly call: Conversation;
  readonly key: string | undefined;
  readonly waiters: Waiter[];
}

export interface Surroundings {
  readonly scheduler: Scheduler;
  readonly budget: Budget;
  readonly reporter: Reporter | undefined;
  readonly send: (call: Conversation) => void;
  readonly stop: (diagnostic: Diagnostic) => void;
}

/** Answers the machine's questions: from the store, from an identical call that is under way, or by a new call. */
export class Questions {
  readonly failures = new Failures();
  readonly rowMemory: RowMemory | undefined;
  waiting = 0;
  /** How many of this run's replies the store holds. */
  kept = 0;
  private asked = 0;
  private calls = 0;
  private readonly book: CallSpecCache | undefined;
  private readonly recall: Recaller | undefined;
  private readonly byCall = new Map<Conversation, Pending>();
  private readonly byKey = new Map<string, Pending>();

  constructor(
    models: ModelSet | undefined,
    private readonly settings: RunSettings,
    private readonly run: Surroundings,
  ) {
    this.book = models && new CallSpecCache(models);
    this.recall = settings.store && recaller(settings.store);
    this.rowMemory = models && this.recall?.rows(models, (rows, calls) => this.spare(rows, calls));
  }

  ask(asked: Asked): void {
    const { scheduler, reporter, stop } = this.run;
    const { asker, span } = asked.question;
    if (!scheduler.isWanted(asked)) return;
    const spec = caught(() => present(present(this.book).specsOf(asker)[0]));
    if (E.isLeft(spec)) return scheduler.answer(asked, E.left({ ...spec.left, span }));
    const { plannedCalls = Infinity } = this.settings;
    const prompt = asked.question.prompt as Text;
    // The plan counts the splitting of a batch among its retries, and a prompt that is too long not at all.
    if (!isRetry(asked.task) && this.calls++ >= plannedCalls && fits(prompt, spec.right))
      return stop({ ...beyondPlan(plannedCalls), span });

    const waiter = { ...asked, id: ++this.asked };
    reporter?.tellCall(waiter.id, asked, spec.right, prompt);
    const { key, value } = this.recall?.(spec.right, prompt) ?? {};
    const twin = key === undefined ? undefined : this.byKey.get(key);
    if (twin !== undefined) {
      twin.waiters.push(waiter);
      this.waiting++;
    } else if (value !== undefined) {
      this.kept++;
      this.failures.noteRecall(waiter.id);
      this.answer(waiter, E.right(value), true);
    } else this.begin(waiter, spec.right, prompt, key);
  }

  isWanted(call: Conversation): boolean {
    return present(this.byCall.get(call)).waiters.some((waiter) => this.run.scheduler.isWanted(waiter));
  }

  end(call: Conversation, ending: Ending): void {
    const { key, waiters } = present(this.byCall.get(call));
    const first = present(waiters[0]);
    this.byCall.delete(call);
    if (key !== undefined) this.byKey.delete(key);
    this.waiting -= waiters.length;

    if (ending.kind === "answered") {
      const stored = key !== undefined && isStorable(call.spec) && this.settings.store?.put(key, ending.text);
      if (stored && E.isLeft(stored)) this.run.stop(stored.left);
      else if (stored) this.kept += waiters.length;
      this.failures.noteAnswer();
    }
    if (ending.kind === "stopped") {
      const { diagnostic } = ending;
      this.run.stop(diagnostic.code === "limit/window" ? located(diagnostic, first.question) : diagnostic);
    }
    // The scheduler takes up the last answer first, and the program should go on in its own order.
    for (const waiter of waiters.toReversed()) {
      if (ending.kind === "answered") this.answer(waiter, E.right(ending.value), waiter !== first);
      else if (ending.kind === "failed")
        this.fail(waiter, located(ending.diagnostic, waiter.question), waiter !== first);
      else this.tellDone(waiter, ending.kind === "stopped" && call.sent > 0 ? failed(ending.diagnostic) : DROPPED);
    }
  }

  dropAll(): void {
    for (const call of this.byCall.keys()) this.end(call, { kind: "dropped" });
  }

  /** The calls that remembered rows save count as answered by the cache, so that a run's calls are still its plan's. */
  private spare(rows: number, calls: number): void {
    if (rows > 0) this.failures.noteRecall(this.asked);
    this.kept += calls;
    for (let call = 0; call < calls; call++) this.run.budget.countCached();
  }

  private begin(waiter: Waiter, spec: CallSpec, prompt: Text, key: string | undefined): void {
    const { contract, model } = spec;
    const tokens = tokensOf(prompt, model.counter);
    if (tokens > contract.room) {
      if (!isRetry(waiter.task)) this.calls--;
      const hint =
        "cut the text smaller before it goes into the prompt, as with `chunks`, or catch this with `try` or `orSkip`";
      const diagnostic = located(
        overflow(tokens, true, contract, model.window, waiter.question.span, hint),
        waiter.question,
      );
      return this.answer(waiter, E.left(diagnostic), false);
    }
    const call = new Conversation(waiter.id, spec, prompt, tokens, this.settings, isStorable(spec) ? key : undefined);
    call.isRetry = isRetry(waiter.task);
    const pending = { call, key, waiters: [waiter] };
    this.byCall.set(call, pending);
    if (key !== undefined) this.byKey.set(key, pending);
    this.waiting++;
    this.run.send(call);
  }

  private fail(waiter: Waiter, diagnostic: Diagnostic, isShared: boolean): void {
    this.failures.noteFailure(waiter.id, waiter.task, diagnostic, isShared);
    this.answer(waiter, E.left(diagnostic), isShared);
  }

  private answer(waiter: Waiter, result: Result, isFree: boolean): void {
    if (isFree && !isRetry(waiter.task)) this.run.budget.countCached();
    if (this.run.reporter !== undefined) {
      const outcome = isFree ? "cached" : "answered";
      this.tellDone(waiter, E.isLeft(result) ? failed(result.left) : { outcome, value: toJson(result.right) });
    }
    this.run.scheduler.answer(waiter, result);
  }

  private tellDone({ id }: Waiter, outcome: CallOutcome): void {
    this.run.reporter?.tell({ type: "done", call: id, ...outcome, usage: this.run.budget.usage });
  }
}

function fits(prompt: Text, { contract, model }: CallSpec): boolean {
  return tokensOf(prompt, model.counter) <= contract.room;
}

const DROPPED: CallOutcome = { outcome: "dropped" };

function failed({ code, message }: Diagnostic): CallOutcome {
  return { outcome: "failed", code, message };
}

function beyondPlan(planned: number): Diagnostic {
  return error("limit/plan", `the run needs more than the ${counted(planned, "call")} that its plan allowed`, {
    notes: ["an assumption of the plan was broken: most likely, a reply was longer than its cap by lamrun's count"],
    hint: "run the same command again, so that the plan starts from the replies in the cache",
  });
}
