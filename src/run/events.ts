import type { Json, ModelErrorKind } from "../base/model.js";
import type { Origin } from "../base/text/text.js";

/** Requests sent are always `calls - cached + retries`. A call that a stopped run never began is not counted. */
export interface Usage {
  readonly calls: number;
  /** The calls that needed no request of their own. */
  readonly cached: number;
  /** Requests after a call's first, repairs included, and those that split a failed batch. */
  readonly retries: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** In dollars, or null when a model's price is not known. */
  readonly cost: number | null;
}

/** What one request was charged: the model's own figures, or its worst case when there are none. */
export type Charge = Pick<Usage, "inputTokens" | "outputTokens" | "cost">;

/** One branch of a fork, counted from 0. */
export interface Branch {
  readonly fork: number;
  readonly index: number;
}

/** Branches that run side by side, as in `map`. It is announced just before the first call inside it. */
export interface ForkEvent {
  readonly type: "fork";
  readonly fork: number;
  readonly parent: Branch | null;
  readonly label: string;
  readonly width: number;
}

/** The program has evaluated `M`. Calls are numbered from 1, and each ends with exactly one `done`. */
export interface CallEvent {
  readonly type: "call";
  readonly call: number;
  readonly parent: Branch | null;
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly model: string;
  readonly prompt: string;
  /** The words about the reply's shape that are sent after the prompt. Empty for plain text. */
  readonly instruction: string;
  /** Present when the call has a system prompt. */
  readonly system?: string;
  /** Where the prompt's first text from the input stands there. */
  readonly origin: Origin | null;
  /** Where each of them does, as for the rows of a batch. */
  readonly origins: readonly Origin[];
}

interface AboutRequest {
  readonly call: number;
  /** From 1, within the call. */
  readonly attempt: number;
}

export interface RequestEvent extends AboutRequest {
  readonly type: "request";
  readonly cap: number;
  /** In a repair, what was wrong with the last reply. */
  readonly repairs: string | null;
}

interface Charged extends AboutRequest, Charge {
  /** True when the model reported no usage, so that the charge is the request's worst case. */
  readonly isAssumed: boolean;
}

export interface ReplyEvent extends Charged {
  readonly type: "reply";
  readonly text: string;
  readonly cutOff: boolean;
}

/** A request brought no reply. */
export interface FailureEvent extends Charged {
  readonly type: "failure";
  readonly kind: ModelErrorKind | "aborted";
  readonly message: string;
}

export interface WaitEvent {
  readonly type: "wait";
  readonly call: number;
  /** `retry` holds back this call alone. `server` and `pace` (the limits a minute) hold back all of its model's. */
  readonly reason: "retry" | "server" | "pace";
  readonly ms: number;
}

export type CallOutcome =
  | { readonly outcome: "answered" | "cached"; readonly value: Json }
  | { readonly outcome: "failed"; readonly code: string; readonly message: string }
  /** The run stopped first, or an error elsewhere made the reply useless. */
  | { readonly outcome: "dropped" };

/** `usage` is the whole run's so far. */
export type DoneEvent = { readonly type: "done"; readonly call: number; readonly usage: Usage } & CallOutcome;

export type Happening = ForkEvent | CallEvent | RequestEvent | ReplyEvent | FailureEvent | WaitEvent | DoneEvent;

/** Plain JSON data. `time` is in milliseconds since the run began. */
export type RunEvent = Happening & { readonly time: number };
