import { grouped } from "../../base/diagnostics/wording.js";
import { ModelError, textOf, type ModelReply, type ModelRequest } from "../../base/model.js";
import { CannotOpen, NOTHING_USED, type OpenedModel } from "../opened-model.js";
import type { ModelSettings } from "../settings.js";
import { TokenPool } from "../token-pool.js";
import { OPENAI_HOST, parseAddress } from "./address.js";
import { classify, complaintIn, errorFrom, type Complaint } from "./complaint.js";
import { Connection, type ServerResponse } from "./connection.js";
import { Dialect, type RequestBody } from "./dialect.js";
import { discover, type Discovery } from "./discover.js";
import { isSharedContextFull, probablySharesContext } from "./llama-cpp.js";
import type { Profile } from "./profile.js";
import { readCompletion } from "./reply.js";
import { sizesOf, type Sizes } from "./sizes.js";
import { checkWholePromptRead } from "./truncation.js";

const DEFAULT_TIMEOUT_SECONDS = 600;

/** Takes one request to the server by another way than a plain POST. */
export type Carrier = (body: RequestBody, request: ModelRequest) => Promise<ServerResponse>;

export async function openServerModel(settings: ModelSettings, carrier?: Carrier): Promise<OpenedModel> {
  const address = parseAddress(settings.baseUrl, settings.apiKey);
  if (settings.purpose === "run" && address.host === OPENAI_HOST && address.authorization === undefined) {
    throw new CannotOpen("input/no-key", "a model of OpenAI's needs an API key, and none is set", {
      hint: "set OPENAI_API_KEY, or give --base-url for another server, or give a .gguf file as --model",
    });
  }
  const connection = new Connection(address);
  try {
    const discovery = await discover(connection, settings);
    const sizes = await sizesOf(discovery, settings);
    const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = settings;
    const post: Carrier = (body, { signal }) => connection.complete(body, timeoutSeconds, signal);
    const requester = new Requester(connection, discovery, sizes, carrier ?? post);
    const { name, profile } = discovery;
    return {
      name,
      identity: JSON.stringify({ server: address.baseUrl, model: name, weights: profile.weights }),
      ...sizes,
      concurrency: profile.slots,
      thinks: requester.dialect.thinks,
      readsO200k: profile.kind === "openai" && /^(ft:)?(gpt-4o|gpt-4\.|gpt-[5-9]|o\d)/.test(name),
      // Ollama passes a model tagged "cloud" on to a paid service.
      free: profile.kind === "llama.cpp" || (profile.kind === "ollama" && !name.endsWith("cloud")),
      complete: (request) => requester.complete(request),
      close: () => connection.close(),
    };
  } catch (cause) {
    await connection.close();
    throw cause;
  }
}

class Requester {
  readonly dialect: Dialect;
  private readonly profile: Profile;
  /** The window in the server's own tokens. */
  private readonly limit: number;
  private readonly sharedContext: TokenPool;

  constructor(
    private readonly connection: Connection,
    { name, profile }: Discovery,
    private readonly sizes: Sizes,
    private readonly carrier: Carrier,
  ) {
    this.dialect = new Dialect(name, profile);
    this.profile = profile;
    this.limit = profile.reportedWindow ?? Infinity;
    this.sharedContext = new TokenPool(probablySharesContext(profile) ? this.limit : Infinity);
  }

  async complete(request: ModelRequest): Promise<ModelReply> {
    const { tokens, isExact } = await this.measure(request);
    // Most replies are far shorter than their cap, so a prompt that leaves some room is still worth sending.
    const cap = isExact ? Math.min(request.cap, this.limit - tokens) : request.cap;
    if (cap < request.cap / 4) throw this.overflow(tokens, request.cap, NOTHING_USED);
    const reply = await this.sharedContext.hold(tokens + cap, request.signal, () => this.send({ ...request, cap }));
    if (reply.cutOff && cap < request.cap) throw this.overflow(tokens, request.cap, reply.usage);
    return reply;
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
    const { redact } = this.connection.address;
    const body = this.dialect.bodyFor(request);
    const response = await this.carrier(body, request);
    const complaint = complaintIn(response, redact);
    if (complaint !== undefined) throw this.answer(complaint, body);

    const { lostInThought, ...reply } = readCompletion(response.body, redact);
    checkWholePromptRead(textOf(request), reply.usage, this.profile);
    if (!lostInThought) return reply;
    const isWorthAnotherTry = this.dialect.tryWithoutThinking(body);
    if (reply.cutOff && !isWorthAnotherTry) return reply;
    throw new ModelError(isWorthAnotherTry ? "adapted" : "refused", "the model reasoned, and then gave no answer", {
      hint: "raise --max-reply, or use a model that does not reason",
      usage: reply.usage,
    });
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
    const error = classify(complaint);
    const parameter = error.kind === "overflow" ? undefined : this.dialect.adapt(sent, complaint);
    return parameter === undefined ? error : errorFrom(complaint, "adapted", `the server refused \`${parameter}\``);
  }

  private overflow(tokens: number, cap: number, usage: ModelReply["usage"]): ModelError {
    const smaller = Math.floor((0.9 * this.sizes.window * this.limit) / (tokens + cap));
    return new ModelError(
      "overflow",
      `the server counts ${grouped(tokens)} tokens in the prompt, which leaves no room for a reply of ` +
        `${grouped(cap)} in its window of ${grouped(this.limit)}`,
      { hint: `its tokenizer needs more tokens for this text than lamrun counts: try --window ${smaller}`, usage },
    );
  }
}
