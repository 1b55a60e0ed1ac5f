import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { problemOf } from "../../session/errors.js";
import type { RunOptions } from "../../session/options.js";
import type { Plan } from "../../session/plan.js";
import { TokenPool } from "../../models/token-pool.js";
import { error } from "../../base/diagnostics/diagnostic.js";
import type { ChildMessage, Order, Request, Verdict } from "./messages.js";
import { SharedBudget } from "./shared-budget.js";

/** What whoever starts the server decides. */
export interface Grant {
  readonly options: RunOptions;
  /** Real paths. */
  readonly folders: readonly string[];
  /** Starts a process that calls `serveOneOrder`. */
  readonly startChild: () => ChildProcess;
}

/** What a tool call chose. Its strict schema lets through only the options that are offered to MCP. */
export type Choices = RunOptions;

export interface Watcher {
  readonly signal: AbortSignal;
  readonly onProgress: (done: number, total: number | undefined) => void;
}

const MOST_FREE_AT_ONCE = 4;

/** How long a cancelled process has to say what it spent. */
const GRACE_MS = 3_000;

/** Gives each tool call a process, so that no program can stall the server or take it down with it. */
export class Supervisor {
  private readonly budget: SharedBudget;
  /** Calls that spend take turns, so that each is told exactly what is left. */
  private readonly spending = new TokenPool(1);
  private readonly free = new TokenPool(MOST_FREE_AT_ONCE);

  constructor(private readonly grant: Grant) {
    this.budget = new SharedBudget(grant.options);
  }

  call(request: Request, choices: Choices, watcher: Watcher): Promise<Verdict> {
    const pool = request.tool === "run" || request.tool === "ask" ? this.spending : this.free;
    return pool.hold(1, watcher.signal, async () => {
      const allowed = this.budget.allowance(choices);
      const options = { ...this.grant.options, ...choices, ...allowed };
      const worstCases: Plan["worstCase"][] = [];
      const verdict = await this.supervise({ request, options, folders: this.grant.folders }, watcher, worstCases);
      if (verdict.usage) this.budget.charge(verdict.usage);
      else this.budget.chargeWorst(allowed, worstCases);
      return request.tool === "check" ? verdict : { ...verdict, budgetLeft: this.budget.left };
    });
  }

  private async supervise(order: Order, { signal, onProgress }: Watcher, worstCases: object[]): Promise<Verdict> {
    const child = this.grant.startChild();
    let verdict: Verdict | undefined;
    let [done, total]: [number, number | null] = [0, null];
    child.on("message", (message: ChildMessage) => {
      if (message.type === "verdict") verdict = message.verdict;
      else if (message.type === "progress") onProgress((done = message.done), total ?? undefined);
      else {
        worstCases.push(message.plan.worstCase);
        total = message.plan.calls.max && done + message.plan.calls.max;
      }
    });
    const cancel = (): void => {
      child.kill("SIGTERM");
      setTimeout(() => child.kill("SIGKILL"), GRACE_MS).unref();
    };
    signal.addEventListener("abort", cancel);
    // A process that is gone before it has its order is reported below, like any other that dies.
    child.send(order, () => undefined);
    const [code, killedBy] = (await once(child, "close")) as [number | null, string | null];
    signal.removeEventListener("abort", cancel);
    const death = error("run/died", `the process of this call ended early (${killedBy ?? `exit code ${code}`})`, {
      hint: "the program may have run out of memory",
    });
    return verdict ?? { ok: false, diagnostics: [problemOf(death)] };
  }
}
