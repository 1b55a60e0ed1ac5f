import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { counted, grouped } from "../../diagnostics/wording.js";
import { ModelError } from "../../model/model.js";
import type { Batch, BatchApi } from "./api.js";
import { hasEnded, type Ended } from "./outcome.js";
import type { Receipt, Receipts } from "./receipts.js";

/** Every wait begins here and grows by half, up to `LONGEST_WAIT` times as long: a minute, by default. */
export const FIRST_WAIT_MS = 500;
export const LONGEST_WAIT = 120;

/** These outlast a quarter of an hour without a network. */
const MOST_TRIES = 26;
const MOST_TRIES_UNREACHED = 4;

/** Takes one file of requests to the server, and follows its batch to the end. */
export class Tracker {
  /** The batches that are at work on the server. */
  readonly running = new Set<string>();
  private wasReached = false;

  constructor(
    private readonly api: BatchApi,
    private readonly receipts: Receipts,
    private readonly firstWaitMs: number,
    private readonly signal: AbortSignal,
    private readonly tell: (notice: string) => void,
  ) {}

  async submit(requests: readonly string[], lines: readonly Buffer[]): Promise<Receipt> {
    const inputFile = await this.persist(() => this.api.upload(lines));
    const draft: Receipt = { name: `${randomUUID()}.json`, uploadedAt: Date.now(), inputFile, batch: null, requests };
    this.receipts.write(draft);
    const { id } = await this.persist(async (tries) => {
      // A failed try may have made the batch all the same.
      const found = tries > 1 ? await this.api.find(inputFile, draft.uploadedAt) : undefined;
      return found ?? this.api.create(inputFile);
    });
    this.tell(`sent batch ${id}, of ${counted(requests.length, "request")}`);
    return this.confirm(draft, id);
  }

  /** Finds out what became of a receipt whose run was stopped before the server answered. */
  async recover(receipt: Receipt): Promise<Receipt | undefined> {
    const id = receipt.batch ?? (await this.persist(() => this.api.find(receipt.inputFile, receipt.uploadedAt)))?.id;
    if (id === undefined) return void this.receipts.remove(receipt);
    this.tell(`resuming batch ${id}, of ${counted(receipt.requests.length, "request")}`);
    return receipt.batch === null ? this.confirm(receipt, id) : receipt;
  }

  async follow(id: string, { name }: Receipt, isFromEarlierRun: boolean): Promise<Ended> {
    this.running.add(id);
    let [told, wasCancelledBefore] = ["", false];
    for (let polls = 0; ; polls++) {
      const batch = await this.persist(() => this.api.retrieve(id));
      if (batch === undefined) {
        this.running.delete(id);
        throw new ModelError("fatal", `the server does not know batch ${id}`, {
          hint: `use the key that sent it, or delete ${this.receipts.pathOf(name)} to send its requests again`,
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

  private confirm(draft: Receipt, batch: string): Receipt {
    const receipt = { ...draft, batch };
    this.receipts.write(receipt);
    return receipt;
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
