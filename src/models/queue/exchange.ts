import { randomUUID } from "node:crypto";
import type { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { contentOf, ModelError, type ModelReply, type ModelRequest } from "../../base/model.js";
import type { Response } from "../../run/request.js";
import { NOTHING_USED } from "../opened-model.js";
import { messageOf } from "../wording.js";
import { Board, readMessage, type Posting } from "./board.js";
import type { Link } from "./link.js";
import { PREFIX, type Order } from "./protocol.js";

interface Pending extends Posting {
  readonly request: ModelRequest;
  readonly resolve: (reply: ModelReply) => void;
  readonly reject: (cause: unknown) => void;
  stage: "unposted" | "posting" | "queued" | "overdue";
}

/** Requests in one command, so that Redis is never busy with one run for long. */
const MOST_AT_ONCE = 500;

const JOB_OPTIONS = { removeOnComplete: true, removeOnFail: true } as const;

/** A run's side of the queue: requests go out as jobs, and responses come back on a channel of its own. */
export class Exchange {
  /** Responses so far. While it grows, some worker is alive. */
  received = 0;
  private readonly name = randomUUID().replaceAll("-", "");
  private readonly channel = `${PREFIX}:run:${this.name}`;
  private readonly board: Board;
  private readonly listener: Redis;
  private readonly pending = new Map<string, Pending>();
  private readonly unposted: Pending[] = [];
  private readonly abandoned: Pending[] = [];
  private answered: Pending[] = [];
  private tickets = 0;
  private isPosting = false;

  constructor(
    private readonly link: Link,
    private readonly queue: Queue<Order>,
    private readonly budgetedPrice: Order["budgetedPrice"],
  ) {
    this.board = new Board(link.redis);
    this.listener = link.another().on("message", (_channel: string, message: string) => {
      const { ticket, response } = readMessage(message);
      this.deliver(ticket, response);
    });
  }

  get isWaiting(): boolean {
    return this.pending.size > 0;
  }

  async listen(): Promise<void> {
    await this.listener.subscribe(this.channel);
  }

  send(request: ModelRequest, id: string): Promise<ModelReply> {
    return new Promise((resolve, reject) => {
      const { signal, key } = request;
      signal.throwIfAborted();
      const posting = { id, ticket: `${this.name}-${++this.tickets}` };
      const pending: Pending = {
        ...posting,
        isResumable: key !== undefined,
        request,
        resolve,
        reject,
        stage: "unposted",
      };
      this.pending.set(pending.ticket, pending);
      this.unposted.push(pending);
      signal.addEventListener("abort", () => this.abandon(pending, signal.reason), { once: true });
      if (this.isPosting) return;
      this.isPosting = true;
      setImmediate(() => void this.postAll());
    });
  }

  /** Ends every request, since none can be served. */
  failAll(message: string, hint: string): void {
    for (const pending of this.pending.values()) {
      const usage = pending.stage === "unposted" ? NOTHING_USED : undefined;
      this.abandon(pending, new ModelError("fatal", message, { hint, usage }));
    }
  }

  /** Called on each heartbeat. A published response can be missed, and Redis can lose a job. */
  async reconcile(): Promise<void> {
    const overdue = [...this.pending.values()].filter(({ stage }) => stage === "overdue");
    for (const pending of this.pending.values()) if (pending.stage === "queued") pending.stage = "overdue";
    // Only a command shows that a connection has died in silence.
    await Promise.all([this.tidy(), this.listener.ping()]);
    while (overdue.length > 0)
      await this.board.audit(this.channel, this.queue.toKey(""), overdue.splice(0, MOST_AT_ONCE));
  }

  /** Removes from Redis what this run has finished with. */
  async tidy(): Promise<void> {
    // A run aborts the requests whose replies it has not stored.
    const stored = this.answered.filter(({ request }) => !request.signal.aborted).map(({ id }) => id);
    const abandoned = this.abandoned.splice(0);
    this.answered = [];
    const commands: Promise<unknown>[] = abandoned.length > 0 ? [this.board.withdraw(abandoned)] : [];
    while (stored.length > 0) commands.push(this.board.clear(stored.splice(0, MOST_AT_ONCE)));
    // BullMQ leaves alone a job that a worker holds.
    await Promise.all([...commands, ...abandoned.map(({ ticket }) => this.queue.remove(ticket))]);
  }

  private async postAll(): Promise<void> {
    while (this.unposted.length > 0) {
      const boot = await this.link.boot;
      const group = this.unposted.splice(0, MOST_AT_ONCE).filter(({ ticket }) => this.pending.has(ticket));
      for (const pending of group) pending.stage = "posting";
      if (group.length > 0) this.post(group, boot).catch((cause: unknown) => this.refuse(group, cause));
    }
    this.isPosting = false;
  }

  /** The jobs follow only once the entries are known to be there, so that posting twice cannot revive a spent one. */
  private async post(group: readonly Pending[], boot: string): Promise<void> {
    const replies = await this.board.post(this.channel, boot, group);
    group.forEach(({ ticket }, at) => replies[at] && this.deliver(ticket, replies[at]));
    const jobs = group
      .filter(({ ticket }) => this.pending.has(ticket))
      .map(({ id, ticket, request }) => ({
        name: "call",
        data: { ...contentOf(request), id, budgetedPrice: this.budgetedPrice },
        opts: { ...JOB_OPTIONS, jobId: ticket },
      }));
    if (jobs.length > 0) await this.queue.addBulk(jobs);
    for (const pending of group) pending.stage = "queued";
  }

  private refuse(group: readonly Pending[], cause: unknown): void {
    const message = `the Redis at ${this.link.address} did not take a request: ${messageOf(cause)}`;
    // A replica takes writes once it has been promoted, but a full Redis needs a person.
    const failure = /\b(OOM|NOPERM|MISCONF)\b/.test(message)
      ? new ModelError("fatal", message, { hint: "put that right in Redis, then run the same command again" })
      : new ModelError("unreachable", message);
    for (const pending of group) this.abandon(pending, failure);
  }

  private deliver(ticket: string, response: Response): void {
    const pending = this.pending.get(ticket);
    if (pending === undefined) return;
    this.pending.delete(ticket);
    this.received++;
    if (response.kind !== "reply") return pending.reject(new ModelError(response.kind, response.message, response));
    this.answered.push(pending);
    pending.resolve(response);
  }

  private abandon(pending: Pending, reason: unknown): void {
    if (!this.pending.delete(pending.ticket)) return;
    if (pending.stage !== "unposted") this.abandoned.push(pending);
    pending.reject(reason);
  }
}
