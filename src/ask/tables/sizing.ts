import { LONGEST_REPLY, SMALL, type Capacity, type Sizing } from "../sizing.js";

/** For a query that asks the model nothing, so that none is opened. */
export const NO_CALLS: Sizing = {
  workload: { tokens: 0, window: Infinity, largest: Infinity, framing: 0, reply: 0 },
  params: () => ({}),
};

/** The items that the model must label. */
export interface Items {
  readonly count: number;
  readonly tokens: number;
  readonly longestCell: number;
}

/** Servers hold a list to its length only up to here. */
const MOST_ITEMS = 200;

/** What a reply has around each cell, even when it is indented, and around them all. */
const AROUND_A_CELL = 15;
const AROUND_THE_LIST = 24;

export function sizingForItems({ count, tokens, longestCell }: Items, capacity: Capacity): Sizing {
  const { window, framing, isSmall, maxPiece = isSmall ? SMALL.piece : Infinity } = capacity;
  const maxItems = isSmall ? 1 : (capacity.maxItems ?? MOST_ITEMS);
  const [free, each] = [window - framing, longestCell + AROUND_A_CELL];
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

/** A trial's program is also planned on the whole input, so its batches are as full as a long input's would be. */
export function sizingForSample(items: Items, capacity: Capacity): Sizing {
  const long = sizingForItems(
    { ...items, count: items.count * MOST_ITEMS, tokens: items.tokens * MOST_ITEMS },
    capacity,
  );
  const leaves = long.workload.leastLeaves ?? 1;
  const params: Sizing["params"] = (shape) => long.params({ ...shape, estimate: { ...shape.estimate, leaves } });
  return { ...sizingForItems(items, capacity), params };
}
