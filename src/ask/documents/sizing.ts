import { LONGEST_REPLY, SMALL, type Capacity, type Sizing } from "../sizing.js";

/** What a task's calls hold besides a piece of the input. */
export interface Layout {
  /** Each piece runs on into the next. */
  readonly overlaps?: boolean;
  /** The model merges the replies. */
  readonly merges?: boolean;
  /** Earlier findings are shown with a piece, or with the excerpts that are read after it. */
  readonly notes?: "with each piece" | "with excerpts";
  /** A piece is shown as it is, without the place of each passage. */
  readonly isBare?: boolean;
  /** The most tokens of reply to allow for each token of a piece, if the reply grows with the piece. */
  readonly replyRatio?: number;
}

/** Enough for a long sentence or two, but never much of a piece. */
const LONGEST_OVERLAP = 200;
const OVERLAP_SHARE = 0.1;

const LONGEST_NOTES = 1_500;
const NOTES_SHARE = 0.2;

/** For the lines that place each passage. A piece that needs more is cut again. */
const LONGEST_PLACES = 300;
const PLACES_SHARE = 0.15;

/** Joining two texts may add a token or two. */
const SEAMS = 8;

/** A hit takes a few lines. */
const LONGEST_HITS = 600;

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
  const longestNotes = layout.notes === "with excerpts" ? LONGEST_HITS : LONGEST_NOTES;
  const noteSize = Math.ceil(Math.min(longestNotes, Math.max(1, (isSmall ? piece : free) * NOTES_SHARE)));
  const partRoom = layout.notes === "with each piece" ? free - noteSize - SEAMS : free;
  const places = layout.isBare ? 0 : Math.ceil(Math.min(LONGEST_PLACES, partRoom * PLACES_SHARE));
  const room = Math.min(piece, partRoom - places);
  const isCut = tokens > room;
  // `extract` may cut even a lone piece again, and its quarters overlap too.
  const shared = layout.overlaps ? Math.floor(Math.min(LONGEST_OVERLAP, room * OVERLAP_SHARE)) : 0;
  const mergeWidth = layout.merges ? Math.max(2, Math.floor(piece / (reply + MERGE_GAP))) : undefined;
  const words = Math.max(5, Math.floor(reply / TOKENS_A_WORD / 5) * 5);
  return {
    workload: {
      tokens,
      window,
      largest: isCut ? room - shared : room,
      framing: framing + shared,
      reply,
      mergeWidth,
      hasStableCuts: layout.merges,
    },
    params: ({ size }) => ({
      size,
      shared,
      partRoom: Math.min(partRoom, 2 * (piece + places)),
      replyCap: reply,
      noteSize,
      // Condensed notes are a reply too, and may be longer than the usual one.
      noteRoom: isSmall ? piece : free - Math.max(0, noteSize - reply) - SEAMS,
      mergeRoom: piece,
      wordLimit: isSmall ? Math.min(words, SMALL.words) : words,
    }),
  };
}
