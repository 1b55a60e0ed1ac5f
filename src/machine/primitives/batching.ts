import { batchByTokensSize, batchSize, packSize } from "../../language/termination/list-sizes.js";
import type { Counter } from "../../base/text/counter.js";
import { Text } from "../../base/text/text.js";
import { tokensOf } from "../../base/text/tokens.js";
import { List } from "../values/list.js";
import { ITEM_PUNCTUATION, jsonSize, limited, SEAM, tokenRange } from "../values/size.js";
import { groupsOf, listOfSome, listWithin, totalOf } from "../values/unknown-list.js";
import { countOf, mostOf, mostOver, textWithin, times, type AnyText, type Group } from "../values/unknown.js";
import { record, type Value } from "../values/value.js";
import { atLeast, primitive, rangeAtLeast, shapesKnown, type Primitive } from "./primitive.js";

/** Fills each batch in order while the weights fit, but gives it at least `least` items. */
function filled<Item>(items: readonly Item[], room: number, least: number, weigh: (item: Item) => number): Item[][] {
  const batches: Item[][] = [];
  let left = 0;
  for (const item of items) {
    const weight = weigh(item);
    const current = batches.at(-1);
    if (current !== undefined && (weight <= left || current.length < least)) current.push(item);
    else {
      batches.push([item]);
      left = room;
    }
    left -= weight;
  }
  return batches;
}

/** The most batches that `filled` can make of so many items, which weigh `all` together. */
function mostBatches(count: number, all: number, heaviest: number, room: number, least: number): number {
  if (count === 0 || all <= room) return Math.min(1, count);
  const byCount = Math.ceil(count / Math.max(least, Math.floor(room / heaviest) || 0));
  // A batch is closed only when the next item does not fit, so it is nearly full, and two in a row are overfull.
  const byWeight = Math.ceil(all / Math.max(room - heaviest, 0));
  return Math.min(byCount, byWeight, 2 * Math.ceil(all / Math.max(room, 0)));
}

const BRACKETS = 2;

const weightInList = (item: Value, counter: Counter): number => jsonSize(item, counter).most + SEAM;

const BLANK_LINE = Text.of("\n\n");

/** A blank line and the seams on each side of it. */
const GAP = 2 + 2 * SEAM;

export const BATCHING: readonly Primitive[] = [
  primitive<[number, List]>({
    name: "batch",
    type: "Num -> [a] -> [[a]]",
    doc: "Batches of so many items. Only the last may have fewer.",
    example: "batch 2 [1, 2, 3] == [[1, 2], [3]]",
    size: batchSize,
    canRun: shapesKnown,
    run: ([amount, list]) => {
      const size = atLeast(1, amount, "the size of a batch");
      return List.of(
        Array.from({ length: Math.ceil(list.length / size) }, (_, at) => list.slice(at * size, (at + 1) * size)),
      );
    },
    bound: ([amount, list], { joiner }) => {
      const [size, count] = [rangeAtLeast(1, amount, "the size of a batch"), countOf(list)];
      if (count.max === 0) return list;
      const batchOf = (min: number, max: number): Value =>
        listOfSome(joiner.summary(list), { min, max }, totalOf(list));
      if (size.min < size.max || count.min < count.max) {
        const batches = {
          min: count.min === 0 ? 0 : Math.max(1, Math.ceil(count.min / size.max)),
          max: Math.ceil(count.max / size.min),
        };
        return listOfSome(batchOf(1, Math.min(size.max, count.max)), batches);
      }
      const [full, rest] = [Math.floor(count.max / size.max), count.max % size.max];
      return listWithin([
        { item: batchOf(size.max, size.max), min: full, max: full },
        { item: batchOf(rest, rest), min: Math.sign(rest), max: Math.sign(rest) },
      ]);
    },
  }),
  primitive<[number, List]>({
    name: "batchByTokens",
    type: "Num -> [a] -> [[a]]",
    data: ["a"],
    doc: "Batches whose `{{…}}` is within so many tokens. An item too long for any batch gets one to itself.",
    example: 'batchByTokens 14 ["one", "two", "three"] == [["one", "two"], ["three"]]',
    size: batchByTokensSize,
    run: ([limit, list], { counter }) => {
      const room = atLeast(1, limit, "the size of a batch") - BRACKETS;
      return List.of(filled(list.items, room, 1, (item) => weightInList(item, counter)).map((batch) => List.of(batch)));
    },
    bound: ([limit, list], { counter, joiner }) => {
      const [size, count] = [rangeAtLeast(1, limit, "the size of a batch"), countOf(list)];
      if (count.max === 0) return list;
      const weight = ({ item }: Group): number => weightInList(item, counter);
      const heaviest = mostOf(groupsOf(list), weight);
      const most = Math.max(size.max, heaviest + BRACKETS);
      const batch = listOfSome(
        joiner.summary(list),
        { min: 1, max: Math.min(count.max, Math.ceil(size.max / (1 + SEAM))) },
        most,
      );
      const all = Math.min(
        mostOver(groupsOf(list), count, weight),
        totalOf(list) + times(count.max, ITEM_PUNCTUATION + SEAM),
      );
      return listOfSome(limited(batch, { most }), {
        min: Math.min(1, count.min),
        max: mostBatches(count.max, all, heaviest, size.min - BRACKETS, 1),
      });
    },
  }),
  primitive<[number, List<Text>]>({
    name: "_pack",
    type: "Num -> [Text] -> [{isJoined : Bool, text : Text}]",
    doc: "Joins neighbours while they fit. All but the last take two at least, so that a merge always makes progress.",
    example: 'merge 100 upper ["a", "b"] == "A\\n\\nB"',
    size: packSize,
    run: ([limit, texts], { counter }) => {
      const packs = filled(
        texts.items,
        atLeast(1, limit, "the room for a merge") + GAP,
        2,
        (text) => tokensOf(text, counter) + GAP,
      );
      return List.of(
        packs.map((pack) =>
          record({ isJoined: pack.length > 1, text: Text.join(pack.flatMap((text) => [BLANK_LINE, text]).slice(1)) }),
        ),
      );
    },
    bound: ([limit, texts], { counter, joiner }) => {
      const [room, count, groups] = [rangeAtLeast(1, limit, "the room for a merge"), countOf(texts), groupsOf(texts)];
      if (count.max === 0) return texts;
      const weight = ({ item }: Group): number => tokenRange(item as AnyText, counter).max + GAP;
      const heaviest = mostOf(groups, weight);
      const all = Math.min(mostOver(groups, count, weight), totalOf(texts) + times(count.max, SEAM + GAP));
      const packs = mostBatches(count.max, all, heaviest, room.min + GAP, 2);
      const longest = Math.min(all, Math.max(room.max + GAP, 2 * heaviest)) - GAP;
      const joined = record({ isJoined: true, text: textWithin(1, longest) });
      const single = record({ isJoined: false, text: joiner.summary(texts) });
      // Were the last text left alone, the others would make all the packs that are joined.
      const mostJoined = Math.min(packs, mostBatches(count.max - 1, all, heaviest, room.min + GAP, 2));
      return listWithin(
        [
          { item: joined, min: count.min < 2 ? 0 : 1, max: mostJoined },
          { item: single, min: 0, max: count.min < 2 || packs > 1 ? 1 : 0 },
        ],
        { min: Math.min(1, count.min), max: packs },
      );
    },
  }),
];
