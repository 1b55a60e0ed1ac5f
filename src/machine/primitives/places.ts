import type { Counter } from "../../base/text/counter.js";
import { firstChunk } from "../../base/text/cut.js";
import { charactersBefore, stretchOf, surroundings } from "../../base/text/extent.js";
import { locateAll } from "../../base/text/locate.js";
import { passagesIn, placeInWords } from "../../base/text/passages.js";
import { Text } from "../../base/text/text.js";
import { List } from "../values/list.js";
import { listOfSome } from "../values/unknown-list.js";
import { mostCharacters, sliceOf } from "../values/unknown-text.js";
import { EITHER, numberWithin, textWithin } from "../values/unknown.js";
import { option, record, type Value } from "../values/value.js";
import { slicesOf } from "./cutting.js";
import { atLeast, primitive, rangeAtLeast, type Primitive } from "./primitive.js";
import { maybe } from "./texts.js";

// These stand outside the piece, so only limits of their own, in tokens, let `plan` bound them.
const LONGEST_PLACE = 64;
const LONGEST_HEADER = 1_000;
const LONGEST_SURROUNDINGS = 300;

/** A token has at least a byte, so most places need no counting. */
function placeOf(words: string, counter: Counter): Text {
  return Buffer.byteLength(words) <= LONGEST_PLACE
    ? Text.of(words)
    : firstChunk(Text.of(words), LONGEST_PLACE, counter);
}

export const PLACES: readonly Primitive[] = [
  primitive<[Text]>({
    name: "whereIs",
    type: "Text -> Text",
    doc: `The file, page and section in which a piece of the input starts, in at most ${LONGEST_PLACE} tokens, for a prompt or a reader. For any other text it is empty.`,
    example: 'whereIs "written here" == ""',
    run: ([text], { counter }) => placeOf(placeInWords(text), counter),
    bound: () => textWithin(0, LONGEST_PLACE),
  }),
  primitive<[Text]>({
    name: "passages",
    type: "Text -> [{text : Text, place : Text, header : Text}]",
    doc: `The \`sections\` of a piece, ready for a prompt. \`place\` is \`whereIs\` for the first, and after that only a new page. \`header\` is that of a table or CSV file among whose rows the section starts, cut to ${LONGEST_HEADER} tokens.`,
    example: 'map (λone. one.text) (passages "# A\\none\\n# B\\ntwo") == ["# A\\none\\n", "# B\\ntwo"]',
    run: ([piece], { counter }) =>
      List.of(
        passagesIn(piece).map(({ text, place, header }) =>
          record({ text, place: placeOf(place, counter), header: firstChunk(header, LONGEST_HEADER, counter) }),
        ),
      ),
    bound: ([piece], { counter }) => {
      const [place, header] = [textWithin(0, LONGEST_PLACE), textWithin(0, LONGEST_HEADER)];
      return listOfSome(record({ text: sliceOf(piece, counter), place, header }), {
        min: 0,
        max: mostCharacters(piece),
      });
    },
  }),
  primitive<[Text]>({
    name: "extent",
    type: "Text -> Option {start : Num, end : Num, ocr : Bool}",
    doc: "Where a piece of the input starts and ends in the text of its file, as `peek` counts, and whether any of it was read from a picture.",
    example: 'extent "written here" == None',
    run: ([text]) => {
      const found = stretchOf(text);
      if (found === undefined) return option(undefined);
      const { file, start, end, isOcr } = found;
      return option(record({ start: charactersBefore(file, start), end: charactersBefore(file, end), ocr: isOcr }));
    },
    bound: () => {
      const offset = (): Value => numberWithin(0, 1e9, true);
      return maybe(record({ start: offset(), end: offset(), ocr: EITHER }));
    },
  }),
  primitive<[number, Text]>({
    name: "fileStart",
    type: "Num -> Text -> Text",
    doc: "Up to so many tokens from the start of the file that a piece of the input is in, where a title, parties and a date usually are. For any other text it is empty.",
    example: 'fileStart 50 "written here" == ""',
    run: ([size, text], { counter }) =>
      firstChunk(stretchOf(text)?.file ?? Text.of(""), atLeast(1, size, "the number of tokens"), counter),
    bound: ([size]) => textWithin(0, rangeAtLeast(1, size, "the number of tokens").max),
  }),
  primitive<[Text]>({
    name: "surroundings",
    type: "Text -> Text",
    doc: `A piece of the input with the start of its paragraph and the rest of its sentence, cut to ${LONGEST_SURROUNDINGS} tokens.`,
    example: 'surroundings "written here" == "written here"',
    run: ([text], { counter }) => firstChunk(surroundings(text), LONGEST_SURROUNDINGS, counter),
    bound: () => textWithin(0, LONGEST_SURROUNDINGS),
  }),
  primitive<[Text, Text]>({
    name: "locateAll",
    type: "Text -> Text -> [Text]",
    doc: "Every place at which `locate` would accept a quotation, in order.",
    example: 'locateAll "fee" "A fee. The Fee." == ["fee", "Fee"]',
    run: ([quote, text]) => List.of(locateAll(quote, text)),
    bound: ([, text], { counter }) =>
      slicesOf(text, sliceOf(text, counter, Infinity, 1), { min: 0, max: mostCharacters(text) }, counter),
  }),
];
