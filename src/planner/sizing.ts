import type { Json } from "../model/model.js";
import type { Shape, Workload } from "./shape.js";
import type { Task } from "./tasks.js";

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
}

/** How a task shares a call between its piece and its reply, and the `param`s that tell its program so. */
export interface Sizing {
  readonly workload: Workload;
  readonly params: (shape: Shape) => Record<string, Json>;
}

/** Most servers allow a reply this long. */
const LONGEST_REPLY = 4_096;

/** Enough for a long sentence or two, but never much of a piece. */
const LONGEST_OVERLAP = 200;
const OVERLAP_SHARE = 0.1;

const LONGEST_NOTES = 1_500;
const NOTES_SHARE = 0.2;

/** The line above a piece of code that names its file. */
const FILE_NAME = 48;

/** The most tokens of reply to allow for each token of a piece. */
const REPLY_RATIO = { translate: 3, extract: 0.5 } as const;

/** A blank line between two replies in a merge, and its seams. */
const MERGE_GAP = 6;

/** A model that is asked for so many words must have tokens to spare, in any language, and for its quotation. */
const TOKENS_A_WORD = 3;

export function sizingForText(task: Task, tokens: number, capacity: Capacity): Sizing {
  const { window, framing, cap, maxPiece = Infinity } = capacity;
  const free = window - framing;
  const ratio = task === "translate" || task === "extract" ? REPLY_RATIO[task] : undefined;
  const reasoning = capacity.thinks ? cap : 0;
  const reply =
    ratio === undefined
      ? cap
      : Math.floor(Math.min(capacity.maxReply ?? LONGEST_REPLY + reasoning, (free * ratio + reasoning) / (1 + ratio)));
  const whole = Math.floor(
    Math.min(free - reply, maxPiece, ratio === undefined ? Infinity : Math.max(reply / 2, reply - reasoning) / ratio),
  );

  const takesNotes = task === "multi_hop" || task === "code";
  const isCut = tokens > whole;
  const noteSize = takesNotes && isCut ? Math.ceil(Math.min(LONGEST_NOTES, (free - reply) * NOTES_SHARE)) : 1;
  const room = takesNotes && isCut ? Math.min(whole, free - reply - noteSize - FILE_NAME) : whole;
  const overlaps = task !== "summarise" && task !== "translate";
  // `extract` may cut even a lone piece again, and its quarters overlap too.
  const shared = overlaps ? Math.floor(Math.min(LONGEST_OVERLAP, room * OVERLAP_SHARE)) : 0;
  const mergeWidth = task === "summarise" ? Math.max(2, Math.floor((free - cap) / (cap + MERGE_GAP))) : undefined;
  return {
    workload: { tokens, window, largest: isCut ? room - shared : room, framing: framing + shared, reply, mergeWidth },
    params: ({ size }) => ({
      size,
      ...(overlaps && { shared }),
      ...(takesNotes && { noteSize, noteRoom: free - reply }),
      ...(ratio !== undefined && { replyCap: reply }),
      ...(task === "summarise" && { wordLimit: Math.max(5, Math.floor(cap / TOKENS_A_WORD / 5) * 5) }),
    }),
  };
}

/** The items that the model must label. */
export interface Items {
  readonly count: number;
  readonly tokens: number;
  readonly longestLabel: number;
}

/** Servers hold a list to its length only up to here. */
const MOST_ITEMS = 200;

/** What a reply has around each label, even when it is indented, and around them all. */
const AROUND_A_LABEL = 15;
const AROUND_THE_LIST = 24;

export function sizingForItems({ count, tokens, longestLabel }: Items, capacity: Capacity): Sizing {
  const { window, framing, maxPiece = Infinity, maxItems = MOST_ITEMS } = capacity;
  const [free, each] = [window - framing, longestLabel + AROUND_A_LABEL];
  const fixed = AROUND_THE_LIST + (capacity.thinks ? capacity.cap : 0);
  const longestReply = capacity.maxReply ?? LONGEST_REPLY + fixed;
  const fitting = Math.min((free - fixed) / (each + tokens / Math.max(1, count)), (longestReply - fixed) / each);
  const leastLeaves = Math.ceil(count / Math.max(1, Math.floor(Math.min(maxItems, fitting))));
  const replyFor = (leaves: number): number => Math.min(longestReply, fixed + each * perCall(leaves));
  const perCall = (leaves: number): number => Math.max(1, Math.ceil(count / Math.max(1, leaves)));
  const largest = Math.min(maxPiece, free - replyFor(leastLeaves));
  return {
    workload: { tokens, window, largest, leastLeaves, framing, reply: replyFor(leastLeaves) },
    // Items differ in length, so a batch is evened out by their number, and may use all the room that there is.
    params: ({ estimate: { leaves } }) => ({ size: largest, perCall: perCall(leaves), replyCap: replyFor(leaves) }),
  };
}
