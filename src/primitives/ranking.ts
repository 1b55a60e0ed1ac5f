import { relevance } from "../text/relevance.js";
import type { Text } from "../text/text.js";
import { List } from "../values/list.js";
import { listOfSome } from "../values/unknown-list.js";
import { numberWithin } from "../values/unknown.js";
import type { Value } from "../values/value.js";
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
];
