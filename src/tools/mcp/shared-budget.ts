import type { Plan } from "../../session/plan.js";
import type { Usage } from "../../run/events.js";
import type { Limits } from "../../run/settings.js";

const NAMES = ["maxCalls", "maxTokens", "maxCost"] as const;

/** The budget of the server's whole life, so that calling again gets no more. */
export class SharedBudget {
  private remaining: Limits;

  constructor({ maxCalls, maxTokens, maxCost }: Limits) {
    this.remaining = { maxCalls, maxTokens, maxCost };
  }

  get left(): Limits {
    return this.remaining;
  }

  /** A tool call may lower a limit, but never raise one. */
  allowance(asked: Limits): Limits {
    return this.each((name, left) => (asked[name] === undefined ? left : Math.min(asked[name], left ?? Infinity)));
  }

  charge({ calls, cached, retries, inputTokens, outputTokens, cost }: Usage): void {
    this.take({ maxCalls: calls - cached + retries, maxTokens: inputTokens + outputTokens, maxCost: cost ?? 0 });
  }

  /** For a process that died without saying what it spent: the most that it could have. */
  chargeWorst(allowed: Limits, worstCases: readonly Plan["worstCase"][]): void {
    const most = (limit: number | undefined, name: keyof Plan["worstCase"]): number =>
      Math.min(
        limit ?? Infinity,
        worstCases.reduce((total, worst) => total + (worst[name] ?? Infinity), 0),
      );
    this.take({
      maxCalls: most(allowed.maxCalls, "requests"),
      maxTokens: most(allowed.maxTokens, "tokens"),
      maxCost: most(allowed.maxCost, "cost"),
    });
  }

  private take(spent: Record<keyof Limits, number>): void {
    this.remaining = this.each((name, left) => left && Math.max(0, left - spent[name]));
  }

  private each(limit: (name: keyof Limits, left: number | undefined) => number | undefined): Limits {
    return Object.fromEntries(NAMES.map((name) => [name, limit(name, this.remaining[name])]));
  }
}
