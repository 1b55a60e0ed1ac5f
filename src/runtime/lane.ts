import type { Model } from "../model/model.js";
import type { Call } from "./call.js";
import { Pace } from "./pace.js";
import { DEFAULT_CONCURRENCY, type Pacing } from "./settings.js";

export function concurrencyOf(model: Model, { concurrency = model.concurrency }: Pacing): number {
  return concurrency !== undefined && concurrency >= 1 ? Math.floor(concurrency) : DEFAULT_CONCURRENCY;
}

/** The calls that wait for one model, and how fast that model may be asked. */
export class Lane {
  readonly pace: Pace;
  inFlight = 0;
  /** False until the model has given any sign of life. */
  wasReached = false;
  pausedUntil = 0;
  private readonly fresh: Call[] = [];
  /** In order of when they are due. */
  private readonly returning: { readonly call: Call; readonly dueAt: number }[] = [];
  private readonly widest: number;
  private width: number;
  private narrowedAt = -Infinity;

  constructor(model: Model, pacing: Pacing) {
    this.pace = new Pace(pacing);
    this.width = this.widest = concurrencyOf(model, pacing);
  }

  get hasRoom(): boolean {
    return this.inFlight + 1 <= this.width;
  }

  get nextReturnAt(): number {
    return this.returning[0]?.dueAt ?? Infinity;
  }

  add(call: Call): void {
    this.fresh.push(call);
  }

  addAgain(call: Call, dueAt: number): void {
    this.returning.splice(this.returning.findLastIndex((other) => other.dueAt <= dueAt) + 1, 0, { call, dueAt });
  }

  /** A retry that is due goes first, so that the same call is not the one turned away each time. */
  next(now: number): Call | undefined {
    return this.nextReturnAt <= now ? this.returning[0]?.call : this.fresh[0];
  }

  removeNext(now: number): void {
    (this.nextReturnAt <= now ? this.returning : this.fresh).shift();
  }

  pauseUntil(time: number): void {
    this.pausedUntil = Math.max(this.pausedUntil, time);
  }

  /** By one request for each round of replies. */
  widen(): void {
    this.width = Math.min(this.widest, this.width + 1 / this.width);
  }

  /** By half, once for all the requests that were in flight together. */
  narrow(sentAt: number, now: number): void {
    if (sentAt < this.narrowedAt) return;
    this.width = Math.max(1, this.width / 2);
    this.narrowedAt = now;
  }
}
