import TinyQueue from "tinyqueue";
import type { Model } from "../base/model.js";
import { backoffMs } from "./backoff.js";
import type { Conversation } from "./conversation.js";
import { Pace } from "./pace.js";
import type { Response } from "./request.js";
import { DEFAULT_CONCURRENCY, DEFAULT_RETRIES, type Pacing, type Retrying } from "./settings.js";

/** The user's pace is in requests, and an embedder puts many calls in one. */
function pacingOf(model: Model, pacing: Pacing): Pacing {
  return model.embeds ? {} : pacing;
}

export function concurrencyOf(model: Model, pacing: Pacing): number {
  const { concurrency = model.concurrency } = pacingOf(model, pacing);
  return concurrency !== undefined && concurrency >= 1 ? Math.floor(concurrency) : DEFAULT_CONCURRENCY;
}

/** After this many errors in a row, only this many calls go on trying, so that an outage does not eat the budget. */
const OUTAGE = 20;

/** The calls that wait for one model, and how fast that model may be asked. */
export class Lane {
  readonly pace: Pace;
  inFlight = 0;
  /** False until the model has given any sign of life. */
  wasReached = false;
  pausedUntil = 0;
  private readonly fresh = new TinyQueue<Conversation>([], (a, b) => a.id - b.id);
  private readonly returning = new TinyQueue<{ call: Conversation; dueAt: number }>([], (a, b) => a.dueAt - b.dueAt);
  /** What rate limits have left of `widest`. */
  private width = Infinity;
  private narrowedAt = -Infinity;
  /** Since the last reply. Requests that were turned away while in flight together are one round. */
  private errors = 0;
  private limitedRounds = 0;

  constructor(
    private readonly model: Model,
    private readonly settings: Pacing & Retrying,
  ) {
    this.pace = new Pace(pacingOf(model, settings));
  }

  private get widest(): number {
    return concurrencyOf(this.model, this.settings);
  }

  /** True when a rate limit has outlasted all the patience of one call, so the others need not each spend theirs. */
  get isShutOut(): boolean {
    return this.limitedRounds > Math.max(this.settings.retries ?? 0, DEFAULT_RETRIES) + 1;
  }

  get hasRoom(): boolean {
    return this.inFlight + 1 <= Math.min(this.width, this.widest);
  }

  get nextReturnAt(): number {
    return this.returning.peek()?.dueAt ?? Infinity;
  }

  add(call: Conversation): void {
    this.fresh.push(call);
  }

  addAgain(call: Conversation, dueAt: number): void {
    this.returning.push({ call, dueAt });
  }

  /** A retry that is due goes first, so that the same call is not the one turned away each time. */
  next(now: number): Conversation | undefined {
    if (this.nextReturnAt <= now) return this.returning.peek()?.call;
    return this.errors >= OUTAGE && this.returning.length + this.inFlight >= OUTAGE ? undefined : this.fresh.peek();
  }

  removeNext(now: number): void {
    (this.nextReturnAt <= now ? this.returning : this.fresh).pop();
  }

  pauseUntil(time: number): void {
    this.pausedUntil = Math.max(this.pausedUntil, time);
  }

  noteResponse(response: Response, sentAt: number, now: number): void {
    this.inFlight--;
    this.wasReached ||= response.kind !== "unreachable";
    if (response.kind === "reply") this.widen();
    else if (response.kind === "transient") this.errors++;
    else if (response.kind === "rate-limit") {
      this.pauseUntil(now + (response.retryAfterMs ?? 0));
      if (sentAt >= this.narrowedAt) this.narrow(now);
    }
  }

  /** By one request for each round of replies. */
  private widen(): void {
    this.width = this.width >= this.widest ? Infinity : this.width + 1 / this.width;
    this.errors = this.limitedRounds = 0;
  }

  /** By half. If that was not enough last time, everything waits as well. */
  private narrow(now: number): void {
    this.width = Math.max(1, Math.min(this.width, this.widest) / 2);
    this.narrowedAt = now;
    if (++this.limitedRounds > 1) this.pauseUntil(now + backoffMs(this.limitedRounds - 2, this.settings));
  }
}
