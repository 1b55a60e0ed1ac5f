import { hash } from "node:crypto";
import { present } from "../diagnostics/fault.js";
import { countUpTo } from "./search.js";
import { endsBlock, type Stepwise } from "./stepwise.js";

/**
 * What it costs to cut at some content. The higher the `rank`, the dearer. Under the square root, pieces come out about
 * four fifths full and an edit moves about two; a higher root fills them better, and an edit then moves more.
 */
export function costOfCut(content: string, rank = 1): number {
  // Whole numbers add up exactly, so that what stands earlier in a text cannot tip a choice.
  return 1 + Math.floor(Math.sqrt(hash("sha1", content, "buffer").readUInt32BE(0) * rank));
}

export interface Cutting {
  readonly count: number;
  /** Of a cut before this item. */
  readonly cost: (at: number) => number;
  /** The first and last place at which a group that starts here may end. Neither falls as the start rises. */
  readonly ends: (start: number) => readonly [first: number, last: number];
}

/**
 * The end of each group, for the cuts that cost least together. Cheap places hold the cuts on both sides of an edit,
 * where filling each group in turn would pass a shift on to all the later ones. It takes linear time.
 */
export function* cheapestCuts({ count, cost, ends }: Cutting): Stepwise<number[]> {
  const [total, next] = [new Float64Array(count + 1), new Uint32Array(count + 1)];
  const totalAt = (at: number | undefined): number => present(total[present(at)]);
  // The ends in reach that no nearer one beats, from `head` on: the furthest, which is the cheapest, first.
  const queue: number[] = [];
  let [head, entered] = [0, count + 1];
  for (let start = count - 1; start >= 0; start--) {
    const [first, last] = ends(start);
    while (entered > first) {
      entered--;
      while (queue.length > head && totalAt(queue.at(-1)) > totalAt(entered)) queue.pop();
      queue.push(entered);
    }
    while (present(queue[head]) > last) head++;
    next[start] = present(queue[head]);
    total[start] = totalAt(queue[head]) + cost(start);
    if (endsBlock(start)) yield;
  }
  const cuts: number[] = [];
  for (let at = 0; at < count;) cuts.push((at = present(next[at])));
  return cuts;
}

/** For items of these weights: where a group from `start` ends if it takes all that fit in `room`, and `least` anyway. */
export function reach(weights: readonly number[]): (start: number, room: number, least: number) => number {
  const sums = [0];
  for (const weight of weights) sums.push(present(sums.at(-1)) + weight);
  return (start, room, least) =>
    Math.min(weights.length, Math.max(start + least, countUpTo(sums, present(sums[start]) + room) - 1));
}
