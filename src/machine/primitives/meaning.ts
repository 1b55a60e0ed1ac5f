import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { absentShare } from "../../base/text/absent.js";
import type { Text } from "../../base/text/text.js";
import { lengthOf, MOST_DIMENSIONS, similarity, unpacked, type Vector } from "../../base/vectors/vector.js";
import { List } from "../values/list.js";
import { listOfSome } from "../values/unknown-list.js";
import { numberWithin } from "../values/unknown.js";
import { primitive, type Primitive } from "./primitive.js";

/** A `Vector` is held as the text that packs it. All but the empty ones must come from one model. */
export function vectorsOf(values: readonly Text[]): Vector[] {
  const vectors = values.map((value) => unpacked(value.toString()));
  const lengths = new Set(vectors.map(({ length }) => length).filter((length) => length > 0));
  if (lengths.size <= 1) return vectors;
  throw new Fault(
    error("run/vector", `these vectors have different lengths: ${[...lengths].join(" and ")}`, {
      hint: "if the server now has another model under the same name, clear the cache or give --no-cache",
    }),
  );
}

export const MEANING: readonly Primitive[] = [
  primitive<[Text, Text]>({
    name: "similarity",
    type: "Vector -> Vector -> Num",
    doc: "The cosine of two vectors' angle: near 1 for texts that mean the same, and 0 if either text is blank.",
    example: "map (λ(a, b). similarity a b) [] == []",
    run: (pair) => similarity(...(vectorsOf(pair) as [Vector, Vector])),
    bound: () => numberWithin(-1, 1),
  }),
  primitive<[Text]>({
    name: "components",
    type: "Vector -> [Num]",
    doc: "A vector's numbers, scaled to a length of 1. Each is kept in eight bits.",
    example: "map components [] == []",
    run: ([value]) => {
      const vector = unpacked(value.toString());
      const length = lengthOf(vector) || 1;
      return List.of(Array.from(vector, (component) => component / length));
    },
    bound: () => listOfSome(numberWithin(-1, 1), { min: 0, max: MOST_DIMENSIONS }),
  }),
  primitive<[Text, List<Text>]>({
    name: "_absent",
    type: "Text -> [Text] -> Num",
    doc: "The share of a query's words that none of the texts has.",
    example: 'rankWidely identity "pear" ["a pear"] == ["a pear"]',
    run: ([query, texts]) => absentShare(query.toString(), texts.items.map(String)),
    bound: () => numberWithin(0, 1),
  }),
];
