import * as E from "fp-ts/lib/Either.js";
import { error, type Code, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { counted, grouped, shortened } from "../base/diagnostics/wording.js";
import { textOf } from "../base/model.js";
import { repairNote } from "../machine/replies/contract.js";
import { thinkingRoomOf } from "../machine/replies/models.js";
import { isWithinCap } from "../machine/replies/server-count.js";
import type { CallSpec } from "../machine/replies/call-spec.js";
import type { Text } from "../base/text/text.js";
import type { Value } from "../machine/values/value.js";
import { backoffMs } from "./backoff.js";
import { fittingWindow } from "./fitting-window.js";
import { valueOfReply } from "./recall.js";
import type { NoReply, Reply, Response } from "./request.js";
import { DEFAULT_RETRIES, type Retrying } from "./settings.js";
import { siteFieldsOf } from "./site-fields.js";

export type Ending =
  | { readonly kind: "answered"; readonly value: Value; readonly text: string }
  /** `failed` is this call's alone, and a program may catch it. `stopped` ends the run. */
  | { readonly kind: "failed" | "stopped"; readonly diagnostic: Diagnostic }
  | { readonly kind: "dropped" };

export interface Again {
  readonly kind: "again";
  readonly waitMs: number;
  /** How long every request to this model must wait. */
  readonly pauseMs: number;
}

const AT_ONCE: Again = { kind: "again", waitMs: 0, pauseMs: 0 };

/** A longer `Retry-After` is a daily quota, and nobody should watch a silent terminal for that. */
const LONGEST_PAUSE_MS = 15 * 60_000;

/** A server that has never answered is more likely off than busy. */
const RETRIES_UNREACHED = 3;

/** The requests for one prompt: what to send next, and what each response means. It does no I/O. */
export class Conversation {
  sent = 0;
  /** True for a call that does part of a failed one again, so that even its first request counts as a retry. */
  isRetry = false;
  /** What was wrong with the reply that is being repaired. */
  repairs: string | undefined;
  /** The room for thinking that the last request had. */
  sentRoom = 0;
  private retried = 0;

  constructor(
    readonly id: number,
    readonly spec: CallSpec,
    readonly prompt: Text,
    private readonly promptTokens: number,
    private readonly retrying: Retrying,
    /** Its key in the store. */
    readonly key?: string,
  ) {}

  /** Of the next request. */
  get cap(): number {
    return this.replyCap + thinkingRoomOf(this.spec.model);
  }

  private get replyCap(): number {
    const { firstCap, cap } = this.spec.contract;
    return this.repairs === undefined ? firstCap : cap;
  }

  /** Of the next request, by our count. */
  get inputTokens(): number {
    const { overhead, repair } = this.spec.contract;
    return this.promptTokens + overhead + (this.repairs === undefined ? 0 : repair);
  }

  /** What no tokenizer can exceed, since a token is at least a byte. A model that counts for itself needs no margin. */
  get inputCeiling(): number {
    if (this.spec.model.model.countTokens !== undefined) return this.inputTokens;
    return (
      this.inputTokens -
      this.promptTokens +
      Buffer.byteLength(textOf({ ...siteFieldsOf(this.spec), prompt: this.message }))
    );
  }

  get message(): string {
    const note = this.repairs === undefined ? "" : repairNote(this.repairs, this.spec.model.counter);
    return this.prompt.toString() + this.spec.contract.instruction + note;
  }

  after(response: Response, wasReached: boolean): Ending | Again {
    switch (response.kind) {
      case "reply":
        return this.afterReply(response);
      case "adapted":
        return this.maySend ? AT_ONCE : this.ended("failed", "model/failed", response);
      case "transient":
      case "rate-limit":
        return this.retry(response, this.retries) ?? this.ended("failed", "model/failed", response);
      case "unreachable": {
        const retries = wasReached ? this.retries : Math.min(this.retries, RETRIES_UNREACHED);
        return this.retry(response, retries) ?? this.ended("stopped", "model/unreachable", response);
      }
      case "overflow":
        return this.overflowed(response);
      case "fatal":
        return this.ended("stopped", "model/unusable", response);
      default:
        return this.ended("failed", "model/refused", response);
    }
  }

  private get retries(): number {
    return this.retrying.retries ?? DEFAULT_RETRIES;
  }

  /** The plan's worst case rests on this. */
  private get maySend(): boolean {
    return this.sent < this.retries + 2;
  }

  private afterReply(reply: Reply): Ending | Again {
    const { contract, model } = this.spec;
    const { text } = reply;
    // The model has been found to think since this request went, so it has not had a fair try.
    if (reply.cutOff && thinkingRoomOf(model) > this.sentRoom && this.maySend) return AT_ONCE;
    const cutOff = reply.cutOff || this.tookThinkingRoom(reply);
    const isVouched = (reply.usage?.outputTokens ?? Infinity) <= contract.cap;
    const decoded = cutOff ? E.left("it was too long, and was cut off") : valueOfReply(text, this.spec, isVouched);
    if (E.isRight(decoded)) return { kind: "answered", value: decoded.right, text };
    if (contract.layout !== undefined && this.repairs === undefined && this.maySend) {
      this.repairs = decoded.left;
      return AT_ONCE;
    }
    return {
      kind: "failed",
      diagnostic: cutOff ? cutOffAt(this.replyCap, this.sentRoom, text) : misfit(decoded.left, text),
    };
  }

  /** The plan rests on the cap, so an answer may not grow into room that the model did not use for thinking. */
  private tookThinkingRoom({ text, usage }: Reply): boolean {
    const isVouched = (usage?.outputTokens ?? Infinity) <= this.spec.contract.cap;
    return this.sentRoom > 0 && !isWithinCap(text, this.spec, isVouched);
  }

  private retry(failure: NoReply, retries: number): Ending | Again | undefined {
    const { kind, retryAfterMs } = failure;
    if (retryAfterMs !== undefined && retryAfterMs > LONGEST_PAUSE_MS) {
      const message = `${failure.message}, and it asks for a wait of ${counted(retryAfterMs / 60_000, "minute")}`;
      return this.ended("stopped", "model/rate-limit", { ...failure, message, hint: "try again after that time" });
    }
    if (this.retried >= retries || !this.maySend) return undefined;
    const backoff = backoffMs(this.retried++, this.retrying, kind === "transient");
    const pauseMs = retryAfterMs ?? (kind === "unreachable" ? backoff : 0);
    return { kind: "again", waitMs: Math.max(backoff, pauseMs), pauseMs };
  }

  private overflowed(failure: NoReply): Ending {
    const window = failure.limit && fittingWindow(failure.limit, this.inputTokens + this.replyCap, this.sentRoom);
    // A backend's cure that names a flag knows better.
    const isCured = !window || failure.hint?.includes("--");
    const hint = isCured ? failure.hint : [`give --window ${window}`, failure.hint].filter(Boolean).join(", or ");
    return this.ended("stopped", "limit/window", { ...failure, hint }, window);
  }

  private ended(kind: "failed" | "stopped", code: Code, { message, hint, cause }: NoReply, window?: number): Ending {
    const notes = this.sent > 1 ? [`it was tried ${grouped(this.sent)} times`] : [];
    return { kind, diagnostic: error(code, message, { hint, notes, cause, fittingWindow: window }) };
  }
}

function cutOffAt(cap: number, thinkingRoom: number, text: string): Diagnostic {
  const limit = `its cap of ${counted(cap, "token")}`;
  const hint = "raise the cap with `M {cap = …}`, or with `--max-reply` if the call gives none";
  if (text !== "")
    return error("model/cut-off", `the reply was cut off at ${limit}`, {
      notes: [`the reply began ${excerpt(text)}`],
      hint: `${hint}, or ask for a shorter reply${thinkingRoom > 0 ? ", or raise --thinking-room" : ""}`,
    });
  const room = thinkingRoom > 0 ? ` and ${grouped(thinkingRoom)} more` : "";
  return error("model/cut-off", `the model spent ${limit}${room} on reasoning, and gave no answer`, {
    hint: `${thinkingRoom > 0 ? "raise --thinking-room" : hint}, or use a model that does not reason`,
  });
}

function misfit(reason: string, text: string): Diagnostic {
  return error("model/bad-reply", `the reply did not fit its type: ${reason}`, {
    notes: [`the last reply was ${excerpt(text)}`],
    hint: "say more plainly in the prompt what is wanted, use a stronger model, or catch the failure with `attempt`",
  });
}

export function excerpt(text: string): string {
  return JSON.stringify(shortened(text, 120));
}
