import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

export interface Line {
  readonly custom_id: string;
  readonly method: string;
  readonly url: string;
  readonly body: { readonly model: string; readonly messages: { content: string }[]; readonly [more: string]: unknown };
  readonly prompt: string;
}

/** A reply's text, an error response, or `undefined` for a request that the batch never reached. */
export type Result = string | { readonly status: number; readonly error: object } | undefined;

type BatchObject = Record<string, unknown> & { status: string };

export interface SimulatedBatch {
  readonly object: BatchObject;
  readonly lines: readonly Line[];
  /** Until it is called, the batch stays in progress. */
  end(status?: "completed" | "expired" | "cancelled", reply?: (line: Line) => Result): void;
}

export interface Options {
  readonly reply?: (line: Line, batch: number) => Result;
  /** Whether a batch waits for the test to end it. Otherwise it ends at its second poll. */
  readonly holds?: (batch: number) => boolean;
  readonly queuedTokens?: number;
  readonly apiKey?: string;
  /** A status to answer with, or "drop" to do the work and then close the connection, or "hang" never to answer. */
  readonly fault?: (route: string) => number | "drop" | "hang" | undefined;
}

const ENDPOINT = "/v1/chat/completions";
const tokensOf = (lines: readonly Line[]) => lines.reduce((sum, { prompt }) => sum + countTokens(prompt) + 7, 0);
const problem = (status: number, message: string) => [status, { error: { message, type: "invalid_request_error" } }];

/** OpenAI's Files and Batches endpoints as they are documented, on loopback. Its model is the function `reply`. */
export async function startSimulatedBatches(options: Options = {}) {
  const { reply = ({ prompt }) => `re ${prompt}`, holds = () => false, queuedTokens = Infinity, apiKey } = options;
  const files = new Map<string, string>();
  const batches: SimulatedBatch[] = [];
  /** The prompts that the model answered, and so that were billed. */
  const billed: string[] = [];
  let fileCount = 0;

  function store(content: string) {
    files.set(`file-${++fileCount}`, content);
    return `file-${fileCount}`;
  }

  function invalidity(lines: readonly Line[], bytes: number) {
    const queued = batches.filter(({ object }) => /^(validating|in_progress)$/.test(object.status));
    if (lines.length > 50_000 || bytes > 200_000_000)
      return { code: "too_many_tasks", message: "The file is too large." };
    if (new Set(lines.map(({ custom_id }) => custom_id)).size < lines.length)
      return { code: "duplicate_custom_id", message: "A custom_id is not unique." };
    if (
      lines.some(({ method, url, body }) => method !== "POST" || url !== ENDPOINT || body.model !== lines[0].body.model)
    )
      return { code: "invalid_request", message: "A line does not match the batch." };
    if (lines[0].body.model === "no-batches")
      return { code: "model_not_found", message: "The model is not supported." };
    if (queuedTokens === Infinity || tokensOf([...lines, ...queued.flatMap((batch) => batch.lines)]) <= queuedTokens)
      return undefined;
    const limit = queuedTokens.toLocaleString("en-US");
    return { code: "token_limit_exceeded", message: `Enqueued token limit reached. Limit: ${limit} enqueued tokens.` };
  }

  function create({ input_file_id, endpoint, completion_window }: Record<string, string>) {
    const content = files.get(input_file_id!);
    if (content === undefined || endpoint !== ENDPOINT || completion_window !== "24h")
      return problem(400, "Bad batch.");
    const lines = content
      .trimEnd()
      .split("\n")
      .map((text) => JSON.parse(text));
    for (const line of lines) line.prompt = line.body.messages[0].content;
    const [index, invalid] = [batches.length, invalidity(lines, Buffer.byteLength(content))];
    const object: BatchObject = {
      id: `batch_${index}`,
      object: "batch",
      input_file_id,
      created_at: Math.floor(Date.now() / 1000),
      status: "validating",
      output_file_id: null,
      error_file_id: null,
      request_counts: { total: 0, completed: 0, failed: 0 },
    };
    const answer = { ...object };
    if (invalid) Object.assign(object, { status: "failed", errors: { object: "list", data: [invalid] } });

    const end: SimulatedBatch["end"] = (status = "completed", resultOf = (line) => reply(line, index)) => {
      // The results are in no promised order.
      const results = lines.toReversed().map((line) => resultLine(line, resultOf(line), status));
      const fileOf = (some: object[]) =>
        some.length ? store(some.map((one) => `${JSON.stringify(one)}\n`).join("")) : null;
      const [good, bad] = [true, false].map((ok) =>
        results.filter(({ response }) => (response?.status_code === 200) === ok),
      );
      const request_counts = { total: lines.length, completed: good!.length, failed: bad!.length };
      Object.assign(object, { status, request_counts, output_file_id: fileOf(good!), error_file_id: fileOf(bad!) });
    };
    batches.push({ object, lines, end });
    return [200, answer];
  }

  function resultLine(line: Line, result: Result, status: string) {
    const { custom_id } = line;
    if (result === undefined)
      return { custom_id, response: null, error: { code: `batch_${status}`, message: "Not run." } };
    if (typeof result === "object")
      return { custom_id, response: { status_code: result.status, body: { error: result.error } }, error: null };
    billed.push(line.prompt);
    const choices = [{ index: 0, message: { role: "assistant", content: result }, finish_reason: "stop" }];
    const usage = { prompt_tokens: tokensOf([line]), completion_tokens: countTokens(result) };
    return { custom_id, response: { status_code: 200, body: { choices, usage } }, error: null };
  }

  function poll(index: number) {
    const batch = batches[index];
    if (batch === undefined) return problem(404, "No such batch.");
    if (batch.object.status === "validating") batch.object.status = "in_progress";
    else if (batch.object.status === "in_progress" && !holds(index)) batch.end();
    return [200, batch.object];
  }

  async function route(request: IncomingMessage, name: string, url: URL) {
    const body = new Response(await buffer(request), { headers: request.headers as Record<string, string> });
    if (apiKey && request.headers.authorization !== `Bearer ${apiKey}`)
      return problem(401, `Incorrect API key provided: ${request.headers.authorization}`);
    if (name === "GET /v1/models") return [200, { data: [{ id: "simulated" }] }];
    if (name === "POST /v1/files") {
      const form = await body.formData();
      const file = form.get("file") as File;
      if (form.get("purpose") !== "batch" || !file.name.endsWith(".jsonl")) return problem(400, "Bad file.");
      return [200, { id: store(await file.text()), object: "file", purpose: "batch" }];
    }
    if (name === "POST /v1/batches") return create((await body.json()) as Record<string, string>);
    if (name === "GET /v1/batches") {
      // One to a page, so that a client must turn the pages.
      const all = batches.map(({ object }) => object).reverse();
      const rest = all.slice(all.findIndex(({ id }) => id === url.searchParams.get("after")) + 1);
      return [200, { object: "list", data: rest.slice(0, 1), has_more: rest.length > 1 }];
    }
    const batch = /^GET \/v1\/batches\/batch_(\d+)$/.exec(name)?.[1];
    if (batch !== undefined) return poll(Number(batch));
    const content = files.get(/^GET \/v1\/files\/(.+)\/content$/.exec(name)?.[1] ?? "");
    return content === undefined ? problem(404, `Nothing is served at ${name}`) : [200, content];
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url!, "http://127.0.0.1");
    const name = `${request.method} ${url.pathname}`;
    const fault = options.fault?.(name);
    const [status, body] =
      typeof fault === "number"
        ? problem(fault, `Simulated ${fault}`)
        : await route(request, name, url).catch((cause) => problem(400, `The simulation threw: ${cause}`));
    if (fault === "drop") response.destroy();
    else if (fault === "hang") return;
    else if (typeof body === "string") response.writeHead(status).end(body);
    else response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    files,
    batches,
    billed,
    sizes: () => batches.map(({ lines }) => lines.length),
    close: () =>
      new Promise<void>((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
