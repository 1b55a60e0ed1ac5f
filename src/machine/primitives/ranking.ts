import { relevance } from "../../base/text/relevance.js";
import { sentences } from "../../base/text/sentences.js";
import type { Text } from "../../base/text/text.js";
import { List } from "../values/list.js";
import { listOfSome } from "../values/unknown-list.js";
import { mostCharacters, sliceOf } from "../values/unknown-text.js";
import { numberWithin } from "../values/unknown.js";
import type { Value } from "../values/value.js";
import { slicesOf } from "./cutting.js";
import { primitive, type Primitive } from "./primitive.js";

export const RANKING: readonly Primitive[] = [
  primitive<[Text, List<Text>]>({
    name: "relevance",
    type: "Text -> [Text] -> [Num]",
    doc: "How well each text matches a query, by BM25, in any script. Rare words and whole phrases count most, and 0 means no word in common.",
    example: 'map (λscore. score > 0) (relevance "Café?" ["tea", "the cafe"]) == [false, true]',
    run: ([query, texts]) => List.of(relevance(query.toString(), texts.items.map(String))),
    bound: ([, texts]) => {
      const score = (): Value => numberWithin(0, Infinity);
      return texts.kind === "list" ? List.of(texts.items.map(score)) : listOfSome(score(), texts.count);
    },
  }),
  primitive<[Text]>({
    name: "sentences",
    type: "Text -> [Text]",
    doc: "The sentences, each with the space after it, so that `concat` undoes it. In code or a log they are mostly lines.",
    example: 'sentences "It is 2.5 m. 好。Yes" == ["It is 2.5 m. ", "好。", "Yes"]',
    run: ([text]) => List.of(sentences(text)),
    bound: ([text], { counter }) =>
      slicesOf(text, sliceOf(text, counter, Infinity, 1), { min: 0, max: mostCharacters(text) }, counter),
  }),
  primitive<[Text, Text]>({
    name: "closest",
    type: "Text -> Text -> Text",
    doc: "The sentence of a text that has the most `relevance` to a query. Of equals, the first.",
    example: 'closest "fee" "It rained. The fee is due." == "The fee is due."',
    run: ([query, text]) => {
      const all = sentences(text).filter((one) => /\S/.test(one.toString()));
      const scores = relevance(query.toString(), all.map(String));
      return all[scores.indexOf(scores.reduce((best, score) => Math.max(best, score), 0))] ?? text;
    },
    bound: ([, text], { counter }) => sliceOf(text, counter),
  }),
];
