import type { Pacing } from "./settings.js";

const MINUTE = 60_000;

/** Keeps every sixty seconds within the user's limits on requests and tokens. */
export class Pace {
  private lastSentAt = -Infinity;
  private readonly recent: { readonly sentAt: number; readonly tokens: number }[] = [];
  private recentTokens = 0;

  constructor(private readonly limits: Pacing) {}

  /** Requests are spread evenly, because servers often enforce a minute's limit second by second. */
  earliest(tokens: number): number {
    const { requestsPerMinute = Infinity, tokensPerMinute = Infinity } = this.limits;
    let earliest = this.lastSentAt + MINUTE / requestsPerMinute;
    let excess = this.recentTokens + tokens - tokensPerMinute;
    for (const request of this.recent) {
      if (excess <= 0) break;
      excess -= request.tokens;
      earliest = Math.max(earliest, request.sentAt + MINUTE);
    }
    return earliest;
  }

  record(tokens: number, now: number): void {
    this.lastSentAt = now;
    if (this.limits.tokensPerMinute === undefined) return;
    this.recent.push({ sentAt: now, tokens });
    this.recentTokens += tokens;
    while ((this.recent[0]?.sentAt ?? now) + MINUTE <= now) this.recentTokens -= this.recent.shift()?.tokens ?? 0;
  }
}
