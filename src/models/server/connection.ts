import OpenAI, { APIError } from "openai";
import type { Dispatcher } from "undici";
import { ModelError } from "../../base/model.js";
import { parseOrText, textAt } from "../json.js";
import { NOTHING_USED } from "../opened-model.js";
import { messageOf, rootCause } from "../wording.js";
import type { Address } from "./address.js";
import { clientOptions, patientDispatcher } from "./client.js";

export interface ServerResponse {
  readonly status: number;
  readonly headers: Headers;
  /** Parsed JSON, or else the text. */
  readonly body: unknown;
}

const METADATA_SECONDS = 15;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const BROKEN_MIDWAY = /^(ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_|HPE_)/;

/** The stock client keeps only a body's `error` field, and some servers explain themselves outside it. */
class WholeErrorClient extends OpenAI {
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return new APIError(status, { body: body ?? text }, undefined, headers);
  }
}

/** HTTP to one server. Any status is a response; only the lack of one is thrown. */
export class Connection {
  private readonly agent: Dispatcher;
  private readonly client: OpenAI;

  constructor(readonly address: Address) {
    this.agent = patientDispatcher(address);
    this.client = new WholeErrorClient({ ...clientOptions(address, this.agent), timeout: LONGEST_TIMER_MS });
  }

  complete(body: object, seconds: number, signal: AbortSignal): Promise<ServerResponse> {
    return this.send("/chat/completions", body, seconds, signal);
  }

  embed(body: object, seconds: number, signal: AbortSignal): Promise<ServerResponse> {
    return this.send("/embeddings", body, seconds, signal);
  }

  async listModels(signal: AbortSignal | undefined): Promise<ServerResponse> {
    const response = await this.send("/models", undefined, METADATA_SECONDS, signal);
    const key = /^Bearer (.+)/.exec(this.address.authorization ?? "")?.[1];
    if (response.status !== 401 || key === undefined) return response;
    // Anthropic takes a Bearer key for completions, but may want its own headers here.
    const headers = { Authorization: null, "x-api-key": key, "anthropic-version": "2023-06-01" };
    const second = await this.send("/models", undefined, METADATA_SECONDS, signal, headers);
    return second.status === 200 ? second : response;
  }

  /** Asks an endpoint beside /v1 that only some servers have, so a failure means just "not known". */
  async lookUp(path: string, body: object | undefined, signal: AbortSignal | undefined): Promise<unknown> {
    try {
      const response = await this.send(this.address.rootUrl + path, body, METADATA_SECONDS, signal);
      return response.status === 200 ? response.body : undefined;
    } catch (cause) {
      if (cause instanceof ModelError) return undefined;
      throw cause;
    }
  }

  close(): Promise<void> {
    return this.agent.destroy();
  }

  private async send(
    path: string,
    body: object | undefined,
    seconds: number,
    signal: AbortSignal | undefined,
    ownHeaders?: Readonly<Record<string, string | null>>,
  ): Promise<ServerResponse> {
    // The client's own timeout stops at the headers, and a body can hang too.
    const deadline = new AbortController();
    const giveUp = (): void => deadline.abort();
    const timer = setTimeout(giveUp, Math.min(seconds * 1000, LONGEST_TIMER_MS));
    const options = { signal: deadline.signal, headers: ownHeaders };
    // `AbortSignal.any` is slow, and on Node 20 it leaks.
    signal?.addEventListener("abort", giveUp);
    try {
      signal?.throwIfAborted();
      const pending = body ? this.client.post(path, { ...options, body }) : this.client.get(path, options);
      const response = await pending.asResponse();
      return { status: response.status, headers: response.headers, body: parseOrText(await response.text()) };
    } catch (cause) {
      signal?.throwIfAborted();
      if (deadline.signal.aborted) {
        throw new ModelError("transient", `${this.address.baseUrl} timed out: no reply in ${seconds} s`);
      }
      if (cause instanceof APIError && cause.status !== undefined) {
        const { status, headers, error } = cause as APIError<number, Headers, { body: unknown }>;
        return { status, headers, body: error.body };
      }
      throw this.networkError(rootCause(cause));
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", giveUp);
    }
  }

  private networkError(cause: unknown): ModelError {
    const { baseUrl, redact } = this.address;
    const reason = redact(messageOf(cause));
    if (BROKEN_MIDWAY.test(textAt(cause, "code") ?? "")) {
      return new ModelError("transient", `the connection to ${baseUrl} broke: ${reason}`);
    }
    return new ModelError("unreachable", `cannot reach ${baseUrl}: ${reason}`, {
      hint: "check that the server is running, and that --base-url or OPENAI_BASE_URL is its address",
      usage: NOTHING_USED,
    });
  }
}
