import { packSize } from "../../language/termination/list-sizes.js";
import { chunksSize } from "../../language/termination/text-sizes.js";
import { present } from "../../base/diagnostics/fault.js";
import { leastChunk } from "../../base/text/cut.js";
import { mostStableChunks, stableChunks } from "../../base/text/stable-chunks.js";
import { cheapestCuts, costOfCut, reach } from "../../base/text/stable-cuts.js";
import { mapInSteps } from "../../base/text/stepwise.js";
import { Text } from "../../base/text/text.js";
import { indexed, tokensOf } from "../../base/text/tokens.js";
import { List } from "../values/list.js";
import { afterReading } from "../values/reading.js";
import { tokenRange } from "../values/size.js";
import { mostCharacters, sliceOf } from "../values/unknown-text.js";
import { countOf } from "../values/unknown.js";
import { record } from "../values/value.js";
import { GAP, packUnknown } from "./batch-bounds.js";
import { slicesOf } from "./cutting.js";
import { atLeast, listOfEach, primitive, rangeAtLeast, type Primitive } from "./primitive.js";
import { REMEMBERED_ROWS } from "./remembered-rows.js";

const SIZE = "the size of a piece";
const ROOM = "the room for a merge";

/** A pack takes at least what fits in this share of the room, so that a plan can bound their number. */
const LEAST_FILL = 0.5;

const BLANK_LINE = Text.of("\n\n");

export const RERUNS: readonly Primitive[] = [
  primitive<[number, Text]>({
    name: "stableChunks",
    type: "Num -> Text -> [Text]",
    doc: "Like `chunks`, but the content sets the cuts, so an edit changes only the pieces near it. They are about four fifths full.",
    example: 'stableChunks 5 "One two three. Four five six." == ["One two three.", " Four five six."]',
    size: chunksSize,
    *run([size, text], { counter }) {
      const limit = atLeast(1, size, SIZE);
      yield* indexed(text, counter);
      return yield* listOfEach(yield* stableChunks(text, limit, counter));
    },
    bound: ([size, text], { counter }) => {
      const [limit, tokens] = [rangeAtLeast(1, size, SIZE), tokenRange(text, counter)];
      const least = leastChunk(limit.min);
      return slicesOf(
        text,
        sliceOf(text, counter, limit.max, 1),
        { min: Math.min(1, tokens.min), max: Math.min(mostStableChunks(tokens.max, limit.min), mostCharacters(text)) },
        counter,
        least > 0 ? { each: 2 / least, extra: 2 } : undefined,
      );
    },
  }),
  primitive<[number, List<Text>]>({
    name: "_stablePack",
    type: "Num -> [Text] -> [{isJoined : Bool, text : Text}]",
    doc: "Like `_pack`, but the content sets where a pack ends.",
    example: 'stableMerge 100 upper ["a", "b"] == "A\\n\\nB"',
    size: packSize,
    *run([limit, { items }], { counter }) {
      const room = atLeast(1, limit, ROOM);
      const endOf = reach(yield* mapInSteps(items, (text) => tokensOf(text, counter) + GAP));
      const cuts = yield* cheapestCuts({
        count: items.length,
        cost: (at) => costOfCut(present(items[at]).toString()),
        ends: (at) => [endOf(at, Math.floor(room * LEAST_FILL) + GAP, 2), endOf(at, room + GAP, 2)],
      });
      return List.of(
        cuts.map((end, at) => {
          const pack = items.slice(cuts[at - 1] ?? 0, end);
          const text = Text.join(pack.flatMap((one) => [BLANK_LINE, one]).slice(1));
          return record({ isJoined: pack.length > 1, text });
        }),
      );
    },
    bound: ([limit, texts], { joiner }) =>
      afterReading([texts], joiner, () => {
        const room = rangeAtLeast(1, limit, ROOM);
        // Texts that fit together are never parted, since every cut has a cost.
        const filled = packUnknown(room, texts, joiner);
        if (countOf(filled).max <= 1) return filled;
        return packUnknown({ min: Math.floor(room.min * LEAST_FILL), max: room.max }, texts, joiner);
      }),
  }),
  ...REMEMBERED_ROWS,
];
