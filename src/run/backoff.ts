import type { Retrying } from "./settings.js";

const FIRST_BACKOFF_MS = 500;

/** The default retries then outlast a limit that is counted by the minute, or a server's restart. */
const MOST_DOUBLINGS = 6;

/** A server that answers with errors is up, and a long wait would only put off the bad news. */
const MOST_DOUBLINGS_ON_ERROR = 4;

export function backoffMs(earlierWaits: number, retrying: Retrying, isError = false): number {
  const doublings = Math.min(earlierWaits, isError ? MOST_DOUBLINGS_ON_ERROR : MOST_DOUBLINGS);
  // Calls that failed together should not all come back together.
  return (retrying.backoffMs ?? FIRST_BACKOFF_MS) * 2 ** doublings * (1 - Math.random() / 4);
}
