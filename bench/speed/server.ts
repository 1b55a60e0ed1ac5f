import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { decode, encode } from "gpt-tokenizer/encoding/o200k_base";

export interface SimulatedModel {
  readonly latencyMs: number;
  readonly reply: (prompt: string) => string;
}

export interface Traffic {
  readonly calls: number;
  readonly promptBytes: number;
}

const LONGEST_SUMMARY = 300;

/** Replies with the start of the prompt: so large a share of it, up to the length of a short summary. */
export function summariser(share: number): SimulatedModel["reply"] {
  return (prompt) => {
    // Tokenising whole prompts would take a core from the client that is being timed.
    const tokens = encode(prompt.slice(0, (6 * LONGEST_SUMMARY) / share), { disallowedSpecial: new Set() });
    return decode(tokens.slice(0, Math.min(LONGEST_SUMMARY, Math.ceil(tokens.length * share))));
  };
}

/**
 * Serves a simulated model to one client, which is another process, and says what it was sent.
 * The tests' server would do far more for each call than the clients do, and so hide their cost.
 */
export async function serving<Result>(
  { latencyMs, reply }: SimulatedModel,
  client: (url: string) => Promise<Result>,
): Promise<Result & Traffic> {
  const traffic = { calls: 0, promptBytes: 0 };
  const estimate = (text: string): number => Math.ceil(Buffer.byteLength(text) / 4.4);

  async function completion({ messages }: { messages: { content: string }[] }): Promise<object> {
    const due = latencyMs > 0 ? sleep(latencyMs) : undefined;
    const prompt = messages.map(({ content }) => content).join("\n");
    traffic.calls++;
    traffic.promptBytes += Buffer.byteLength(prompt);
    const content = reply(prompt);
    await due;
    return {
      choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }],
      usage: { prompt_tokens: estimate(prompt), completion_tokens: Math.min(LONGEST_SUMMARY, estimate(content)) },
    };
  }

  const server = createServer(async (request, response) => {
    const isCall = request.url === "/v1/chat/completions";
    const body = isCall ? await completion((await json(request)) as never) : { data: [{ id: "simulated" }] };
    const status = isCall || request.url === "/v1/models" ? 200 : 404;
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  // A client that is busy tokenising must not find its connections closed.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    return { ...(await client(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`)), ...traffic };
  } finally {
    server.close();
    server.closeAllConnections();
  }
}
