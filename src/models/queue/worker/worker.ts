import { tryCatch, type TaskEither } from "fp-ts/lib/TaskEither.js";
import { getOrElseW } from "fp-ts/lib/Either.js";
import { openModel, type ModelSettings, type OpenedModel } from "../../open.js";
import { CannotOpen } from "../../opened-model.js";
import { priceOf } from "../../prices.js";
import { Link } from "../link.js";
import { FIELDS, type Announcement } from "../protocol.js";
import { messageOf } from "../../wording.js";
import { error, type Diagnostic } from "../../../base/diagnostics/diagnostic.js";
import type { Price } from "../../../machine/replies/models.js";
import { DEFAULT_CONCURRENCY } from "../../../run/settings.js";
import { Consumer, type ConsumerSettings } from "./consumer.js";

export interface WorkerSettings
  extends
    ConsumerSettings,
    Pick<
      ModelSettings,
      "model" | "baseUrl" | "apiKey" | "window" | "timeoutSeconds" | "thinkingRoom" | "requestFields"
    > {
  readonly queue: string;
  readonly concurrency?: number | undefined;
  /** For a model with no listed price. */
  readonly price?: Price | undefined;
  /** Interrupts the start. A worker that has started is ended with `stop`. */
  readonly signal?: AbortSignal | undefined;
  readonly onDownload?: ModelSettings["onDownload"];
}

export interface RunningWorker {
  /** Safe to show: it has no credentials. */
  readonly queue: string;
  readonly model: string;
  readonly slots: number;
  /** Requests that it has sent to its model. */
  readonly served: number;
  /** Takes no more calls, and resolves when those in hand are done. */
  stop(): Promise<void>;
  /** Drops the calls in hand, which go to other workers. */
  abort(): Promise<void>;
}

/** Serves a queue's calls with one model, until it is stopped. */
export function startWorker(settings: WorkerSettings): TaskEither<Diagnostic, RunningWorker> {
  return tryCatch(
    () => start(settings),
    (cause) => {
      if (settings.signal?.aborted) return error("model/interrupted", "interrupted while starting the worker");
      if (cause instanceof CannotOpen) return cause.diagnostic;
      return error("model/cannot-open", `the worker could not start: ${messageOf(cause)}`);
    },
  );
}

async function start(settings: WorkerSettings): Promise<RunningWorker> {
  const link = await Link.open(settings.queue, settings.signal);
  let model: OpenedModel | undefined;
  const release = async (): Promise<void> => {
    link.close();
    await model?.close?.();
  };
  try {
    model = getOrElseW((diagnostic: Diagnostic) => {
      throw new CannotOpen(diagnostic.code, diagnostic.message, diagnostic);
    })(await openModel({ ...settings, queue: undefined, purpose: "run" })());
    const announcement = await announcementOf(model, settings);
    const consumer = new Consumer(link, model, announcement, settings);
    await consumer.begin();
    return {
      queue: link.address,
      model: model.name,
      slots: announcement.slots,
      get served(): number {
        return consumer.served;
      },
      stop: () => consumer.finish().finally(release),
      abort: () => consumer.abort().finally(release),
    };
  } catch (cause) {
    await release();
    throw cause;
  }
}

/** A run counts in o200k, and cannot borrow an embedded model's tokenizer, which may need more tokens. */
const OWN_TOKENIZER_SHARE = 0.75;

async function announcementOf(model: OpenedModel, settings: WorkerSettings): Promise<Announcement> {
  return {
    model: model.name,
    window: Math.floor(model.window * (model.countTokens === undefined ? 1 : OWN_TOKENIZER_SHARE)),
    chatOverhead: model.chatOverhead,
    thinks: model.thinks ?? false,
    price: settings.price ?? (await priceOf(model, settings.baseUrl)) ?? null,
    slots: settings.concurrency ?? model.concurrency ?? DEFAULT_CONCURRENCY,
    trouble: null,
    fields: FIELDS,
  };
}
