import { splitBySize } from "../../language/termination/text-sizes.js";
import { createRequire } from "node:module";
import * as E from "fp-ts/lib/Either.js";
import type { RE2JS } from "re2js";
import { present } from "../../base/diagnostics/fault.js";
import { allMatches, type Offsets } from "../../base/text/all-matches.js";
import { Text } from "../../base/text/text.js";
import { ERR, OK } from "../../language/types/builtin.js";
import { List } from "../values/list.js";
import { tokenRange } from "../values/size.js";
import { listOfSome } from "../values/unknown-list.js";
import { mostCharacters, sliceOf } from "../values/unknown-text.js";
import { EITHER, textWithin, variantAmong } from "../values/unknown.js";
import { variant } from "../values/value.js";
import { primitive, type Primitive } from "./primitive.js";
import { anySlices, between } from "./texts.js";

const MOST_KEPT = 500;
const compiled = new Map<string, RE2JS>();

/** At run time a `Regex` is the text of its pattern. RE2 never backtracks, so no pattern can hang a run. */
function compile(pattern: Text): RE2JS {
  const source = pattern.toString();
  const engine =
    compiled.get(source) ?? (createRequire(import.meta.url)("re2js") as { RE2JS: typeof RE2JS }).RE2JS.compile(source);
  if (compiled.size >= MOST_KEPT) compiled.clear();
  compiled.set(source, engine);
  return engine;
}

function everyMatch<Result>(pattern: Text, text: Text, read: (match: Offsets) => Result): Result[] {
  return Array.from(allMatches(compile(pattern), text.toString()), read);
}

/** Group 0 is the whole match. */
function groupOf(text: Text, match: Offsets, group: number): Text {
  return text.slice(Math.max(0, present(match[2 * group])), Math.max(0, present(match[2 * group + 1])));
}

/** The words of an error, beyond the pattern that it quotes. */
const MESSAGE_TOKENS = 40;

export const REGEXES: readonly Primitive[] = [
  primitive<[Text]>({
    name: "regex",
    type: "Text -> Result Text Regex",
    doc: "Reads a pattern in RE2 syntax, or says what is wrong with it. `(?i)` ignores case. Matching takes linear time.",
    example: 'toOption (regex "(a") == None',
    run: ([pattern]) => {
      const result = E.tryCatch(() => compile(pattern), E.toError);
      return E.isRight(result) ? variant(OK, pattern) : variant(ERR, Text.of(result.left.message));
    },
    bound: ([pattern], { counter }) =>
      variantAmong([
        variant(ERR, textWithin(1, tokenRange(pattern, counter).max + MESSAGE_TOKENS)),
        variant(OK, pattern),
      ]),
  }),
  primitive<[Text, Text]>({
    name: "matches",
    type: "Regex -> Text -> Bool",
    doc: "Whether the pattern matches anywhere in the text.",
    example: 'matches (orFail (regex "(?i)^warn")) "WARN: low disk"',
    run: ([pattern, text]) => compile(pattern).test(text.toString()),
    bound: () => EITHER,
  }),
  primitive<[Text, Text]>({
    name: "findAll",
    type: "Regex -> Text -> [Text]",
    doc: "Every match, from the left.",
    example: 'findAll (orFail (regex "\\\\d+")) "4 or 15" == ["4", "15"]',
    run: ([pattern, text]) => List.of(everyMatch(pattern, text, (match) => groupOf(text, match, 0))),
    bound: ([, text], { counter }) => anySlices(text, 0, counter),
  }),
  primitive<[Text, Text]>({
    name: "captures",
    type: "Regex -> Text -> [[Text]]",
    doc: "For every match, the text of each group. A group that took no part is empty.",
    example: 'captures (orFail (regex "(\\\\w)=(\\\\d)?")) "a=1 b=" == [["a", "1"], ["b", ""]]',
    run: ([pattern, text]) => {
      const groups = Array.from({ length: compile(pattern).groupCount() }, (_, at) => at + 1);
      return List.of(everyMatch(pattern, text, (match) => List.of(groups.map((group) => groupOf(text, match, group)))));
    },
    bound: ([pattern, text], { counter }) => {
      const groups = pattern.kind === "text" ? compile(pattern).groupCount() : undefined;
      const match = listOfSome(sliceOf(text, counter), { min: groups ?? 0, max: groups ?? mostCharacters(pattern) });
      return listOfSome(match, { min: 0, max: mostCharacters(text) + 1 });
    },
  }),
  primitive<[Text, Text]>({
    name: "splitBy",
    type: "Regex -> Text -> [Text]",
    doc: "The pieces between the matches. An empty match cuts nothing.",
    example: 'splitBy (orFail (regex " *; *")) "a ; b;c" == ["a", "b", "c"]',
    size: splitBySize,
    run: ([pattern, text]) => {
      const gaps = everyMatch(pattern, text, ([start, end]) => [present(start), present(end)] as const);
      return List.of(
        between(
          text,
          gaps.filter(([start, end]) => end > start),
        ),
      );
    },
    bound: ([, text], { counter }) => anySlices(text, 1, counter),
  }),
];
