import { LONGEST_REPLY, SMALL, type Capacity, type Sizing } from "../sizing.js";

/** What a task's calls hold besides a piece of the input. */
export interface Layout {
  /** Each piece runs on into the next. */
  readonly overlaps?: boolean;
  /** The model merges the replies. */
  readonly merges?: boolean;
  /** When earlier findings are shown with a piece. */
  readonly notes?: "always" | "when cut";
  /** The most tokens of reply to allow for each token of a piece, if the reply grows with the piece. */
  readonly replyRatio?: number;
}

/** Enough for a long sentence or two, but never much of a piece. */
const LONGEST_OVERLAP = 200;
const OVERLAP_SHARE = 0.1;

const LONGEST_NOTES = 1_500;
const NOTES_SHARE = 0.2;

/** The line above a piece of code that names its file. */
const FILE_NAME = 48;

/** A blank line between two replies in a merge, and its seams. */
const MERGE_GAP = 6;

/** A model that is asked for so many words must have tokens to spare, in any language. */
const TOKENS_A_WORD = 3;

/** The cap of a reply, and the largest piece that goes with it. */
function shares(
  { merges, replyRatio: ratio }: Layout,
  capacity: Capacity,
): { readonly reply: number; readonly piece: number } {
  const { window, framing, cap, maxReply, isSmall } = capacity;
  const free = window - framing;
  const usualPiece = !isSmall ? Infinity : merges ? SMALL.summaryPiece : SMALL.piece;
  const most = capacity.maxPiece ?? usualPiece;
  const reasoning = capacity.thinks ? cap : 0;
  if (ratio === undefined) {
    const short = Math.min(cap, merges ? SMALL.summary : SMALL.reply);
    const reply = isSmall && !capacity.thinks ? (maxReply ?? short) : cap;
    return { reply, piece: Math.min(most, free - reply) };
  }
  const needed = Math.min(LONGEST_REPLY, Math.max(SMALL.reply, most * ratio));
  const reply = Math.floor(Math.min(maxReply ?? needed + reasoning, (free * ratio + reasoning) / (1 + ratio)));
  return { reply, piece: Math.floor(Math.min(most, free - reply, Math.max(reply / 2, reply - reasoning) / ratio)) };
}

export function sizingForText(layout: Layout, tokens: number, capacity: Capacity): Sizing {
  const { window, framing, isSmall } = capacity;
  const { reply, piece } = shares(layout, capacity);
  const free = window - framing - reply;
  const takesNotes = layout.notes === "always" || (layout.notes === "when cut" && tokens > piece);
  const noteSize = Math.ceil(Math.min(LONGEST_NOTES, Math.max(1, piece * NOTES_SHARE)));
  const room = takesNotes ? Math.min(piece, free - noteSize - FILE_NAME) : piece;
  const isCut = tokens > room;
  // `extract` may cut even a lone piece again, and its quarters overlap too.
  const shared = !layout.overlaps ? 0 : Math.floor(Math.min(LONGEST_OVERLAP, room * OVERLAP_SHARE));
  const mergeWidth = layout.merges ? Math.max(2, Math.floor(piece / (reply + MERGE_GAP))) : undefined;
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
