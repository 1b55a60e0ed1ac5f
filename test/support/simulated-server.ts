import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { decode, encode } from "gpt-tokenizer/encoding/o200k_base";
import type { JsonSchema } from "../../src/base/model.js";

export interface ChatBody {
  readonly messages: readonly { readonly role: string; readonly content: string }[];
  readonly max_tokens?: number;
  readonly max_completion_tokens?: number;
  readonly response_format?: { readonly json_schema?: { readonly schema: JsonSchema } };
  readonly [parameter: string]: unknown;
}

export interface SimulatedRequest {
  readonly prompt: string;
  readonly schema: JsonSchema | undefined;
  readonly cap: number;
  readonly body: ChatBody;
  readonly headers: IncomingHttpHeaders;
  /** Its place among the completion requests, from 0. */
  readonly index: number;
  /** The prompt in o200k, with the chat template. */
  readonly promptTokens: number;
  /** True when it did not fit the window, and so was refused without a call of `reply`. */
  readonly overflowed: boolean;
}

/** Any reply other than a plain, honest one. */
export interface SimulatedFault {
  readonly text?: string | null;
  readonly finishReason?: string;
  /** Replaces the true usage. `null` leaves it out. */
  readonly usage?: {
    readonly prompt_tokens: number;
    readonly completion_tokens: number;
    readonly [more: string]: unknown;
  } | null;
  /** More fields of the message, such as `refusal`. */
  readonly message?: object;
  readonly status?: number;
  readonly headers?: Record<string, string>;
  /** Replaces the whole body. A string is sent as it is. */
  readonly body?: unknown;
  /** Never answers. With "body", it sends the headers first. */
  readonly hang?: boolean | "body";
  /** Closes the connection without an answer. */
  readonly drop?: boolean;
}

export interface SimulatedServerOptions {
  /** Text longer than the request's cap is cut there, with the finish reason "length". */
  readonly reply: (request: SimulatedRequest) => string | SimulatedFault | Promise<string | SimulatedFault>;
  /** With a window, the server presents itself as vLLM: it lists the window, counts tokens and refuses an overflow. */
  readonly window?: number;
  /** False keeps the window a secret, though it is still enforced. */
  readonly listsWindow?: boolean;
  /** By default it lists one model, "simulated". */
  readonly models?: readonly string[];
  /** When set, any other key gets a 401. */
  readonly apiKey?: string;
  /** A loopback address other than 127.0.0.1. */
  readonly host?: string;
  /** JSON to serve at other paths, or in place of the built-in metadata. A number is a status with no content. */
  readonly routes?: Record<string, (body: ChatBody, headers: IncomingHttpHeaders) => unknown>;
}

export interface SimulatedServer {
  /** The base URL, ending in /v1. */
  readonly url: string;
  /** Completion requests only, in order of arrival. */
  readonly requests: readonly SimulatedRequest[];
  readonly peakInFlight: number;
  close(): Promise<void>;
}

export const TEMPLATE_TOKENS = 7;

const tokensOf = (text: string) => encode(text, { disallowedSpecial: new Set() });
const promptOf = (body: ChatBody): string => body.messages.map((message) => message.content).join("\n");
const countPrompt = (body: ChatBody) => tokensOf(promptOf(body)).length + TEMPLATE_TOKENS;

/** An OpenAI-compatible server on loopback, whose model is the function `reply`. */
export async function startSimulatedServer(options: SimulatedServerOptions): Promise<SimulatedServer> {
  const { window = Infinity, apiKey, host = "127.0.0.1" } = options;
  const routes: NonNullable<SimulatedServerOptions["routes"]> = { ...metadataRoutes(options), ...options.routes };
  const requests: SimulatedRequest[] = [];
  let inFlight = 0;
  let peakInFlight = 0;

  async function complete(body: ChatBody, headers: IncomingHttpHeaders, response: ServerResponse) {
    peakInFlight = Math.max(peakInFlight, ++inFlight);
    response.once("close", () => inFlight--);
    const cap = body.max_completion_tokens ?? body.max_tokens ?? Infinity;
    const promptTokens = countPrompt(body);
    const request: SimulatedRequest = {
      prompt: promptOf(body),
      schema: body.response_format?.json_schema?.schema,
      cap,
      body,
      headers,
      index: requests.length,
      promptTokens,
      overflowed: promptTokens + cap > window,
    };
    requests.push(request);
    const reply = request.overflowed ? overflow(request, window) : await options.reply(request);
    answer(response, request, typeof reply === "string" ? { text: reply } : reply);
  }

  const server = createServer(async (request, response) => {
    try {
      const path = request.url!.split("?")[0]!;
      const body = (request.method === "POST" ? await json(request) : {}) as ChatBody;
      if (apiKey !== undefined && request.headers.authorization !== `Bearer ${apiKey}`) {
        const message = `Incorrect API key provided: ${request.headers.authorization}`;
        send(response, 401, { error: { message, code: "invalid_api_key" } });
      } else if (path === "/v1/chat/completions") await complete(body, request.headers, response);
      else if (routes[path]) {
        const found = routes[path](body, request.headers);
        send(response, typeof found === "number" ? found : 200, typeof found === "number" ? {} : found);
      } else send(response, 404, { error: { message: `Nothing is served at ${path}` } });
    } catch (cause) {
      send(response, 400, { error: { message: `The simulation threw: ${String(cause)}` } });
    }
  });
  // A connection that the server closes for idleness can race with the next request, and add a retry to a test.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, host), "listening");

  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}/v1`,
    requests,
    get peakInFlight() {
      return peakInFlight;
    },
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function metadataRoutes(options: SimulatedServerOptions): Record<string, (body: ChatBody) => unknown> {
  const { window, listsWindow = true, models = ["simulated"] } = options;
  const list = (fields: object) => () => ({ object: "list", data: models.map((id) => ({ id, ...fields })) });
  if (window === undefined || !listsWindow) return { "/v1/models": list({}) };
  return {
    "/v1/models": list({ owned_by: "vllm", max_model_len: window }),
    "/tokenize": (body) => ({ count: countPrompt(body), max_model_len: window }),
  };
}

function overflow({ promptTokens, cap }: SimulatedRequest, window: number): SimulatedFault {
  const message = `This model's maximum context length is ${window} tokens, but the request has ${promptTokens} and asks for ${cap} more.`;
  return { status: 400, body: { error: { message, type: "BadRequestError", code: 400 } } };
}

function answer(response: ServerResponse, request: SimulatedRequest, reply: SimulatedFault) {
  const { status = 200, headers } = reply;
  if (reply.drop) response.destroy();
  else if (reply.hang === "body") response.writeHead(200, { "content-type": "application/json" }).write("{");
  else if (!reply.hang) {
    const usual = status === 200 ? completion(request, reply) : { error: { message: `Simulated ${status}` } };
    send(response, status, reply.body ?? usual, headers);
  }
}

function completion({ cap, promptTokens, body, index }: SimulatedRequest, reply: SimulatedFault) {
  const tokens = tokensOf(reply.text ?? "");
  const kept = tokens.slice(0, cap);
  const isCut = kept.length < tokens.length;
  const usage = {
    prompt_tokens: promptTokens,
    completion_tokens: kept.length,
    total_tokens: promptTokens + kept.length,
  };
  const content = isCut ? decode(kept) : reply.text === undefined ? "" : reply.text;
  return {
    id: `simulated-${index}`,
    object: "chat.completion",
    model: body.model,
    choices: [
      {
        index: 0,
        message: { role: "assistant", content, ...reply.message },
        finish_reason: reply.finishReason ?? (isCut ? "length" : "stop"),
      },
    ],
    usage: reply.usage === null ? undefined : (reply.usage ?? usage),
  };
}

function send(response: ServerResponse, status: number, body: unknown, headers: Record<string, string> = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}
