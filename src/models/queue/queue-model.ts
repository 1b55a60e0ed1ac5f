import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { impossible } from "../../base/diagnostics/fault.js";
import { contentOf, ModelError, type ModelReply, type ModelRequest } from "../../base/model.js";
import type { Price } from "../../machine/replies/models.js";
import { CannotOpen, NOTHING_USED, windowTooLarge, type OpenedModel } from "../opened-model.js";
import { requestId } from "../request-id.js";
import type { ModelSettings } from "../settings.js";
import { Exchange } from "./exchange.js";
import { addressOf, Link, parseQueueUrl } from "./link.js";
import { fieldUnknownTo, HEARTBEAT_MS, QUEUE_OPTIONS, queueNameOf, type Announcement, type Order } from "./protocol.js";
import { ableToServe, Roster } from "./roster.js";
import { modelsOf, noWorker, waitingNotice, Watch } from "./watch.js";

const DEFAULT_PATIENCE_SECONDS = 60;

/** One job at work and one waiting, so that no worker is idle while a reply travels and the next call is made. */
const JOBS_PER_SLOT = 2;

const UNKNOWN_OVERHEAD = 40;
const TIDYING_MS = 2_000;

/** The model that a queue's workers serve. Its sizes and price are the least favourable of theirs. */
export async function openQueueModel(queue: string, settings: ModelSettings): Promise<OpenedModel> {
  if ((settings.thinkingRoom ?? settings.requestFields) !== undefined)
    throw new CannotOpen("input/option", "with --queue, each worker asks its server in its own way", {
      hint: "give --thinking-room and --request-field to `lamrun worker`, and not here",
    });
  const address = addressOf(parseQueueUrl(queue));
  let link: Link | undefined;
  try {
    link = await Link.open(queue, settings.signal);
    return await modelOn(link, settings);
  } catch (cause) {
    link?.close();
    const { purpose, model, window } = settings;
    const isFleetAway = cause instanceof CannotOpen && cause.diagnostic.code.startsWith("model/");
    if (!isFleetAway || purpose === "run") throw cause;
    if (model === undefined || window === undefined)
      throw new CannotOpen(cause.diagnostic.code, cause.message, {
        hint: "give --model and --window to plan without the workers",
      });
    const sizes = { window, chatOverhead: UNKNOWN_OVERHEAD, price: null };
    return { ...namesOf(address, model), ...sizes, complete: () => impossible("a plan asked the model") };
  }
}

async function modelOn(link: Link, settings: ModelSettings): Promise<OpenedModel> {
  const { purpose, queueWaitSeconds = DEFAULT_PATIENCE_SECONDS, onNotice = () => {} } = settings;
  const roster = new Roster(link.redis);
  const { model, workers } = await findWorkers(link, roster, purpose === "run" ? queueWaitSeconds : 0, settings);
  const least = Math.min(...workers.map(({ window }) => window));
  const window = settings.window ?? least;
  if (window > least && purpose === "run") throw windowTooLarge(window, least, `\`${model}\` on one of the workers`);

  const queue = new link.bullmq.Queue<Order>(queueNameOf(model), { ...QUEUE_OPTIONS, connection: link.redis });
  // The link hears the same errors.
  queue.on("error", () => {});
  const price = highest(workers.map((worker) => worker.price));
  const exchange = new Exchange(link, queue, settings.budgetsOnPrice ? price : null);
  await link.promptly(exchange.listen());
  const watched = { link, roster, queue, exchange, model, patienceSeconds: queueWaitSeconds, tell: onNotice };
  const watch = new Watch(watched, workers);
  const firstRoom = mostThinkingRoom(workers);
  let thinkingRoom = firstRoom;
  // A worker that finds its model to think announces that before it responds, so the next request can have the room.
  const learnRoom = async (): Promise<void> => {
    const all = await link.promptly(roster.read()).catch(() => []);
    thinkingRoom = Math.max(thinkingRoom, mostThinkingRoom(ableToServe(all, model)));
  };
  const send = async (request: ModelRequest): Promise<ModelReply> => {
    const reply = await exchange.send(request, requestId(request, firstRoom)).catch(async (cause: unknown) => {
      if (cause instanceof ModelError && cause.kind === "adapted") await learnRoom();
      throw cause;
    });
    if (reply.cutOff) await learnRoom();
    return reply;
  };
  return {
    ...namesOf(link.address, model),
    window,
    chatOverhead: Math.max(...workers.map(({ chatOverhead }) => chatOverhead)),
    thinks: workers.some(({ thinks }) => thinks),
    get thinkingRoom(): number {
      return thinkingRoom;
    },
    price,
    get concurrency(): number {
      return JOBS_PER_SLOT * watch.slots;
    },
    async complete(request) {
      const field = fieldUnknownTo(watch.fleet, contentOf(request));
      if (field === undefined) return send(request);
      throw new ModelError("fatal", `a worker runs an older lamrun, which would ignore the call's \`${field}\``, {
        hint: "upgrade lamrun on every worker of this model",
        usage: NOTHING_USED,
      });
    },
    async close() {
      watch.stop();
      // What is left untidied expires by itself.
      if (link.isUp) await Promise.race([exchange.tidy().catch(() => {}), sleep(TIDYING_MS, 0, { ref: false })]);
      link.close();
    },
  };
}

/** No worker's server is part of the identity, so the cache holds whichever workers there are. */
function namesOf(queue: string, model: string): Pick<OpenedModel, "name" | "identity"> {
  return { name: model, identity: JSON.stringify({ queue, model }) };
}

async function findWorkers(
  link: Link,
  roster: Roster,
  patienceSeconds: number,
  { model: asked, signal, onNotice }: ModelSettings,
): Promise<{ readonly model: string; readonly workers: Announcement[] }> {
  for (let beats = 0; ; beats++) {
    const all = await link.promptly(roster.read());
    const names = modelsOf(all);
    if (asked === undefined && names.length > 1)
      throw new CannotOpen("input/no-model", `say which model of the workers at ${link.address} to use`, {
        notes: [`they serve ${names.join(", ")}`],
        hint: "give --model NAME, or set LAMRUN_MODEL",
      });
    const model = asked ?? names[0];
    const workers = model === undefined ? [] : ableToServe(all, model);
    if (model !== undefined && workers.length > 0) return { model, workers };

    const outage = noWorker(link.address, asked, all);
    if (beats * HEARTBEAT_MS >= patienceSeconds * 1_000)
      throw new CannotOpen("model/no-worker", outage.message, { hint: outage.hint });
    if (beats === 0) onNotice?.(waitingNotice(outage, patienceSeconds));
    await sleep(HEARTBEAT_MS, undefined, { signal });
  }
}

function mostThinkingRoom(workers: readonly Announcement[]): number {
  return Math.max(0, ...workers.map(({ thinkingRoom = 0 }) => thinkingRoom));
}

/** Tiers are kept only while every worker has the same. */
function highest(prices: readonly (Price | null)[]): Price | null {
  if (prices.every((price) => isDeepStrictEqual(price, prices[0]))) return prices[0] ?? null;
  return prices.reduce((a, b) => a && b && { input: Math.max(a.input, b.input), output: Math.max(a.output, b.output) });
}
