import { ModelError } from "../../base/model.js";
import { at, positiveAt, textAt } from "../json.js";
import { NOTHING_USED } from "../opened-model.js";
import type { ServerResponse } from "../server/connection.js";
import type { Batch } from "./api.js";

/** A batch that has ended, with the lines of its output and error files. */
export interface Ended {
  readonly batch: Batch;
  readonly lines: ReadonlyMap<string, unknown>;
  /** False when a file was gone, so that a request with no line may have been answered and billed. */
  readonly isWhole: boolean;
  /** True when it was cancelled while this run waited for it. */
  readonly wasCancelled: boolean;
}

const NO_HEADERS = new Headers();
const NEVER_RUN = ["batch_expired", "batch_cancelled"];

export function hasEnded({ status }: Batch): boolean {
  return ["completed", "expired", "cancelled", "failed"].includes(status);
}

/** What became of one request. A line with a response is read just as a direct response would be. */
export function outcomeOf(id: string, { batch, lines, isWhole, wasCancelled }: Ended): ServerResponse | ModelError {
  const line = lines.get(id);
  const status = positiveAt(line, "response", "status_code");
  if (status !== undefined) return { status, headers: NO_HEADERS, body: at(line, "response", "body") };

  const code = textAt(line, "error", "code");
  const wasNeverRun = line === undefined ? isWhole && batch.status !== "completed" : NEVER_RUN.includes(code ?? "");
  if (wasNeverRun && wasCancelled)
    return new ModelError("fatal", `batch ${batch.id} was cancelled`, {
      hint: "run the same command again to send the rest",
      usage: NOTHING_USED,
    });
  if (wasNeverRun)
    return new ModelError("transient", `batch ${batch.id} ended (${batch.status}) before it reached this request`, {
      usage: NOTHING_USED,
    });
  // An error with no status is told apart by its code and words, as one inside a 200 is.
  if (at(line, "error")) return { status: 200, headers: NO_HEADERS, body: { error: at(line, "error") } };
  return new ModelError("transient", `the results of batch ${batch.id} have nothing for this request`);
}

export function isAnswer(outcome: ServerResponse | ModelError): boolean {
  return !(outcome instanceof ModelError) && outcome.status === 200 && !at(outcome.body, "error");
}

/** Why a batch failed its validation. None of it was run. */
export function reasonOf(batch: Batch): { readonly isQueueFull: boolean; readonly message: string } {
  const first = at(batch, "errors", "data", 0);
  return {
    isQueueFull: textAt(first, "code") === "token_limit_exceeded",
    message: textAt(first, "message") ?? textAt(first, "code") ?? "the server gave no reason",
  };
}
