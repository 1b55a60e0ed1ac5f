import { Receipts, type Receipt } from "./receipts.js";

/** What a run knows of the receipts: which requests earlier runs sent, and which it has no more use for. */
export class Ledger {
  private readonly files: Receipts;
  private readonly byName = new Map<string, Receipt>();
  private readonly unasked = new Map<string, Receipt>();
  private readonly answered = new Set<string>();

  constructor(cacheFolder: string) {
    this.files = new Receipts(cacheFolder);
  }

  pathOf({ name }: Receipt): string {
    return this.files.pathOf(name);
  }

  refresh(): void {
    for (const receipt of this.files.readNew()) {
      this.byName.set(receipt.name, receipt);
      for (const id of receipt.requests) this.unasked.set(id, receipt);
    }
  }

  /** The receipt of another run that holds this request. It is given once: to be asked again, it must have failed. */
  take(id: string): Receipt | undefined {
    const receipt = this.unasked.get(id);
    this.unasked.delete(id);
    return receipt;
  }

  record(receipt: Receipt): void {
    this.files.write(receipt);
    this.byName.set(receipt.name, receipt);
  }

  discard({ name }: Receipt): void {
    this.byName.delete(name);
    this.files.remove({ name });
  }

  /** Failed requests are struck out at once, so that a resumed run sends them and does not meet the failure again. */
  noteOutcomes({ name }: Receipt, answered: readonly string[], failed: readonly string[]): void {
    for (const id of answered) this.answered.add(id);
    const receipt = this.byName.get(name);
    if (receipt !== undefined) this.strike(receipt, new Set(failed));
  }

  /** Only for a run that will not be resumed: a reply that needed repair is in no cache, and would be asked again. */
  forgetAnswered(): void {
    for (const receipt of this.byName.values()) this.strike(receipt, this.answered);
  }

  private strike(receipt: Receipt, ids: ReadonlySet<string>): void {
    const requests = receipt.requests.filter((id) => !ids.has(id));
    if (requests.length === 0) this.discard(receipt);
    else if (requests.length < receipt.requests.length) this.record({ ...receipt, requests });
  }
}
