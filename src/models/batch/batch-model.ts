import type { OpenedModel } from "../opened-model.js";
import { inBatch, priceOf } from "../prices.js";
import { requestId } from "../request-id.js";
import { parseAddress } from "../server/address.js";
import { openServerModel } from "../server/server-model.js";
import type { BatchSettings, ModelSettings } from "../settings.js";
import { Rounds } from "./rounds.js";

/** Five full files. Every request of a round is in memory, so a wider round goes in several waves. */
const MOST_IN_FLIGHT = 250_000;

/** Replies reach the run over a few turns of the event loop, and each may bring a new request. */
const SETTLING_MS = 25;

/** A server's model, asked through its Batch API. It has the same identity, so the two share their cached replies. */
export async function openBatchModel(batch: BatchSettings, settings: ModelSettings): Promise<OpenedModel> {
  const address = parseAddress(settings.baseUrl, settings.apiKey);
  const rounds = new Rounds(address, batch, settings.onNotice ?? (() => {}));
  let timer: NodeJS.Timeout | undefined;
  let isRunIdle = false;
  const flushSoon = (): void => {
    clearTimeout(timer);
    if (isRunIdle) timer = setTimeout(() => rounds.flush(), SETTLING_MS);
  };
  const server = await openServerModel(settings, (body, request) => {
    // The server model may take a while to hand a request on, and the run may have gone idle by then.
    flushSoon();
    return rounds.gather(body, request, requestId(request, firstRoom));
  });
  const firstRoom = server.thinkingRoom ?? 0;
  const price = await priceOf(server, settings.baseUrl);
  return {
    ...server,
    get thinkingRoom(): number {
      return server.thinkingRoom ?? 0;
    },
    concurrency: MOST_IN_FLIGHT,
    price: price ? inBatch(price) : null,
    complete(request) {
      isRunIdle = false;
      flushSoon();
      return server.complete(request);
    },
    flush() {
      isRunIdle = true;
      flushSoon();
    },
    async close() {
      clearTimeout(timer);
      rounds.close();
      await server.close?.();
    },
  };
}
