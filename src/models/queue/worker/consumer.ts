import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Job, Queue, RateLimiterOptions, Worker } from "bullmq";
import { NOTHING_USED } from "../../opened-model.js";
import { Board } from "../board.js";
import type { Link } from "../link.js";
import { HEARTBEAT_MS, QUEUE_OPTIONS, queueNameOf, type Announcement, type Order } from "../protocol.js";
import { ableToServe, Roster } from "../roster.js";
import { messageOf } from "../../wording.js";
import { present } from "../../../base/diagnostics/fault.js";
import { counted } from "../../../base/diagnostics/wording.js";
import type { Model } from "../../../base/model.js";
import { priceAt, type Price } from "../../../machine/replies/models.js";
import { request, type NoReply, type Response } from "../../../run/request.js";

export interface ConsumerSettings {
  /** For all the workers of this model together. */
  readonly requestsPerMinute?: number | undefined;
  /** A worker that has been silent for this long is taken for dead. */
  readonly lockMs?: number | undefined;
  readonly onNotice?: ((notice: string) => void) | undefined;
}

/** With the two checks that find a stalled job, a dead worker's calls move on in under fifteen seconds. */
const LOCK_MS = 8_000;
const CHECKS_PER_LOCK = 5;

const USUAL_PAUSE_MS = 1_000;
const LONGEST_PAUSE_MS = 15 * 60_000;
const FIRST_REST_MS = 2_000;
const LONGEST_REST_MS = 30_000;
const MOST_ERRORS_IN_A_ROW = 10;
const LEAVING_MS = 1_000;

const TOO_DEAR: NoReply = {
  kind: "fatal",
  message: "--max-cost cannot be kept, because a worker has joined whose price is higher or not known",
  hint: "run the same command again, so that it is budgeted at that worker's price",
  usage: NOTHING_USED,
};

/** One worker at work: it takes jobs, asks its model, and posts what came of each. */
export class Consumer {
  served = 0;
  private readonly name = randomUUID();
  private readonly board: Board;
  private readonly roster: Roster;
  private readonly queue: Queue<Order>;
  private readonly worker: Worker<Order>;
  private readonly inHand = new Set<AbortController>();
  private heartbeat: NodeJS.Timeout | undefined;
  private trouble: string | null = null;
  private restTimer: NodeJS.Timeout | undefined;
  private restMs = FIRST_REST_MS;
  private errorsInARow = 0;
  private wasUp = true;
  private hasLeft = false;

  constructor(
    private readonly link: Link,
    private readonly model: Model,
    private readonly announcement: Announcement,
    private readonly settings: ConsumerSettings,
  ) {
    const { lockMs = LOCK_MS, requestsPerMinute } = settings;
    const [name, options] = [queueNameOf(announcement.model), { ...QUEUE_OPTIONS, connection: link.redis }];
    this.board = new Board(link.redis);
    this.roster = new Roster(link.redis);
    this.queue = new link.bullmq.Queue<Order>(name, options);
    this.worker = new link.bullmq.Worker<Order>(name, (job, token) => this.serve(job, present(token)), {
      ...options,
      autorun: false,
      concurrency: announcement.slots,
      limiter: limiterFor(requestsPerMinute),
      lockDuration: lockMs,
      stalledInterval: Math.ceil(lockMs / CHECKS_PER_LOCK),
      // The board decides what a second delivery means, so BullMQ must hand it over and not fail it.
      maxStalledCount: 1_000,
      // The signal that a job is waiting can be lost with a connection, so an idle worker looks this often too.
      drainDelay: 1,
      runRetryDelay: HEARTBEAT_MS,
    });
    // These are lost connections, which the heartbeat reports, and lost locks, which the board puts right.
    this.queue.on("error", () => {});
    this.worker.on("error", () => {});
    this.worker.on("failed", (_job, cause) => this.hasLeft || this.tell(`a call was dropped: ${messageOf(cause)}`));
  }

  async begin(): Promise<void> {
    try {
      await this.link.promptly(Promise.all([this.worker.waitUntilReady(), this.announce()]));
    } catch (cause) {
      await this.worker.close(true);
      throw cause;
    }
    this.heartbeat = setInterval(() => this.beat(), HEARTBEAT_MS);
    this.worker.run().catch((cause: unknown) => this.tell(`the queue failed: ${messageOf(cause)}`));
  }

  async finish(): Promise<void> {
    clearTimeout(this.restTimer);
    this.trouble = "it is stopping";
    await this.worker.pause(true);
    // With Redis away, the replies in hand have nowhere to go.
    const hasJobs = (): boolean => this.inHand.size > 0 && this.link.isUp;
    do await sleep(50);
    while (hasJobs());
    await this.abort();
  }

  async abort(): Promise<void> {
    this.hasLeft = true;
    clearInterval(this.heartbeat);
    clearTimeout(this.restTimer);
    for (const controller of this.inHand) controller.abort();
    const leaving = this.roster.leave(this.name).catch(() => {});
    if (this.link.isUp) await Promise.race([leaving, sleep(LEAVING_MS, undefined, { ref: false })]);
    await this.worker.close(true);
  }

  private async serve({ id: job, data: { id, budgetedPrice, ...asked } }: Job<Order>, token: string): Promise<void> {
    const controller = new AbortController();
    this.inHand.add(controller);
    try {
      if (!(await this.board.claim(id, present(job), token, () => this.link.boot))) return;
      if (isDearer(this.announcement.price, budgetedPrice)) return await this.board.settle(id, token, TOO_DEAR);
      this.served++;
      const room = this.model.thinkingRoom;
      const response = await request(this.model, { ...asked, signal: controller.signal });
      // The run finds the job gone, and counts the request as lost.
      if (controller.signal.aborted) return;
      // The run must be able to read of the new room before it asks again.
      if (this.model.thinkingRoom !== room) await this.announce();
      await this.board.settle(id, token, await this.actOn(response));
    } finally {
      this.inHand.delete(controller);
    }
  }

  /** Does what a response means for the fleet, and gives what it means for the run. */
  private async actOn(response: Response): Promise<Response> {
    if (response.kind === "reply") [this.restMs, this.errorsInARow] = [FIRST_REST_MS, 0];
    if (response.kind === "transient" && ++this.errorsInARow >= MOST_ERRORS_IN_A_ROW) await this.rest(response);
    if (response.kind === "rate-limit") await this.pauseFleet(response.retryAfterMs ?? USUAL_PAUSE_MS);
    if (response.kind !== "unreachable" && response.kind !== "fatal") return response;
    await this.rest(response);
    // The server and the key are this worker's alone, so the run goes on while any other can serve it.
    const others = ableToServe(await this.roster.read(), this.announcement.model);
    return others.length > 0 ? { ...response, kind: "transient" } : response;
  }

  private async pauseFleet(ms: number): Promise<void> {
    const pauseMs = Math.ceil(Math.min(ms, LONGEST_PAUSE_MS));
    const leftMs = await this.queue.getRateLimitTtl(Number.MAX_SAFE_INTEGER);
    if (pauseMs > Math.max(0, leftMs)) await this.queue.rateLimit(pauseMs);
  }

  /** A worker whose server is down fails calls faster than the others serve them, and so would take them all. */
  private async rest({ message }: NoReply): Promise<void> {
    if (this.trouble === null) {
      this.trouble = message;
      this.tell(`${message}; taking no calls for ${counted(this.restMs / 1_000, "second")}`);
      this.restTimer = setTimeout(() => {
        this.trouble = null;
        void this.worker.resume();
      }, this.restMs);
      this.restMs = Math.min(2 * this.restMs, LONGEST_REST_MS);
      await this.worker.pause(true);
    }
    await this.announce();
  }

  private beat(): void {
    const { isUp, address, lastFailure } = this.link;
    if (isUp !== this.wasUp)
      this.tell(isUp ? "Redis is back" : `cannot use the Redis at ${address}: ${lastFailure}; trying again`);
    this.wasUp = isUp;
    // A missed heartbeat is made up for by the next.
    if (isUp) this.announce().catch(() => {});
  }

  private announce(): Promise<void> {
    return this.roster.announce(this.name, {
      ...this.announcement,
      thinkingRoom: this.model.thinkingRoom,
      trouble: this.trouble,
    });
  }

  private tell(notice: string): void {
    this.settings.onNotice?.(notice);
  }
}

function isDearer(own: Price | null, budgeted: Price | null): boolean {
  if (budgeted === null || own === null) return budgeted !== null;
  return [0, Infinity].some((tokens) => {
    const [mine, theirs] = [priceAt(own, tokens), priceAt(budgeted, tokens)];
    // A flat price is the highest that the window can meet, so it is compared with its like.
    const { input, output } = budgeted.tiers === undefined ? own : mine;
    return input > theirs.input || output > theirs.output;
  });
}

/** BullMQ heeds a shared pause only when there is a limiter, so a worker with no limit has one that never binds. */
function limiterFor(requestsPerMinute: number | undefined): RateLimiterOptions {
  if (requestsPerMinute === undefined) return { max: 1e9, duration: 1_000 };
  // Servers often enforce a minute's limit second by second.
  const max = Math.ceil(requestsPerMinute / 60);
  return { max, duration: Math.ceil((max * 60_000) / requestsPerMinute) };
}
