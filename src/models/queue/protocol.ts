import { hash } from "node:crypto";
import type { RequestContent } from "../../base/model.js";
import type { Price } from "../../machine/replies/models.js";

/** Begins every key. A new format takes a new prefix, so that two versions of lamrun never read each other's jobs. */
export const PREFIX = "lamrun-v1";

/** How often workers announce themselves, and a run looks for them and for lost requests. */
export const HEARTBEAT_MS = 1_000;

/** Nothing reads BullMQ's stream of events, so it is kept short. */
export const QUEUE_OPTIONS = { prefix: PREFIX, streams: { events: { maxLen: 100 } } } as const;

/** The data of one BullMQ job. It is leave to send one request, which the run's budget has already counted. */
export interface Order extends RequestContent {
  /** The request's entry on the board. */
  readonly id: string;
  /** The most that a worker may charge for it, when a limit on money rests on that. */
  readonly budgetedPrice: Price | null;
}

/** What a worker tells the runs of itself. It holds neither its server's address nor its key. */
export interface Announcement {
  readonly model: string;
  readonly window: number;
  readonly chatOverhead: number;
  readonly thinks: boolean;
  readonly thinkingRoom?: number;
  readonly price: Price | null;
  readonly slots: number;
  /** Why it takes no calls at present. */
  readonly trouble: string | null;
  /** The fields of a request that it acts on. An older worker, which does not say, has the first four. */
  readonly fields?: readonly string[];
}

const FIRST_FIELDS = ["prompt", "schema", "cap", "temperature"] as const;

export const FIELDS: readonly (keyof RequestContent)[] = [...FIRST_FIELDS, "system"];

/** A field that some worker would drop in silence, and so answer another question. */
export function fieldUnknownTo(workers: readonly Announcement[], content: RequestContent): string | undefined {
  const isKnown = (name: string): boolean =>
    workers.every(({ fields = FIRST_FIELDS }) => fields.some((field) => field === name));
  return Object.entries(content).find(([name, value]) => value !== undefined && !isKnown(name))?.[0];
}

/** Each model has its own queue. BullMQ forbids a colon in the name, and model names often have one. */
export function queueNameOf(model: string): string {
  return `calls-${hash("sha256", model, "hex").slice(0, 16)}`;
}
