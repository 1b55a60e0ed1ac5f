import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { counted, grouped, money } from "../base/diagnostics/wording.js";
import { costOf, type Price } from "../machine/replies/models.js";
import type { Charge, Usage } from "./events.js";
import type { Reported } from "./request.js";
import type { Limits } from "./settings.js";

export function chargeFor(price: Price | undefined, usage: NonNullable<Reported>): Charge {
  const { inputTokens, outputTokens } = usage;
  return { inputTokens, outputTokens, cost: price ? costOf(price, usage) : null };
}

export function tokensIn({ inputTokens, outputTokens }: Charge): number {
  return inputTokens + outputTokens;
}

/** Sums of prices round differently in different orders, and a run must fit a limit that equals its plan. */
export const ROUNDING = 1 + 1e-9;

/** What a run has spent, and what the requests in flight may still spend. */
export class Budget {
  private readonly spent = { calls: 0, cached: 0, retries: 0, inputTokens: 0, outputTokens: 0, cost: 0 };
  private readonly reserved = { requests: 0, tokens: 0, cost: 0 };

  constructor(
    private readonly limits: Limits,
    private readonly isPriced: boolean,
    before?: Usage,
  ) {
    if (before === undefined) return;
    this.isPriced &&= before.cost !== null;
    Object.assign(this.spent, before, { cost: before.cost ?? 0 });
  }

  get usage(): Usage {
    return { ...this.spent, cost: this.isPriced ? this.spent.cost : null };
  }

  get limitsTokens(): boolean {
    return this.limits.maxTokens !== undefined || this.limits.maxCost !== undefined;
  }

  /** Why the request can never be sent, however little those in flight turn out to use. */
  refusal(worst: Charge): Diagnostic | undefined {
    const { maxCalls = Infinity, maxTokens = Infinity, maxCost = Infinity } = this.limits;
    const { calls, cached, retries, cost } = this.spent;
    const requests = calls - cached + retries;
    const tokens = tokensIn(this.spent);
    if (requests + 1 > maxCalls)
      return reached("calls", grouped(maxCalls), `it has sent ${counted(requests, "request")}, and needs more`);
    if (tokens + tokensIn(worst) > maxTokens) {
      const why = `it has used ${counted(tokens, "token")}, and the next request may use ${grouped(tokensIn(worst))}`;
      return reached("tokens", grouped(maxTokens), why);
    }
    if (cost + (worst.cost ?? 0) <= maxCost * ROUNDING) return undefined;
    const why = `it has spent ${money(cost)}, and the next request may cost ${money(worst.cost ?? 0)}`;
    return reached("cost", String(maxCost), why);
  }

  fitsNow(held: Charge): boolean {
    const { maxTokens = Infinity, maxCost = Infinity } = this.limits;
    return (
      tokensIn(this.spent) + this.reserved.tokens + tokensIn(held) <= maxTokens &&
      this.spent.cost + this.reserved.cost + (held.cost ?? 0) <= maxCost * ROUNDING
    );
  }

  reserve(held: Charge, isFirstOfCall: boolean): void {
    this.spent[isFirstOfCall ? "calls" : "retries"]++;
    this.reserved.requests++;
    this.reserved.tokens += tokensIn(held);
    this.reserved.cost += held.cost ?? 0;
  }

  settle(held: Charge, charge: Charge): void {
    this.reserved.tokens -= tokensIn(held);
    // A rounding error left here could make a request wait for nothing.
    this.reserved.cost = --this.reserved.requests === 0 ? 0 : this.reserved.cost - (held.cost ?? 0);
    this.spent.inputTokens += charge.inputTokens;
    this.spent.outputTokens += charge.outputTokens;
    this.spent.cost += charge.cost ?? 0;
  }

  countCached(): void {
    this.spent.calls++;
    this.spent.cached++;
  }
}

function reached(what: "calls" | "tokens" | "cost", limit: string, why: string): Diagnostic {
  return error(`limit/${what}`, `the run stopped at --max-${what} ${limit}: ${why}`, { hint: `raise --max-${what}` });
}

export function priceUnknown(name: string): Diagnostic {
  return error("input/price-unknown", `--max-cost cannot be kept, because the price of ${name} is not known`, {
    hint: "give --price-in and --price-out, or limit the run with --max-tokens",
  });
}
