import { grouped } from "../../base/diagnostics/wording.js";
import { ModelError, textOf, type ModelReply, type ModelRequest } from "../../base/model.js";
import { countO200k } from "../../base/text/counter.js";
import { NOTHING_USED } from "../opened-model.js";
import { TokenPool } from "../token-pool.js";
import type { Address } from "./address.js";
import { classify, complaintIn, errorFrom, type Complaint } from "./complaint.js";
import type { ServerResponse } from "./connection.js";
import type { Dialect } from "./dialect.js";
import type { RequestBody } from "./request-body.js";
import { isSharedContextFull, probablySharesContext } from "./llama-cpp.js";
import type { Profile } from "./profile.js";
import { readCompletion, type Completion } from "./reply.js";
import type { Sizes } from "./sizes.js";
import { TruncationWatch } from "./truncation.js";

/** Takes one request to the server, by a plain POST or in a batch. */
export type Carrier = (body: RequestBody, request: ModelRequest) => Promise<ServerResponse>;

/** Sends a model's requests, each within the server's context, and reads what comes back. */
export class Requester {
  /** The window in the server's own tokens. */
  private readonly limit: number;
  private readonly sharedContext: TokenPool;
  private readonly truncation: TruncationWatch;

  constructor(
    private readonly address: Address,
    private readonly profile: Profile,
    private readonly dialect: Dialect,
    private readonly sizes: Sizes,
    private readonly carrier: Carrier,
  ) {
    this.limit = profile.reportedWindow ?? Infinity;
    this.sharedContext = new TokenPool(probablySharesContext(profile) ? this.limit : Infinity);
    this.truncation = new TruncationWatch(profile);
  }

  async complete(request: ModelRequest): Promise<ModelReply> {
    const wanted = this.capWithinContext(request);
    const { tokens, isExact } = await this.measure({ ...request, cap: wanted });
    // Most replies are far shorter than their cap, so a prompt that leaves some room is still worth sending.
    const cap = isExact ? Math.min(wanted, this.limit - tokens) : wanted;
    if (cap < wanted / 4) throw this.overflow(tokens, wanted, NOTHING_USED);
    const reply = await this.sharedContext.hold(tokens + cap, request.signal, () =>
      this.truncation.send({ ...request, cap }, (sent) => this.send(sent)),
    );
    if (reply.cutOff && cap < wanted) throw this.overflow(tokens, wanted, reply.usage);
    if (reply.cutOff && reply.text === "" && wanted < request.cap)
      throw this.noRoomToThink(request.cap - wanted, reply.usage);
    return reply;
  }

  /** When thinking is found during a run, no room was set aside for it, so it gets what the prompt leaves. */
  private capWithinContext(request: ModelRequest): number {
    const { window, context, thinkingRoom, chatOverhead } = this.sizes;
    const { cap } = request;
    if (window + thinkingRoom <= context || cap <= thinkingRoom || !this.dialect.thinking.thinks) return cap;
    const left = context - chatOverhead - countO200k(textOf(request) + JSON.stringify(request.schema ?? ""));
    return Math.min(cap, Math.max(cap - thinkingRoom, left));
  }

  private async measure(request: ModelRequest): Promise<{ tokens: number; isExact: boolean }> {
    const { cap, signal } = request;
    // A token is at least a byte, so a short prompt is sure to fit, even beside one in every other slot.
    const most = Buffer.byteLength(textOf(request)) + this.sizes.chatOverhead;
    const isSureToFit = (most + cap) * (this.profile.slots ?? 1) <= this.limit;
    const exact = isSureToFit ? undefined : await this.profile.countPrompt?.(request, signal);
    return { tokens: exact ?? most, isExact: exact !== undefined };
  }

  private async send(request: ModelRequest): Promise<ModelReply> {
    const { thinking } = this.dialect;
    const body = this.dialect.bodyFor(request);
    const { isStarved, ...reply } = this.read(await this.carrier(body, request), body);
    thinking.noteTaken(body);
    if (!isStarved) return reply;
    const hasNewSwitch = thinking.noteStarved(body);
    if (reply.cutOff && !hasNewSwitch) return reply;
    throw new ModelError(hasNewSwitch ? "adapted" : "refused", "the model reasoned, and then gave no answer", {
      hint: "switch its reasoning off with --request-field, or use a model that does not reason",
      usage: reply.usage,
    });
  }

  private read(response: ServerResponse, sent: RequestBody): Completion {
    const { redact } = this.address;
    const complaint = complaintIn(response, redact);
    if (complaint === undefined) return readCompletion(response.body, redact);
    if (complaint.generated) return { ...complaint.generated, isStarved: complaint.generated.cutOff };
    throw this.answer(complaint, sent);
  }

  private answer(complaint: Complaint, sent: RequestBody): ModelError {
    if (isSharedContextFull(complaint)) {
      this.sharedContext.capacity = this.limit;
      return errorFrom(
        complaint,
        "transient",
        "the server's slots share one context, and it is full",
        "lower --concurrency",
      );
    }
    const error = classify(complaint, this.profile.reportedWindow);
    if (error.kind === "overflow") return error;
    const given = this.dialect.givenFieldIn(complaint);
    if (given !== undefined)
      return errorFrom(
        complaint,
        "fatal",
        `the server refused \`${given}\``,
        "change or leave out that --request-field",
      );
    const parameter = this.dialect.adapt(sent, complaint);
    return parameter === undefined ? error : errorFrom(complaint, "adapted", `the server refused \`${parameter}\``);
  }

  private noRoomToThink(lacking: number, usage: ModelReply["usage"]): ModelError {
    const { context, thinkingRoom } = this.sizes;
    return new ModelError("overflow", "the model thinks before it answers, and the prompt left it too little room", {
      hint: `give --thinking-room ${thinkingRoom}, so that pieces are cut to leave that much`,
      usage,
      limit: { allowed: context, requested: context + lacking },
    });
  }

  private overflow(tokens: number, cap: number, usage: ModelReply["usage"]): ModelError {
    const smaller = Math.floor((0.9 * this.sizes.window * this.limit) / (tokens + cap));
    return new ModelError(
      "overflow",
      `the server counts ${grouped(tokens)} tokens in the prompt, which leaves no room for a reply of ` +
        `${grouped(cap)} in its window of ${grouped(this.limit)}`,
      {
        hint: `its tokenizer needs more tokens for this text than lamrun counts: try --window ${smaller}`,
        usage,
        limit: { allowed: this.limit, requested: tokens + cap },
      },
    );
  }
}
