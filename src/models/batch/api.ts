import OpenAI, { APIError, toFile } from "openai";
import type { Batch } from "openai/resources/batches";
import { ModelError } from "../../base/model.js";
import { at, parseOrText, textAt } from "../json.js";
import { NOTHING_USED } from "../opened-model.js";
import type { Address } from "../server/address.js";
import { clientOptions, patientDispatcher } from "../server/client.js";
import { classify, complaintIn } from "../server/complaint.js";
import { messageOf, rootCause } from "../wording.js";

export type { Batch };

export const ENDPOINT = "/v1/chat/completions";

/** Between this machine's clock and the server's. */
const CLOCK_SKEW_MS = 3_600_000;
const QUICK_MS = 60_000;
const TRANSFER_MS = 3_600_000;

/** The file and batch endpoints. Each method tries once, and throws a `ModelError`. */
export class BatchApi {
  private readonly client: OpenAI;

  constructor(
    readonly address: Address,
    private readonly signal: AbortSignal,
  ) {
    const agent = patientDispatcher(address);
    signal.addEventListener("abort", () => void agent.destroy());
    this.client = new OpenAI(clientOptions(address, agent));
  }

  upload(lines: readonly Buffer[]): Promise<string> {
    return this.attempt(TRANSFER_MS, async (options) => {
      const file = await toFile(Buffer.concat(lines), "lamrun.jsonl");
      return withId(await this.client.files.create({ file, purpose: "batch" }, options)).id;
    });
  }

  create(file: string): Promise<Batch> {
    const batch = { input_file_id: file, endpoint: ENDPOINT, completion_window: "24h" } as const;
    return this.attempt(QUICK_MS, async (options) => withId(await this.client.batches.create(batch, options)));
  }

  /** The batch that was made from a file, if any was. Batches are listed newest first. */
  find(file: string, uploadedAt: number): Promise<Batch | undefined> {
    return this.attempt(TRANSFER_MS, async (options) => {
      for await (const batch of this.client.batches.list({ limit: 100 }, options)) {
        if (batch.input_file_id === file) return batch;
        if (batch.created_at * 1_000 < uploadedAt - CLOCK_SKEW_MS) break;
      }
      return undefined;
    });
  }

  /** Undefined when the server has no such batch. */
  retrieve(id: string): Promise<Batch | undefined> {
    return this.attempt(QUICK_MS, (options) => this.client.batches.retrieve(id, options).then(withId, unlessMissing));
  }

  /** The lines of a result file by their `custom_id`, or undefined when the server no longer has it. */
  results(file: string): Promise<Map<string, unknown> | undefined> {
    return this.attempt(TRANSFER_MS, async (options) => {
      const response = await this.client.files.content(file, options).catch(unlessMissing);
      return response && linesById(Buffer.from(await response.arrayBuffer()));
    });
  }

  private async attempt<T>(
    timeout: number,
    work: (options: { readonly signal: AbortSignal; readonly timeout: number }) => Promise<T>,
  ): Promise<T> {
    // The client leaves a listener on each signal that it is given, and a batch is polled for a day.
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    this.signal.addEventListener("abort", abort);
    try {
      this.signal.throwIfAborted();
      return await work({ signal: controller.signal, timeout });
    } catch (cause) {
      this.signal.throwIfAborted();
      throw this.explain(cause);
    } finally {
      this.signal.removeEventListener("abort", abort);
    }
  }

  private explain(cause: unknown): ModelError {
    const { baseUrl, redact } = this.address;
    if (cause instanceof ModelError) return cause;
    if (!(cause instanceof APIError) || cause.status === undefined)
      return new ModelError("unreachable", `cannot reach ${baseUrl}: ${redact(messageOf(rootCause(cause)))}`);
    const { status, headers, error, message } = cause as APIError<number, Headers>;
    if ([404, 405, 501].includes(status)) return noBatchApi(`HTTP ${status}`);
    const complaint = complaintIn({ status, headers, body: error ?? message }, redact);
    return complaint ? classify(complaint) : new ModelError("transient", redact(message));
  }
}

function noBatchApi(evidence: string): ModelError {
  return new ModelError("fatal", `the server has no Batch API (${evidence})`, {
    hint: "leave --batch out",
    usage: NOTHING_USED,
  });
}

function withId<T>(answer: T): T {
  if (textAt(answer, "id") === undefined) throw noBatchApi("its answer has no id");
  return answer;
}

function unlessMissing(cause: unknown): undefined {
  if (at(cause, "status") !== 404) throw cause;
  return undefined;
}

/** Line by line, since a whole file can be longer than a string may be. */
function linesById(bytes: Buffer): Map<string, unknown> {
  const lines = new Map<string, unknown>();
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf("\n", start) + 1 || bytes.length;
    const line = parseOrText(bytes.toString("utf8", start, end));
    const id = textAt(line, "custom_id");
    if (id !== undefined) lines.set(id, line);
    start = end;
  }
  return lines;
}
