import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { counted, grouped } from "../../base/diagnostics/wording.js";
import { ModelError } from "../../base/model.js";
import type { Batch, BatchApi } from "./api.js";
import type { Ledger } from "./ledger.js";
import { hasEnded, type Ended } from "./outcome.js";
import type { Receipt } from "./receipts.js";

/** Every wait begins here and grows by half, up to `LONGEST_WAIT` times as long: a minute, by default. */
export const FIRST_WAIT_MS = 500;
const LONGEST_WAIT = 120;

/** These outlast a quarter of an hour without a network. */
export const MOST_TRIES = 26;
const MOST_TRIES_UNREACHED = 4;

type Confirmed = Receipt & { readonly batch: string };

/** Takes one file of requests to the server, and follows its batch to the end. */
export class Tracker {
  /** The batches that are at work on the server. */
  readonly running = new Set<string>();
  private wasReached = false;

  constructor(
    private readonly api: BatchApi,
    private readonly ledger: Ledger,
    private readonly firstWaitMs: number,
    private readonly signal: AbortSignal,
    private readonly tell: (notice: string) => void,
  ) {}

  async submit(requests: readonly string[], lines: readonly Buffer[]): Promise<Confirmed> {
    const inputFile = await this.persist(() => this.api.upload(lines));
    const draft: Receipt = { name: `${randomUUID()}.json`, uploadedAt: Date.now(), inputFile, batch: null, requests };
    this.ledger.record(draft);
    const { id } = await this.persist(async (tries) => {
      // A failed try may have made the batch all the same.
      const found = tries > 1 ? await this.api.find(inputFile, draft.uploadedAt) : undefined;
      return found ?? this.api.create(inputFile);
    });
    this.tell(`sent batch ${id}, of ${counted(requests.length, "request")}`);
    this.ledger.record({ ...draft, batch: id });
    return { ...draft, batch: id };
  }

  /** Undefined when the receipt's run was stopped before the server had made a batch of its file. */
  async resume(receipt: Receipt): Promise<Ended | undefined> {
    const batch = receipt.batch ?? (await this.persist(() => this.api.find(receipt.inputFile, receipt.uploadedAt)))?.id;
    if (batch === undefined) return undefined;
    if (receipt.batch === null) this.ledger.record({ ...receipt, batch });
    this.tell(`resuming batch ${batch}`);
    return this.follow({ ...receipt, batch }, true);
  }

  async follow(receipt: Confirmed, isFromEarlierRun = false): Promise<Ended> {
    const { batch: id } = receipt;
    this.running.add(id);
    let [told, wasCancelledBefore] = ["", false];
    for (let polls = 0; ; polls++) {
      const batch = await this.persist(() => this.api.retrieve(id));
      if (batch === undefined) {
        this.running.delete(id);
        throw new ModelError("fatal", `the server does not know batch ${id}`, {
          hint: `use the key that sent it, or delete ${this.ledger.pathOf(receipt)} to send its requests again`,
        });
      }
      wasCancelledBefore ||= isFromEarlierRun && polls === 0 && batch.status.startsWith("cancel");
      const progress = progressOf(batch);
      if (progress !== told) this.tell((told = progress));
      if (hasEnded(batch)) {
        const results = await this.download(batch);
        this.running.delete(id);
        return { batch, ...results, wasCancelled: batch.status === "cancelled" && !wasCancelledBefore };
      }
      await this.wait(polls);
    }
  }

  wait(earlierWaits: number, atLeastMs = 0): Promise<void> {
    const ms = this.firstWaitMs * Math.min(1.5 ** earlierWaits, LONGEST_WAIT);
    return sleep(Math.max(ms, atLeastMs), undefined, { signal: this.signal });
  }

  private async download(batch: Batch): Promise<Pick<Ended, "lines" | "isWhole">> {
    const lines = new Map<string, unknown>();
    let isWhole = true;
    for (const file of [batch.error_file_id, batch.output_file_id]) {
      if (!file) continue;
      const found = await this.persist(() => this.api.results(file));
      if (found === undefined) this.tell(`the server no longer has ${file}, so its part of ${batch.id} is sent again`);
      isWhole &&= found !== undefined;
      for (const [id, line] of found ?? []) lines.set(id, line);
    }
    return { lines, isWhole };
  }

  /** None of these requests is billed, so they are tried again here and not by the run. */
  private async persist<T>(work: (tries: number) => Promise<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      try {
        const result = await work(tries);
        this.wasReached = true;
        return result;
      } catch (cause) {
        if (!(cause instanceof ModelError)) throw cause;
        const { kind, message, details } = cause;
        const mayPass = kind === "transient" || kind === "rate-limit" || kind === "unreachable";
        this.wasReached ||= kind !== "unreachable";
        if (!mayPass || tries >= (this.wasReached ? MOST_TRIES : MOST_TRIES_UNREACHED))
          throw new ModelError("fatal", message, { hint: details.hint });
        if (tries === 2) this.tell(`${message}; trying again`);
        await this.wait(tries, Math.min(details.retryAfterMs ?? 0, 3_600_000));
      }
    }
  }
}

function progressOf({ id, status, request_counts: counts }: Batch): string {
  const state = `batch ${id}: ${status.replace("_", " ")}`;
  if (!counts?.total) return state;
  const failed = counts.failed > 0 ? `, ${grouped(counts.failed)} not` : "";
  return `${state}, ${grouped(counts.completed)} of ${grouped(counts.total)} answered${failed}`;
}
