import { allModels, dollars, priceAt, type ModelSet } from "../machine/replies/models.js";
import type { CallEvent, Charge } from "../run/events.js";
import type { ProgressEvent } from "../session/progress.js";

/** What some work costs with an empty cache. */
export interface Cost {
  readonly calls: number;
  /** The calls that the cache answered. Nothing was paid for them, and their tokens are lamrun's own count. */
  readonly cached: number;
  readonly tokens: number;
  /** Null when a model's price is not known. */
  readonly dollars: number | null;
}

const NO_COST: Cost = { calls: 0, cached: 0, tokens: 0, dollars: 0 };

/** A labeller whose replies are in the cache must not look free beside one whose replies are not. */
export class Meter {
  private cost = NO_COST;
  private models: ModelSet | undefined;
  private readonly open = new Map<number, CallEvent>();

  async measure<Result>(models: ModelSet | undefined, work: () => Promise<Result>): Promise<[Result, Cost]> {
    [this.cost, this.models] = [NO_COST, models];
    return [await work(), this.cost];
  }

  readonly record = (event: ProgressEvent): void => {
    if (event.type === "call") this.open.set(event.call, event);
    if (event.type === "reply" || event.type === "failure") this.add(event);
    if (event.type !== "done") return;
    const [call, isCached] = [this.open.get(event.call), event.outcome === "cached"];
    this.open.delete(event.call);
    this.cost = { ...this.cost, calls: this.cost.calls + 1, cached: this.cost.cached + Number(isCached) };
    if (event.outcome !== "cached" || call === undefined || this.models === undefined) return;
    const { counter, usual } = this.models;
    const { price } = allModels(this.models).find(({ name }) => name === call.model) ?? usual;
    const inputTokens = counter(`${call.system ?? ""}${call.prompt}${call.instruction}`);
    const outputTokens = counter(typeof event.value === "string" ? event.value : JSON.stringify(event.value));
    const cost = price ? dollars(priceAt(price, inputTokens), inputTokens, outputTokens) : null;
    this.add({ inputTokens, outputTokens, cost });
  };

  private add({ inputTokens, outputTokens, cost }: Charge): void {
    const { tokens, dollars: so } = this.cost;
    const sum = so === null || cost === null ? null : so + cost;
    this.cost = { ...this.cost, tokens: tokens + inputTokens + outputTokens, dollars: sum };
  }
}
