import { batchByTokensSize, batchSize, packSize } from "../../language/termination/list-sizes.js";
import { mapInSteps } from "../../base/text/stepwise.js";
import { Text } from "../../base/text/text.js";
import { tokensOf } from "../../base/text/tokens.js";
import { List } from "../values/list.js";
import { afterReading } from "../values/reading.js";
import { record } from "../values/value.js";
import { batchByTokensUnknown, batchUnknown, BRACKETS, GAP, packUnknown, weightInList } from "./batch-bounds.js";
import { atLeast, primitive, rangeAtLeast, shapesKnown, type Primitive } from "./primitive.js";

/** Fills each batch in order while the weights fit, but gives it at least `least` items. */
function filled<Item>(items: readonly Item[], room: number, least: number, weights: readonly number[]): Item[][] {
  const batches: Item[][] = [];
  let left = 0;
  for (const [at, item] of items.entries()) {
    const weight = weights[at] ?? 0;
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

const BLANK_LINE = Text.of("\n\n");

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
    bound: ([amount, list], { joiner }) =>
      afterReading([list], joiner, () => batchUnknown(rangeAtLeast(1, amount, "the size of a batch"), list, joiner)),
  }),
  primitive<[number, List]>({
    name: "batchByTokens",
    type: "Num -> [a] -> [[a]]",
    data: ["a"],
    doc: "Batches whose `{{…}}` is within so many tokens. An item too long for any batch gets one to itself.",
    example: 'batchByTokens 14 ["one", "two", "three"] == [["one", "two"], ["three"]]',
    size: batchByTokensSize,
    *run([limit, list], { counter }) {
      const room = atLeast(1, limit, "the size of a batch") - BRACKETS;
      return List.of(
        filled(list.items, room, 1, yield* mapInSteps(list.items, (item) => weightInList(item, counter))).map((batch) =>
          List.of(batch),
        ),
      );
    },
    bound: ([limit, list], { joiner }) =>
      afterReading([list], joiner, () =>
        batchByTokensUnknown(rangeAtLeast(1, limit, "the size of a batch"), list, joiner),
      ),
  }),
  primitive<[number, List<Text>]>({
    name: "_pack",
    type: "Num -> [Text] -> [{isJoined : Bool, text : Text}]",
    doc: "Joins neighbours while they fit. All but the last take two at least, so that a merge always makes progress.",
    example: 'merge 100 upper ["a", "b"] == "A\\n\\nB"',
    size: packSize,
    *run([limit, texts], { counter }) {
      const packs = filled(
        texts.items,
        atLeast(1, limit, "the room for a merge") + GAP,
        2,
        yield* mapInSteps(texts.items, (text) => tokensOf(text, counter) + GAP),
      );
      return List.of(
        packs.map((pack) =>
          record({ isJoined: pack.length > 1, text: Text.join(pack.flatMap((text) => [BLANK_LINE, text]).slice(1)) }),
        ),
      );
    },
    bound: ([limit, texts], { joiner }) =>
      afterReading([texts], joiner, () => packUnknown(rangeAtLeast(1, limit, "the room for a merge"), texts, joiner)),
  }),
];
