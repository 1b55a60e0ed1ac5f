import { repeatable } from "../../language/termination/scalar-sizes.js";
import { linesSize, rejoined, splitOnSize, trimSize, wordsSize } from "../../language/termination/text-sizes.js";
import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../base/diagnostics/fault.js";
import type { Counter } from "../../base/text/counter.js";
import { originOf } from "../../base/text/place.js";
import { LONGEST_TEXT, Text } from "../../base/text/text.js";
import { NONE, SOME } from "../../language/types/builtin.js";
import type { List } from "../values/list.js";
import { added, NO_SIZE, orNone, product, scaled, tightened, type Size } from "../values/linear.js";
import { allowText } from "../values/json-text.js";
import type { Joiner } from "../values/join.js";
import { totalsOf } from "../values/measure.js";
import { afterReading } from "../values/reading.js";
import { escapedSize, SEAM, textSize, tokenRange } from "../values/size.js";
import { countSize, listWithin, sharesIn } from "../values/unknown-list.js";
import { joinTexts, mostCharacters, sliceOf } from "../values/unknown-text.js";
import {
  countOf,
  EITHER,
  isUnknown,
  numberWithin,
  textWithin,
  sumOf,
  textSized,
  variantAmong,
  type AnyList,
  type AnyText,
  type UnknownList,
  type UnknownText,
} from "../values/unknown.js";
import { option, record, variant, type Value } from "../values/value.js";
import { slicesOf } from "./cutting.js";
import { listOfEach, primitive, type Primitive } from "./primitive.js";

export function maybe(value: Value): Value {
  return variantAmong([variant(NONE), variant(SOME, value)]);
}

/** The slices between some stretches of a text, each given as its start and end. */
export function between(text: Text, gaps: Iterable<readonly [number, number]>): Text[] {
  return [...eachBetween(text, gaps)];
}

function* eachBetween(text: Text, gaps: Iterable<readonly [number, number]>): Generator<Text, void> {
  let from = 0;
  for (const [start, end] of gaps) {
    yield text.slice(from, start);
    from = end;
  }
  yield text.slice(from);
}

function* slicesAt(text: Text, places: Iterable<readonly [number, number]>): Generator<Text, void> {
  for (const [start, end] of places) yield text.slice(start, end);
}

/** Short pieces that are made between pauses. */
const PIECES_A_STEP = 4_096;

function* stretches(text: Text, pattern: RegExp): Generator<[number, number]> {
  for (const match of text.toString().matchAll(pattern)) yield [match.index, match.index + match[0].length];
}

function* occurrences(text: Text, part: string): Generator<[number, number]> {
  const whole = text.toString();
  for (let at = whole.indexOf(part); at >= 0; at = whole.indexOf(part, at + part.length)) yield [at, at + part.length];
}

export function anySlices(text: AnyText, least: number, counter: Counter): AnyList {
  return slicesOf(text, sliceOf(text, counter), { min: least, max: mostCharacters(text) + 1 }, counter);
}

/** One token can hold many blank lines, so they are a group of their own, which a filter can drop. */
function anyLines(text: UnknownText, counter: Counter): Value {
  const all = anySlices(text, 0, counter);
  const written = { item: sliceOf(text, counter, Infinity, 1), min: 0, max: text.tokens.max + 1 };
  const blank = { item: { ...sliceOf(text, counter), isBlank: true }, min: 0, max: Infinity };
  return listWithin([written, blank], countOf(all), sharesIn(all));
}

/** The most tokens that one becomes when its case is changed. o200k has a Georgian word whose capitals take 43. */
export const CASE_GROWTH = { lower: 6, upper: 44 };

const chunked = (text: string, size = 2 ** 24): string[] =>
  Array.from({ length: Math.ceil(text.length / size) }, (_, at) => text.slice(at * size, (at + 1) * size));

function recased(name: "lower" | "upper", doc: string, example: string, change: (text: string) => string): Primitive {
  return primitive<[Text]>({
    name,
    type: "Text -> Text",
    doc,
    example,
    size: repeatable,
    run: ([text]) => {
      // No character becomes more than three, and nearly all stay one.
      if (text.size > LONGEST_TEXT / 3) allowText(sumOf(chunked(text.toString()), (part) => change(part).length));
      return Text.of(change(text.toString()));
    },
    bound: ([text], { counter, joiner }) => {
      const { choices, menus } = text as UnknownText;
      if (choices?.length && !menus)
        return choices.map((one): Value => Text.of(change(one))).reduce((a, b) => joiner.join(a, b));
      const [size, escaped] = [textSize, escapedSize].map((sizeOf) => scaled(sizeOf(text, counter), CASE_GROWTH[name]));
      return { ...textSized(0, present(size), escaped), cause: "recased" };
    },
  });
}

function test(name: "contains" | "startsWith" | "endsWith", doc: string, example: string): Primitive {
  const method = name === "contains" ? "includes" : name;
  return primitive<[Text, Text]>({
    name,
    type: "Text -> Text -> Bool",
    doc,
    example,
    run: ([part, text]) => text.toString()[method](part.toString()),
    bound: ([part, text]) =>
      text.kind === "text?" && text.isBlank && part.kind === "text" && /\S/.test(part.toString()) ? false : EITHER,
  });
}

function joinUnknown(separator: AnyText, list: UnknownList, joiner: Joiner): Value {
  const { counter } = joiner;
  const { groups, count } = list;
  const [totals, any] = [totalsOf(list, counter), joiner.summary(list) as AnyText];
  const sum = (sizeOf: typeof textSize, total: Size | undefined): Size => {
    const joints = product(orNone(added([countSize(list)], -1)), added([sizeOf(separator, counter)], SEAM));
    return tightened(added([total ?? NO_SIZE, joints]));
  };
  const leastIn = (text: AnyText): number => Math.max(0, tokenRange(text, counter).min - 2 * SEAM);
  const sure = sumOf(groups, ({ item, min }) => min && min * leastIn(item as AnyText));
  const cause = count.max > 1 ? "joined" : any.kind === "text?" ? any.cause : undefined;
  const least = Math.max(sure, count.min * leastIn(any));
  return { ...textSized(least, sum(textSize, totals.tokens), sum(escapedSize, totals.escaped)), cause };
}

export const TEXTS: readonly Primitive[] = [
  primitive<[Text, List<Text>]>({
    name: "joinWith",
    type: "Text -> [Text] -> Text",
    doc: "The texts in order, with a separator between each two.",
    example: 'joinWith ", " ["a", "b"] == "a, b"',
    size: rejoined,
    run: ([separator, { items }]) => Text.join(items.flatMap((text) => [separator, text]).slice(1)),
    bound: ([separator, list], { counter, joiner }) => {
      if (isUnknown(list)) return afterReading([list], joiner, () => joinUnknown(separator, list, joiner));
      const whole = joinTexts(list.items.flatMap((text) => [separator, text as AnyText]).slice(1), counter);
      return whole.kind === "text?" && list.length > 1 ? { ...whole, cause: "joined" } : whole;
    },
  }),
  primitive<[Text]>({
    name: "lines",
    type: "Text -> [Text]",
    doc: "The lines, without their line ends. A line end at the very end starts no new line.",
    example: 'lines "a\\n\\nb\\n" == ["a", "", "b"]',
    size: linesSize,
    *run([text]) {
      const lines = yield* listOfEach(eachBetween(text, stretches(text, /\r\n?|\n/g)), PIECES_A_STEP);
      return (lines.items.at(-1) as Text).size === 0 ? lines.slice(0, lines.length - 1) : lines;
    },
    bound: ([text], { counter }) => anyLines(text as UnknownText, counter),
  }),
  primitive<[Text]>({
    name: "words",
    type: "Text -> [Text]",
    doc: "The runs of characters between white space.",
    example: 'words " to  be\\n" == ["to", "be"]',
    size: wordsSize,
    run: ([text]) => listOfEach(slicesAt(text, stretches(text, /\S+/g)), PIECES_A_STEP),
    // A token such as `;\n//` can touch two words, but no more.
    bound: ([text], { counter }) =>
      slicesOf(text, sliceOf(text, counter, Infinity, 1), { min: 0, max: 2 * tokenRange(text, counter).max }, counter, {
        each: 2,
        extra: 0,
      }),
  }),
  primitive<[Text, Text]>({
    name: "splitOn",
    type: "Text -> Text -> [Text]",
    doc: "The pieces between each two occurrences of a separator, which may not be empty.",
    example: 'splitOn "," "a,,b" == ["a", "", "b"]',
    size: splitOnSize,
    run: ([separator, text]) => {
      if (separator.size === 0) throw new Fault(error("run/argument", "the text to look for is empty"));
      return listOfEach(eachBetween(text, occurrences(text, separator.toString())), PIECES_A_STEP);
    },
    bound: ([, text], { counter }) => anySlices(text, 1, counter),
  }),
  primitive<[Text]>({
    name: "trim",
    type: "Text -> Text",
    doc: "The text without the white space at its ends.",
    example: 'trim "  a b\\n" == "a b"',
    size: trimSize,
    run: ([text]) => {
      const rest = text.toString().trimStart();
      return text.slice(text.size - rest.length, text.size - rest.length + rest.trimEnd().length);
    },
    bound: ([text], { counter }) => ((text as UnknownText).isBlank ? Text.of("") : sliceOf(text, counter)),
  }),
  recased("lower", "The text in small letters.", 'lower "Été" == "été"', (text) => text.toLowerCase()),
  recased("upper", "The text in capitals.", 'upper "Été" == "ÉTÉ"', (text) => text.toUpperCase()),
  test("contains", "Whether the second text has the first in it.", 'contains "ell" "hello"'),
  test("startsWith", "Whether the second text starts with the first.", 'startsWith "he" "hello"'),
  test("endsWith", "Whether the second text ends with the first.", 'endsWith "lo" "hello"'),
  primitive<[Text]>({
    name: "origin",
    type: "Text -> Option {file : Text, line : Option Num, page : Option Num, row : Option Num}",
    doc: "Where a piece of the input starts. Text that the program or a model wrote has no origin.",
    example: 'origin "written here" == None',
    run: ([text]) => {
      const found = originOf(text);
      return option(
        found &&
          record({
            file: Text.of(found.path),
            line: option(found.line),
            page: option(found.page),
            row: option(found.row),
          }),
      );
    },
    bound: (_, { longestPath }) => {
      const position = (): Value => maybe(numberWithin(1, 1e9, true));
      return maybe(
        record({ file: textWithin(0, longestPath(), true), line: position(), page: position(), row: position() }),
      );
    },
  }),
  ...(["filePath", "fileText"] as const).map((name, at) =>
    primitive<[Extract<Value, { kind: "file" }>]>({
      name,
      type: "File -> Text",
      doc: at === 0 ? "The path of one file of the input." : "The text of one file of the input.",
      example: `map ${name} [] == []`,
      size: name === "fileText" ? repeatable : undefined,
      run: ([file]) => file.items[at] as Value,
    }),
  ),
];
