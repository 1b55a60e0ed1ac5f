import { setMaxListeners } from "node:events";
import { present } from "../../diagnostics/fault.js";
import { counted, grouped } from "../../diagnostics/wording.js";
import { ModelError, type ModelRequest } from "../../model/model.js";
import { NOTHING_USED } from "../opened-model.js";
import { requestId } from "../request-id.js";
import type { Address } from "../server/address.js";
import type { ServerResponse } from "../server/connection.js";
import type { RequestBody } from "../server/dialect.js";
import type { BatchSettings } from "../settings.js";
import { messageOf } from "../wording.js";
import { BatchApi } from "./api.js";
import { outcomeOf, reasonOf, type Ended } from "./outcome.js";
import { OPENAI_LIMITS, pack, tokensOf, type Item } from "./packing.js";
import { Receipts, type Receipt } from "./receipts.js";
import { FIRST_WAIT_MS, Tracker } from "./tracker.js";

interface Waiter extends Item {
  readonly resolve: (response: ServerResponse) => void;
  readonly reject: (cause: unknown) => void;
  isSent: boolean;
}

/** Our count of queued tokens is not quite the server's. */
const QUOTA_MARGIN = 0.9;

/** With the usual waits, about a quarter of an hour in which the account's queue is full of other work. */
const MOST_REFUSALS = 26;

/** Gathers requests, and answers each from the batch that already holds it or else from a new one. */
export class Rounds {
  private readonly controller = new AbortController();
  private readonly receipts: Receipts;
  private readonly tracker: Tracker;
  private readonly waiters = new Set<Waiter>();
  private gathered: Waiter[] = [];
  private unsent: Waiter[] = [];
  /** The requests that earlier runs sent, and that this one has not yet asked for. */
  private readonly earlier = new Map<string, Receipt>();
  private readonly resumed = new Map<Receipt, Promise<Ended | undefined>>();
  /** Every receipt that was read or written, and every request that has had its outcome. */
  private readonly known = new Map<string, Receipt>();
  private readonly delivered = new Map<string, AbortSignal>();
  private isSending = false;
  private hasLeftWork = false;
  /** The tokens that the account may have queued. It is learnt when a batch is turned away. */
  private quota = Infinity;
  private refusals = 0;

  constructor(
    private readonly address: Address,
    private readonly settings: BatchSettings,
    private readonly tell: (notice: string) => void,
  ) {
    const { signal } = this.controller;
    setMaxListeners(0, signal);
    this.receipts = new Receipts(settings.folder);
    const api = new BatchApi(address, signal);
    this.tracker = new Tracker(api, this.receipts, settings.firstWaitMs ?? FIRST_WAIT_MS, signal, tell);
  }

  gather(body: RequestBody, request: ModelRequest): Promise<ServerResponse> {
    return new Promise((resolve, reject) => {
      const waiter = { id: requestId(request), body, request, resolve, reject, isSent: false };
      this.waiters.add(waiter);
      this.gathered.push(waiter);
    });
  }

  flush(): void {
    const gathered = this.gathered.filter(({ request }) => !request.signal.aborted);
    this.gathered = [];
    if (gathered.length > 0) this.inBackground(async () => this.route(gathered));
  }

  /** The batches go on without this process. Their receipts stay until a run has no more use for them. */
  close(): void {
    const { size } = this.tracker.running;
    this.controller.abort();
    if (size > 0) this.tell(`${counted(size, "batch", "batches")} not collected: run the same command again to resume`);
    // A reply that needs repair is not in the cache, so a run that will be resumed needs even those that it has read.
    if (this.hasLeftWork || this.waiters.size > 0) return;
    try {
      for (const receipt of this.known.values()) {
        const requests = receipt.requests.filter((id) => this.delivered.get(id)?.aborted !== false);
        if (requests.length === 0) this.receipts.remove(receipt);
        else if (requests.length < receipt.requests.length) this.receipts.write({ ...receipt, requests });
      }
    } catch (cause) {
      this.tell(messageOf(cause));
    }
  }

  private route(waiters: readonly Waiter[]): void {
    for (const receipt of this.receipts.readNew()) {
      this.known.set(receipt.name, receipt);
      for (const id of receipt.requests) this.earlier.set(id, receipt);
    }
    const byReceipt = new Map<Receipt, Waiter[]>();
    for (const waiter of waiters) {
      const receipt = this.earlier.get(waiter.id);
      // If it is asked again, then what the receipt led to was a failure.
      this.earlier.delete(waiter.id);
      if (receipt === undefined) this.unsent.push(waiter);
      else (byReceipt.get(receipt) ?? present(byReceipt.set(receipt, []).get(receipt))).push(waiter);
    }
    for (const [receipt, group] of byReceipt) this.inBackground(() => this.resume(receipt, group));
    this.send();
  }

  private async resume(receipt: Receipt, group: readonly Waiter[]): Promise<void> {
    const follow = async (): Promise<Ended | undefined> => {
      const found = await this.tracker.recover(receipt);
      if (found === undefined) return void this.known.delete(receipt.name);
      this.known.set(found.name, found);
      const ended = await this.tracker.follow(present(found.batch ?? undefined), found, true);
      return ended.batch.status === "failed" ? this.discard(found) : ended;
    };
    for (const waiter of group) waiter.isSent = true;
    const following = this.resumed.get(receipt) ?? follow();
    this.resumed.set(receipt, following);
    const ended = await following;
    if (ended === undefined) this.putBack(group);
    else this.deliver(group, ended);
    this.send();
  }

  /** One file at a time, so that only one is in memory. */
  private send(): void {
    if (this.isSending) return;
    this.isSending = true;
    this.inBackground(async () => {
      try {
        // Under a quota, each batch takes all of it.
        while (this.unsent.length > 0 && (this.quota === Infinity || this.tracker.running.size === 0))
          await this.sendFile();
      } finally {
        this.isSending = false;
      }
    });
  }

  private async sendFile(): Promise<void> {
    if (this.refusals > 0) await this.tracker.wait(this.refusals);
    const lines = await pack(this.unsent, this.settings.limits ?? OPENAI_LIMITS, this.quota);
    const group = this.unsent.splice(0, lines.length);
    const receipt = await this.tracker.submit(
      group.map(({ id }) => id),
      lines,
    );
    for (const waiter of group) waiter.isSent = true;
    this.known.set(receipt.name, receipt);
    this.inBackground(async () => {
      const ended = await this.tracker.follow(present(receipt.batch ?? undefined), receipt, false);
      if (ended.batch.status === "failed") await this.turnedAway(group, receipt, ended);
      else this.deliver(group, ended);
      this.send();
    });
  }

  private async turnedAway(group: readonly Waiter[], receipt: Receipt, { batch }: Ended): Promise<void> {
    const { isQueueFull, message } = reasonOf(batch);
    this.discard(receipt);
    for (const waiter of group) waiter.isSent = false;
    if (!isQueueFull || ++this.refusals > MOST_REFUSALS)
      throw new ModelError("fatal", `the server turned batch ${batch.id} away: ${this.address.redact(message)}`);
    const stated = Number(/limit: ([\d,]+)/i.exec(message)?.[1]?.replaceAll(",", ""));
    const tokens = await tokensOf(group);
    // If it should have fitted, and none of ours was in its way, then other work holds part of the quota.
    const isCrowdedByOthers = this.quota < Infinity && tokens <= this.quota;
    const quota = stated > 0 && !isCrowdedByOthers ? stated * QUOTA_MARGIN : tokens / 2;
    this.quota = Math.min(this.quota, quota);
    this.tell(`the account's batch queue is full, so batches go one at a time, of ${grouped(this.quota)} tokens`);
    this.putBack(group);
  }

  private discard(receipt: Receipt): undefined {
    this.known.delete(receipt.name);
    this.receipts.remove(receipt);
    return undefined;
  }

  private putBack(group: readonly Waiter[]): void {
    for (const waiter of group) waiter.isSent = false;
    // At the end, because a file may be being packed from the front.
    for (const waiter of group) this.unsent.push(waiter);
  }

  private deliver(group: readonly Waiter[], ended: Ended): void {
    this.refusals = 0;
    this.hasLeftWork ||= ended.wasCancelled;
    for (const waiter of group) {
      const outcome = outcomeOf(waiter.id, ended);
      this.waiters.delete(waiter);
      this.delivered.set(waiter.id, waiter.request.signal);
      if (outcome instanceof ModelError) waiter.reject(outcome);
      else waiter.resolve(outcome);
    }
  }

  /** What fails here has been tried for long enough, so it ends every request. */
  private inBackground(work: () => Promise<void>): void {
    work().catch((cause: unknown) => {
      const hint = cause instanceof ModelError ? cause.details.hint : undefined;
      const unsent = new ModelError("fatal", messageOf(cause), { hint, usage: NOTHING_USED });
      const sent = new ModelError("fatal", messageOf(cause), { hint });
      for (const waiter of this.waiters) waiter.reject(waiter.isSent ? sent : unsent);
      this.hasLeftWork = true;
      this.waiters.clear();
      this.gathered = [];
      this.unsent = [];
    });
  }
}
