import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { grouped } from "../base/diagnostics/wording.js";
import type { Model } from "../base/model.js";
import { thinkingRoomOf } from "../machine/replies/models.js";
import { Audit } from "./audit.js";
import { chargeFor, tokensIn, type Budget } from "./budget.js";
import type { Conversation, Ending } from "./conversation.js";
import type { Charge } from "./events.js";
import { Lane } from "./lane.js";
import type { Reporter } from "./reporter.js";
import { request, type NoReply, type Response } from "./request.js";
import type { Pacing, Retrying } from "./settings.js";
import { siteFieldsOf } from "./site-fields.js";

interface Flight {
  readonly call: Conversation;
  /** By the best count that we have. It is the charge when the model reports none. */
  readonly worst: Charge;
  /** By any tokenizer. The budget holds this much until the response comes. */
  readonly held: Charge;
  readonly sentAt: number;
  /** Each request has its own, since clients leave listeners on the signals that they are given. */
  readonly controller: AbortController;
}

export interface Client {
  isWanted(call: Conversation): boolean;
  onEnd(call: Conversation, ending: Ending): void;
  /** A response is ready for `collect`. */
  onArrival(): void;
}

/** Sends the calls' requests, as fast as the models and the budget allow. It acts only when it is told to. */
export class Dispatcher {
  readonly audit = new Audit();
  private readonly lanes = new Map<Model, Lane>();
  private readonly flights = new Set<Flight>();
  private readonly arrivals: (readonly [Flight, Response])[] = [];
  private readonly pacedCalls = new WeakSet<Conversation>();

  constructor(
    private readonly settings: Pacing & Retrying,
    private readonly budget: Budget,
    private readonly reporter: Reporter | undefined,
    private readonly client: Client,
  ) {}

  get inFlight(): number {
    return this.flights.size;
  }

  add(call: Conversation): void {
    this.laneOf(call).add(call);
  }

  /** Sends all that may be sent now. Gives the time at which more may be, if no response comes first. */
  dispatch(isStopped: () => boolean): number {
    let wakeAt = Infinity;
    for (const lane of this.lanes.values()) wakeAt = Math.min(wakeAt, this.dispatchFrom(lane, isStopped));
    return wakeAt;
  }

  flush(): void {
    for (const model of this.lanes.keys()) model.flush?.();
  }

  /** Acts on the responses that have arrived. */
  collect(): void {
    for (const [flight, response] of this.arrivals.splice(0)) this.land(flight, response);
  }

  /** Gives up on the requests in flight, without waiting for a model that ignores its signal. They may be billed. */
  abort(): void {
    const flights = [...this.flights];
    this.flights.clear();
    for (const { controller } of flights) controller.abort();
    for (const { call, worst, held } of flights) {
      this.budget.settle(held, worst);
      const about = { call: call.id, attempt: call.sent, ...worst };
      this.reporter?.tell({
        type: "failure",
        ...about,
        kind: "aborted",
        isAssumed: true,
        message: "the run ended first",
      });
    }
  }

  private laneOf({ spec }: Conversation): Lane {
    const { model } = spec.model;
    const lane = this.lanes.get(model) ?? new Lane(model, this.settings);
    this.lanes.set(model, lane);
    return lane;
  }

  private dispatchFrom(lane: Lane, isStopped: () => boolean): number {
    while (lane.hasRoom && !isStopped()) {
      const now = performance.now();
      const call = lane.next(now);
      if (call === undefined) return lane.nextReturnAt;
      const worst = chargeFor(call.spec.model.price, {
        inputTokens: this.audit.mostInput(call),
        outputTokens: call.cap,
      });
      const ending = this.endingUnsent(call, worst);
      if (ending !== undefined) {
        lane.removeNext(now);
        this.client.onEnd(call, ending);
        continue;
      }
      if (lane.pausedUntil > now) return lane.pausedUntil;
      const pacedUntil = lane.pace.earliest(tokensIn(worst));
      if (pacedUntil > now) {
        this.tellPaced(call, pacedUntil - now);
        return pacedUntil;
      }
      const held = this.heldFor(call, worst);
      if (this.inFlight > 0 && !this.budget.fitsNow(held)) break;
      lane.removeNext(now);
      this.send(lane, { call, worst, held, sentAt: now, controller: new AbortController() });
    }
    return Infinity;
  }

  /** Near a limit, requests therefore go one at a time, and a tokenizer that we do not have cannot multiply an error. */
  private heldFor(call: Conversation, worst: Charge): Charge {
    if (!this.budget.limitsTokens || call.spec.model.model.readsO200k) return worst;
    return chargeFor(call.spec.model.price, { ...worst, inputTokens: Math.max(worst.inputTokens, call.inputCeiling) });
  }

  private endingUnsent(call: Conversation, worst: Charge): Ending | undefined {
    if (!this.client.isWanted(call)) return { kind: "dropped" };
    const diagnostic = this.budget.refusal(worst) ?? overMinute(tokensIn(worst), this.settings);
    return diagnostic && { kind: "stopped", diagnostic };
  }

  private tellPaced(call: Conversation, ms: number): void {
    if (this.reporter === undefined || this.pacedCalls.has(call)) return;
    this.pacedCalls.add(call);
    this.reporter.tell({ type: "wait", call: call.id, reason: "pace", ms: Math.ceil(ms) });
  }

  private send(lane: Lane, flight: Flight): void {
    const { call, worst, held, sentAt, controller } = flight;
    const { cap, spec, key } = call;
    this.budget.reserve(held, call.sent++ === 0 && !call.isRetry);
    call.sentRoom = thinkingRoomOf(spec.model);
    this.flights.add(flight);
    this.pacedCalls.delete(call);
    lane.inFlight++;
    lane.pace.record(tokensIn(worst), sentAt);
    this.reporter?.tell({ type: "request", call: call.id, attempt: call.sent, cap, repairs: call.repairs ?? null });
    const asked = { ...siteFieldsOf(spec), prompt: call.message, cap, signal: controller.signal, key };
    void request(spec.model.model, asked).then((response) => {
      this.arrivals.push([flight, response]);
      this.client.onArrival();
    });
  }

  private land(flight: Flight, response: Response): void {
    const { call, worst, held, sentAt } = flight;
    const { usage } = response;
    const charge = usage ? chargeFor(call.spec.model.price, usage) : worst;
    this.flights.delete(flight);
    this.budget.settle(held, charge);
    this.audit.check(call, response);
    this.reporter?.tell({
      ...(response.kind === "reply"
        ? { type: "reply", text: response.text, cutOff: response.cutOff }
        : { type: "failure", kind: response.kind, message: response.message }),
      call: call.id,
      attempt: call.sent,
      ...charge,
      isAssumed: !usage,
    });

    const [lane, now] = [this.laneOf(call), performance.now()];
    lane.noteResponse(response, sentAt, now);
    const next =
      response.kind === "rate-limit" && lane.isShutOut ? shutOut(response) : call.after(response, lane.wasReached);
    if (next.kind !== "again") return this.client.onEnd(call, next);
    const { waitMs, pauseMs } = next;
    lane.pauseUntil(now + pauseMs);
    lane.addAgain(call, now + waitMs);
    if (waitMs > 0) {
      const paused = lane.pausedUntil - now;
      const [reason, ms] = paused > 0 ? (["server", paused] as const) : (["retry", waitMs] as const);
      this.reporter?.tell({ type: "wait", call: call.id, reason, ms: Math.round(ms) });
    }
  }
}

function shutOut({ message, cause }: NoReply): Ending {
  const notes = ["the server went on turning every request away, however long lamrun waited"];
  return { kind: "stopped", diagnostic: error("model/rate-limit", message, { notes, hint: "try again later", cause }) };
}

function overMinute(tokens: number, { tokensPerMinute = Infinity }: Pacing): Diagnostic | undefined {
  if (tokens <= tokensPerMinute) return undefined;
  const message = `one request may use ${grouped(tokens)} tokens, but the limit is ${grouped(tokensPerMinute)} a minute`;
  return error("limit/rate", message, { hint: "raise the limit, or give a --window below it" });
}
