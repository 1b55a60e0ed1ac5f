import { List } from "../values/list.js";
import type { Counter } from "../../base/text/counter.js";
import { fresh } from "../values/fresh.js";
import type { Joiner } from "../values/join.js";
import { added, NO_SIZE, scaled, sharesOf, tightened, tighter, typicalOf, type Size } from "../values/linear.js";
import { measured, totalsOf } from "../values/measure.js";
import { jsonSize, limited, QUOTES, SEAM } from "../values/size.js";
import { maximums, withParts, type Sizes } from "../values/sizes.js";
import { countSize, groupsOf, listOfSome, listSized, listWithin, sharesIn } from "../values/unknown-list.js";
import { countOf, mostOf, textSized, type AnyList, type Group, type Interval } from "../values/unknown.js";
import { record, type Value } from "../values/value.js";
import { listsTotals } from "./list-bounds.js";

// What the batching primitives give when their list depends on a reply. The batches share the list's totals.

export const BRACKETS = 2;

/** A blank line and the seams on each side of it. */
export const GAP = 2 + 2 * SEAM;

export const weightInList = (item: Value, counter: Counter): number => jsonSize(item, counter).most + SEAM;

/** The most batches that can be filled in order with so many items, which weigh `all` together. */
function mostBatches(count: number, all: number, heaviest: number, room: number, least: number): number {
  if (count === 0 || all <= room) return Math.min(1, count);
  const byCount = Math.ceil(count / Math.max(least, Math.floor(room / heaviest) || 0));
  // A batch is closed only when the next item does not fit, so it is nearly full, and two in a row are overfull.
  const byWeight = Math.ceil(all / Math.max(room - heaviest, 0));
  return Math.min(byCount, byWeight, 2 * Math.ceil(all / Math.max(room, 0)));
}

/** The same reasons, as a line. */
function batchesByWeight(all: Size, heaviest: number, room: number): Size {
  return added([scaled(all, 1 / Math.max(room - heaviest, room / 2, Number.MIN_VALUE))], 1);
}

export function batchUnknown(size: Interval, list: AnyList, joiner: Joiner): AnyList {
  const count = countOf(list);
  if (count.max === 0) return List.of([]);
  const totals = totalsOf(list, joiner.counter);
  const batchOf = (min: number, max: number): Value =>
    listOfSome(joiner.summary(list), { min, max }, { totals: maximums(totals), net: sharesIn(list).net });
  const batches = tighter(added([scaled(countSize(list), 1 / size.min)], 1 - 1 / size.min), countSize(list));
  const shared = listsTotals(totals, countSize(list), batches);
  if (size.min < size.max || count.min < count.max) {
    const min = count.min === 0 ? 0 : Math.max(1, Math.ceil(count.min / size.max));
    const item = batchOf(1, Math.min(size.max, count.max));
    return listSized([{ item, min, max: Math.ceil(count.max / size.min) }], min, batches, shared);
  }
  const [full, rest] = [Math.floor(count.max / size.max), count.max % size.max];
  const groups = [
    { item: batchOf(size.max, size.max), min: full, max: full },
    { item: batchOf(rest, rest), min: Math.sign(rest), max: Math.sign(rest) },
  ];
  return listWithin(groups, undefined, { totals: shared });
}

export function batchByTokensUnknown(size: Interval, list: AnyList, joiner: Joiner): AnyList {
  const { counter } = joiner;
  const count = countOf(list);
  if (count.max === 0) return List.of([]);
  const totals = totalsOf(list, counter);
  const heaviest = mostOf(groupsOf(list), ({ item }) => weightInList(item, counter));
  const most = Math.max(size.max, heaviest + BRACKETS);
  const items = { min: 1, max: Math.min(count.max, Math.ceil(size.max / (1 + SEAM))) };
  const own: Sizes = { ...maximums(totals), json: { most: Math.min(most, totals.json?.most ?? most) } };
  const item = limited(listOfSome(joiner.summary(list), items, { totals: own }), { most });
  const [all, room] = [tightened(added([totals.json ?? NO_SIZE, scaled(countSize(list), SEAM)])), size.min - BRACKETS];
  const max = mostBatches(count.max, all.most, heaviest, room, 1);
  const batches = tighter(tighter(countSize(list), batchesByWeight(all, heaviest, room)), { most: max });
  const min = Math.min(1, count.min);
  return listSized([{ item, min, max }], min, batches, listsTotals(totals, countSize(list), batches));
}

export function packUnknown(room: Interval, texts: AnyList, joiner: Joiner): AnyList {
  const { counter } = joiner;
  const count = countOf(texts);
  if (count.max === 0) return List.of([]);
  const totals = totalsOf(texts, counter);
  const withGaps = (total: Size | undefined, gap: number): Size =>
    tightened(added([total ?? NO_SIZE, scaled(countSize(texts), gap)]));
  const [all, escaped] = [withGaps(totals.tokens, GAP), withGaps(totals.escaped, GAP + SEAM)];
  const one = fresh(joiner.summary(texts), maximums(totals));
  const heaviest = (measured(one, counter).tokens?.most ?? 0) + GAP;
  const packs = mostBatches(count.max, all.most, heaviest, room.min + GAP, 2);
  const longest = Math.min(all.most, Math.max(room.max + GAP, 2 * heaviest)) - GAP;
  const text = { ...textSized(1, { most: longest }, { most: escaped.most }), cause: "packed" as const };
  // Were the last text left alone, the others would make all the packs that are joined.
  const mostJoined = Math.min(packs, mostBatches(count.max - 1, all.most, heaviest, room.min + GAP, 2));
  const joined: Group = { item: record({ isJoined: true, text }), min: count.min < 2 ? 0 : 1, max: mostJoined };
  const single: Group = {
    item: record({ isJoined: false, text: one }),
    min: 0,
    max: count.min < 2 || packs > 1 ? 1 : 0,
  };

  const [joinedCount, allCount] = packCounts(countSize(texts), batchesByWeight(all, heaviest, room.min + GAP), packs);
  const wrapping = jsonSize(record({ isJoined: false, text: textSized(0, NO_SIZE) }), counter).most;
  const inText = { tokens: all, escaped, json: added([escaped, scaled(allCount, QUOTES)]) };
  const shared = {
    json: added([escaped, scaled(allCount, wrapping)]),
    ...withParts({ isJoined: { json: scaled(allCount, SEAM) }, text: inText }),
  };
  return listWithin(
    [joined, single],
    { min: Math.min(1, count.min), max: packs },
    {
      line: allCount.line,
      totals: shared,
      counts: new Map([[joined, joinedCount.line]]),
    },
  );
}

/**
 * The packs that are joined, and all the packs. Few texts for each pack are best bounded by their count: a joined pack
 * takes two at least and leaves one, so that a whole merge makes fewer calls than it has texts. Many, by their weight.
 */
function packCounts(texts: Size, byWeight: Size, most: number): [joined: Size, all: Size] {
  const few = tighter(byWeight, { most });
  if (typicalOf(few) < typicalOf(texts) / 2) return [few, few];
  const [alone = NO_SIZE, paired = NO_SIZE] = sharesOf(texts, 2);
  return [scaled(paired, 1 / 2), added([alone, scaled(paired, 1 / 2)])];
}
