import type { Json } from "../base/model.js";
import type { Decomposition, Workload } from "./decomposition.js";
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
  readonly isSmall: boolean;
}

/** How a task shares a call between its piece and its reply, and the `param`s that tell its program so, if it has them. */
export interface Sizing {
  readonly workload: Workload;
  readonly params: (shape: Decomposition) => Record<string, Json>;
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

/** A model that is asked for so many words must have tokens to spare, in any language. */
const TOKENS_A_WORD = 3;

/** A very small model loses its way in a longer piece, and rambles in a longer reply. */
const SMALL = { piece: 400, summaryPiece: 800, reply: 128, summary: 256, words: 50 } as const;

/** The cap of a reply, and the largest piece that goes with it. */
function shares(task: Task, capacity: Capacity): { readonly reply: number; readonly piece: number } {
  const { window, framing, cap, maxReply, isSmall } = capacity;
  const free = window - framing;
  const usualPiece = !isSmall ? Infinity : task === "summarise" ? SMALL.summaryPiece : SMALL.piece;
  const most = capacity.maxPiece ?? usualPiece;
  const reasoning = capacity.thinks ? cap : 0;
  if (task !== "translate" && task !== "extract") {
    const short = Math.min(cap, task === "summarise" ? SMALL.summary : SMALL.reply);
    const reply = isSmall && !capacity.thinks ? (maxReply ?? short) : cap;
    return { reply, piece: Math.min(most, free - reply) };
  }
  const ratio = REPLY_RATIO[task];
  const needed = Math.min(LONGEST_REPLY, Math.max(SMALL.reply, most * ratio));
  const reply = Math.floor(Math.min(maxReply ?? needed + reasoning, (free * ratio + reasoning) / (1 + ratio)));
  return { reply, piece: Math.floor(Math.min(most, free - reply, Math.max(reply / 2, reply - reasoning) / ratio)) };
}

export function sizingForText(task: Task, tokens: number, capacity: Capacity): Sizing {
  const { window, framing, isSmall } = capacity;
  const { reply, piece } = shares(task, capacity);
  const free = window - framing - reply;
  const takesNotes = task === "code" || (task === "multi_hop" && tokens > piece);
  const noteSize = Math.ceil(Math.min(LONGEST_NOTES, Math.max(1, piece * NOTES_SHARE)));
  const room = takesNotes ? Math.min(piece, free - noteSize - FILE_NAME) : piece;
  const isCut = tokens > room;
  // `extract` may cut even a lone piece again, and its quarters overlap too.
  const shared =
    task === "summarise" || task === "translate" ? 0 : Math.floor(Math.min(LONGEST_OVERLAP, room * OVERLAP_SHARE));
  const mergeWidth = task === "summarise" ? Math.max(2, Math.floor(piece / (reply + MERGE_GAP))) : undefined;
  const words = Math.max(5, Math.floor(reply / TOKENS_A_WORD / 5) * 5);
  return {
    workload: { tokens, window, largest: isCut ? room - shared : room, framing: framing + shared, reply, mergeWidth },
    params: ({ size }) => ({
      size,
      shared,
      replyCap: reply,
      noteSize,
      noteRoom: isSmall ? piece : free,
      mergeRoom: piece,
      wordLimit: isSmall ? Math.min(words, SMALL.words) : words,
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
  const { window, framing, isSmall, maxPiece = isSmall ? SMALL.piece : Infinity } = capacity;
  const maxItems = isSmall ? 1 : (capacity.maxItems ?? MOST_ITEMS);
  const [free, each] = [window - framing, longestLabel + AROUND_A_LABEL];
  const fixed = (isSmall ? SMALL.reply : AROUND_THE_LIST) + (capacity.thinks ? capacity.cap : 0);
  const longestReply = capacity.maxReply ?? LONGEST_REPLY + fixed;
  const fitting = Math.min((free - fixed) / (each + tokens / Math.max(1, count)), (longestReply - fixed) / each);
  const leastLeaves = Math.ceil(count / Math.max(1, Math.floor(Math.min(maxItems, fitting))));
  const replyFor = (leaves: number): number => Math.min(longestReply, fixed + each * perCall(leaves));
  const perCall = (leaves: number): number => Math.max(1, Math.ceil(count / Math.max(1, leaves)));
  const largest = Math.min(maxPiece, free - replyFor(leastLeaves));
  return {
    workload: { tokens, window, largest, leastLeaves, framing, reply: replyFor(leastLeaves) },
    // Items differ in length, so a batch is evened out by their number, and may use all the room that there is.
    params: ({ estimate: { leaves } }) => ({
      size: largest,
      perCall: perCall(leaves),
      replyCap: replyFor(leaves),
      topicCap: each + (capacity.thinks ? capacity.cap : 0),
    }),
  };
}
