/** Our count of queued tokens is not quite the server's. */
const MARGIN = 0.9;

/** However crowded the account's queue is, smaller batches than this share would take too many days. */
const LEAST_SHARE = 1 / 16;

/** The tokens that an account may have queued. The API does not give the figure until a batch exceeds it. */
export class Quota {
  /** For the next batch. */
  tokens = Infinity;
  /** Since a batch last ran. */
  refusals = 0;
  private stated: number | undefined;

  get isKnown(): boolean {
    return this.tokens < Infinity;
  }

  /** `wasAlone` means that no other batch of this run was queued, so that the room was taken by someone else's. */
  noteRefusal(message: string, tokens: number, wasAlone: boolean): void {
    const limit = Number(/limit: ([\d,]+)/i.exec(message)?.[1]?.replaceAll(",", ""));
    if (limit > 0) this.stated = limit * MARGIN;
    this.refusals++;
    if (this.stated !== undefined && !wasAlone) this.tokens = Math.min(this.tokens, this.stated);
    else this.tokens = Math.max(Math.min(this.tokens, tokens / 2), (this.stated ?? 0) * LEAST_SHARE);
  }

  noteRun(): void {
    this.refusals = 0;
    if (this.stated !== undefined) this.tokens = Math.min(this.stated, 2 * this.tokens);
  }
}
