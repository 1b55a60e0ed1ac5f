import type { Queue } from "bullmq";
import { counted } from "../../base/diagnostics/wording.js";
import { sumOf } from "../../machine/values/unknown.js";
import { messageOf } from "../wording.js";
import type { Exchange } from "./exchange.js";
import type { Link } from "./link.js";
import { HEARTBEAT_MS, type Announcement } from "./protocol.js";
import { ableToServe, type Roster } from "./roster.js";

export interface Outage {
  readonly message: string;
  readonly hint: string;
}

export interface Watched {
  readonly link: Link;
  readonly roster: Roster;
  readonly queue: Queue;
  readonly exchange: Exchange;
  readonly model: string;
  readonly patienceSeconds: number;
  readonly tell: (notice: string) => void;
}

/** Heartbeats before the user is told of an outage. A shorter one is not worth a line. */
const BEATS_UNTOLD = 2;
const PAUSE_WORTH_TELLING_MS = 5_000;

/** Follows the fleet during a run, so that the run keeps every worker busy and never waits in silence. */
export class Watch {
  /** The calls that the fleet can serve at once. In an outage, it is the last figure that was not 0. */
  slots: number;
  private readonly timer = setInterval(() => this.beat(), HEARTBEAT_MS).unref();
  private isLooking = false;
  private refusal: string | undefined;
  /** Counted in beats and not by the clock, so that time in which this process was busy or asleep does not count. */
  private beatsOut = 0;
  private lastReceived = 0;
  private hasToldOutage = false;
  private hasToldPause = false;

  constructor(
    private readonly watched: Watched,
    private workers: readonly Announcement[],
  ) {
    this.slots = this.slotsNow();
  }

  get fleet(): Announcement[] {
    return this.workers.filter(({ model }) => model === this.watched.model);
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private beat(): void {
    const { exchange, patienceSeconds, tell } = this.watched;
    if (!this.isLooking) void this.look();
    const outage = exchange.isWaiting && exchange.received === this.lastReceived ? this.outage() : undefined;
    this.lastReceived = exchange.received;
    this.beatsOut = outage === undefined ? 0 : this.beatsOut + 1;
    if (outage === undefined) {
      if (this.hasToldOutage && exchange.isWaiting) tell("the workers are serving again");
      this.hasToldOutage = false;
    } else if (this.beatsOut * HEARTBEAT_MS > patienceSeconds * 1_000) {
      exchange.failAll(outage.message, outage.hint);
    } else if (this.beatsOut === BEATS_UNTOLD) {
      this.hasToldOutage = true;
      tell(waitingNotice(outage, patienceSeconds));
    }
  }

  private async look(): Promise<void> {
    const { roster, queue, exchange, tell } = this.watched;
    this.isLooking = true;
    try {
      const [workers, pauseMs] = await Promise.all([roster.read(), queue.getRateLimitTtl(), exchange.reconcile()]);
      this.workers = workers;
      this.refusal = undefined;
      this.slots = this.slotsNow() || this.slots;
      const isPaused = pauseMs > PAUSE_WORTH_TELLING_MS && exchange.isWaiting;
      if (isPaused && !this.hasToldPause)
        tell(`a rate limit has paused the workers for ${counted(Math.round(pauseMs / 1_000), "second")}`);
      this.hasToldPause = isPaused;
    } catch (cause) {
      this.refusal = messageOf(cause);
    } finally {
      this.isLooking = false;
    }
  }

  private slotsNow(): number {
    return sumOf(ableToServe(this.workers, this.watched.model), ({ slots }) => slots);
  }

  private outage(): Outage | undefined {
    const { link, model } = this.watched;
    const failure = link.isUp ? this.refusal : link.lastFailure;
    if (failure === undefined) return this.slotsNow() > 0 ? undefined : noWorker(link.address, model, this.workers);
    return {
      message: `cannot use the Redis at ${link.address}: ${failure}`,
      hint: "once Redis is back, run the same command again",
    };
  }
}

export function noWorker(address: string, model: string | undefined, workers: readonly Announcement[]): Outage {
  const what = model === undefined ? address : `\`${model}\` at ${address}`;
  const trouble = workers.find((worker) => worker.model === (model ?? worker.model))?.trouble;
  if (trouble)
    return { message: `no worker can serve ${what}: ${trouble}`, hint: "see to that worker, or start another" };
  const others = modelsOf(workers).join(", ");
  return {
    message: `no worker is serving ${what}${others && ` (there are workers for ${others})`}`,
    hint: `start one with \`lamrun worker --queue ${address} --base-url URL\``,
  };
}

export function modelsOf(workers: readonly Announcement[]): string[] {
  return [...new Set(workers.map(({ model }) => model))].sort();
}

export function waitingNotice({ message }: Outage, patienceSeconds: number): string {
  return `${message}; waiting up to ${counted(patienceSeconds, "second")}`;
}
