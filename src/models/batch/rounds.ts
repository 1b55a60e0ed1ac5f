import { setMaxListeners } from "node:events";
import { counted, grouped } from "../../base/diagnostics/wording.js";
import { ModelError, type ModelRequest } from "../../base/model.js";
import { NOTHING_USED } from "../opened-model.js";
import type { Address } from "../server/address.js";
import type { ServerResponse } from "../server/connection.js";
import type { RequestBody } from "../server/request-body.js";
import type { BatchSettings } from "../settings.js";
import { messageOf } from "../wording.js";
import { BatchApi, type Batch } from "./api.js";
import { Ledger } from "./ledger.js";
import { isAnswer, outcomeOf, reasonOf, type Ended } from "./outcome.js";
import { OPENAI_LIMITS, pack, tokensOf, type Item } from "./packing.js";
import { Quota } from "./quota.js";
import type { Receipt } from "./receipts.js";
import { FIRST_WAIT_MS, MOST_TRIES, Tracker } from "./tracker.js";

interface Waiter extends Item {
  readonly resolve: (response: ServerResponse) => void;
  readonly reject: (cause: unknown) => void;
  isSent: boolean;
}

/** Gathers requests, and answers each from the batch that already holds it or else from a new one. */
export class Rounds {
  private readonly controller = new AbortController();
  private readonly ledger: Ledger;
  private readonly tracker: Tracker;
  private readonly quota = new Quota();
  private readonly waiters = new Set<Waiter>();
  private readonly gathered: Waiter[] = [];
  private readonly unsent: Waiter[] = [];
  private readonly resumed = new Map<Receipt, Promise<Ended | undefined>>();
  private isSending = false;
  private isCutShort = false;

  constructor(
    private readonly address: Address,
    private readonly settings: BatchSettings,
    private readonly tell: (notice: string) => void,
  ) {
    const { signal } = this.controller;
    setMaxListeners(0, signal);
    this.ledger = new Ledger(settings.folder);
    const api = new BatchApi(address, signal);
    this.tracker = new Tracker(api, this.ledger, settings.firstWaitMs ?? FIRST_WAIT_MS, signal, tell);
  }

  gather(body: RequestBody, request: ModelRequest, id: string): Promise<ServerResponse> {
    return new Promise((resolve, reject) => {
      const waiter = { id, body, request, resolve, reject, isSent: false };
      this.waiters.add(waiter);
      this.gathered.push(waiter);
      request.signal.addEventListener("abort", this.noteAbort);
    });
  }

  flush(): void {
    const gathered = this.gathered.splice(0).filter(({ request }) => !request.signal.aborted);
    if (gathered.length > 0) this.inBackground(async () => this.route(gathered));
  }

  /** The batches go on without this process. */
  close(): void {
    const { size } = this.tracker.running;
    this.controller.abort();
    if (size > 0) this.tell(`${counted(size, "batch", "batches")} not collected: run the same command again to resume`);
    try {
      if (!this.isCutShort) this.ledger.forgetAnswered();
    } catch (cause) {
      this.tell(messageOf(cause));
    }
  }

  private readonly noteAbort = (): void => {
    this.isCutShort = true;
  };

  private route(waiters: readonly Waiter[]): void {
    this.ledger.refresh();
    const byReceipt = new Map<Receipt, Waiter[]>();
    for (const waiter of waiters) {
      const receipt = this.ledger.take(waiter.id);
      const group = receipt === undefined ? this.unsent : (byReceipt.get(receipt) ?? []);
      if (receipt !== undefined) byReceipt.set(receipt, group);
      group.push(waiter);
    }
    for (const [receipt, group] of byReceipt) this.inBackground(() => this.resume(receipt, group));
    this.send();
  }

  private async resume(receipt: Receipt, group: readonly Waiter[]): Promise<void> {
    markSent(group, true);
    const following = this.resumed.get(receipt) ?? this.tracker.resume(receipt);
    this.resumed.set(receipt, following);
    const ended = await following;
    if (ended !== undefined && ended.batch.status !== "failed") this.deliver(group, receipt, ended);
    else this.putBack(group, receipt);
    this.send();
  }

  /** One file at a time, so that only one is in memory. */
  private send(): void {
    if (this.isSending) return;
    this.isSending = true;
    this.inBackground(async () => {
      try {
        // Under a quota, each batch takes all of it.
        while (this.unsent.length > 0 && !(this.quota.isKnown && this.tracker.running.size > 0)) await this.sendFile();
      } finally {
        this.isSending = false;
      }
    });
  }

  private async sendFile(): Promise<void> {
    if (this.quota.refusals > 0) await this.tracker.wait(this.quota.refusals);
    const isAlone = this.quota.isKnown;
    const lines = pack(this.unsent, this.settings.limits ?? OPENAI_LIMITS, this.quota.tokens);
    const group = this.unsent.splice(0, lines.length);
    const ids = group.map(({ id }) => id);
    const receipt = await this.tracker.submit(ids, lines);
    markSent(group, true);
    this.inBackground(async () => {
      const ended = await this.tracker.follow(receipt);
      if (ended.batch.status === "failed") {
        try {
          this.learnFrom(ended.batch, group, isAlone);
        } finally {
          this.putBack(group, receipt);
        }
      } else {
        this.quota.noteRun();
        this.deliver(group, receipt, ended);
      }
      this.send();
    });
  }

  /** Throws unless smaller batches, or later ones, may fare better than this one, none of which was run. */
  private learnFrom(batch: Batch, group: readonly Waiter[], wasAlone: boolean): void {
    const { isQueueFull, message } = reasonOf(batch);
    if (!isQueueFull || this.quota.refusals >= MOST_TRIES)
      throw new ModelError("fatal", `the server turned batch ${batch.id} away: ${this.address.redact(message)}`);
    this.quota.noteRefusal(message, tokensOf(group), wasAlone);
    this.tell(`the account's batch queue is full, so batches of ${grouped(this.quota.tokens)} tokens go one at a time`);
  }

  private putBack(group: readonly Waiter[], receipt: Receipt): void {
    markSent(group, false);
    this.ledger.discard(receipt);
    for (const waiter of group) this.unsent.push(waiter);
  }

  private deliver(group: readonly Waiter[], receipt: Receipt, ended: Ended): void {
    const [answered, failed]: [string[], string[]] = [[], []];
    this.isCutShort ||= ended.wasCancelled;
    for (const waiter of group) {
      const outcome = outcomeOf(waiter.id, ended);
      this.waiters.delete(waiter);
      (isAnswer(outcome) ? answered : failed).push(waiter.id);
      if (outcome instanceof ModelError) waiter.reject(outcome);
      else waiter.resolve(outcome);
    }
    this.ledger.noteOutcomes(receipt, answered, failed);
  }

  /** What fails here has been tried for long enough, so it ends every request, and all other work. */
  private inBackground(work: () => Promise<void>): void {
    work().catch((cause: unknown) => {
      this.controller.abort(cause);
      const first: unknown = this.controller.signal.reason;
      const hint = first instanceof ModelError ? first.details.hint : undefined;
      const unsent = new ModelError("fatal", messageOf(first), { hint, usage: NOTHING_USED });
      const sent = new ModelError("fatal", messageOf(first), { hint });
      for (const waiter of this.waiters) waiter.reject(waiter.isSent ? sent : unsent);
      this.waiters.clear();
      this.isCutShort = true;
    });
  }
}

function markSent(group: readonly Waiter[], isSent: boolean): void {
  for (const waiter of group) waiter.isSent = isSent;
}
