import * as E from "fp-ts/lib/Either.js";
import type { Json } from "../base/model.js";
import { SLACK } from "../machine/replies/contract.js";
import { mostOf } from "../machine/values/unknown.js";
import { orThrow } from "../session/errors.js";
import type { Invocation, Session } from "../session/session.js";
import type { Inquiry } from "./descriptor.js";
import type { Decomposition, Workload } from "./decomposition.js";

/** What one call can hold, in tokens. */
export interface Capacity {
  readonly window: number;
  /** The task's prompt with no piece in it, the reply's shape, a repair and the chat format. */
  readonly framing: number;
  /** The cap of a reply whose call gives none. */
  readonly cap: number;
  /** The user's own limits. */
  readonly maxReply: number | undefined;
  readonly maxPiece: number | undefined;
  readonly maxItems: number | undefined;
  /** True when hidden reasoning counts against the cap. */
  readonly thinks: boolean;
  readonly isSmall: boolean;
}

/** How a task shares a call between its piece and its reply, and the `param`s that tell its program so, if it has them. */
export interface Sizing {
  readonly workload: Workload;
  readonly params: (shape: Decomposition) => Record<string, Json>;
}

/** Most servers allow a reply this long. */
export const LONGEST_REPLY = 4_096;

/** A very small model loses its way in a longer piece, and rambles in a longer reply. */
export const SMALL = { piece: 400, summaryPiece: 800, reply: 128, summary: 256, words: 50 } as const;

/** `empty` makes each of a task's calls with nothing in it. It is absent when the task will make none. */
export async function capacityOf({ session, settings }: Inquiry, empty: Invocation | undefined): Promise<Capacity> {
  const { window, cap, thinks } = (await session.models()).usual;
  const { maxPiece, maxItems, smallModel: isSmall = false } = settings;
  const framing = empty === undefined ? 0 : await framingOf(session, empty);
  return { window, framing, cap, thinks, maxReply: session.options.maxReply, maxPiece, maxItems, isSmall };
}

/** The tokens of a call that has no piece in it. They are endless when even that does not fit. */
async function framingOf(session: Session, work: Invocation): Promise<number> {
  const bounds = await session.bound(work);
  if (E.isLeft(bounds) && bounds.left.every(({ code }) => code === "limit/window")) return Infinity;
  return mostOf(orThrow(bounds).sites, (site) => site.largestPrompt + site.tightest.contract.repair) + SLACK;
}
