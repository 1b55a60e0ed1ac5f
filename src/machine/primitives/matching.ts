import { present } from "../../base/diagnostics/fault.js";
import { drawn, seededRandom } from "../../base/statistics/random.js";
import type { Text } from "../../base/text/text.js";
import { nearest, type Side } from "../../base/vectors/nearest.js";
import { fresh } from "../values/fresh.js";
import type { Joiner } from "../values/join.js";
import { List } from "../values/list.js";
import { listOfSome, sublist } from "../values/unknown-list.js";
import { countOf, isKnown, isUnknown, numberWithin, type AnyList, type Interval } from "../values/unknown.js";
import { tuple, type Value } from "../values/value.js";
import { vectorsOf } from "./meaning.js";
import { atLeast, primitive, rangeAtLeast, shapesKnown, type Primitive } from "./primitive.js";

const lastShapeKnown = (items: readonly Value[]): boolean =>
  items.slice(0, -1).every(isKnown) && !isUnknown(present(items.at(-1)));

function someOf(list: AnyList, { min, max }: Interval, joiner: Joiner): Value {
  const count = countOf(list);
  if (count.max === 0) return List.of([]);
  return listOfSome(fresh(joiner.summary(list)), { min: Math.min(min, count.min), max: Math.min(max, count.max) });
}

/** For each row, the first row of its group. A link that joins a doubted row to another kind is not followed. */
function groupsBy(links: List<List<number>>, doubted: ReadonlySet<number> = new Set()): number[] {
  const parents = [...links.items.keys()];
  const rootOf = (row: number): number => {
    let at = row;
    while (parents[at] !== at) at = parents[at] = present(parents[present(parents[at])]);
    return at;
  };
  links.items.forEach(({ items }, row) => {
    for (const other of items.filter((one) => doubted.has(one) === doubted.has(row))) {
      const roots = [rootOf(row), rootOf(other)];
      parents[Math.max(...roots)] = Math.min(...roots);
    }
  });
  return parents.map((_, row) => rootOf(row));
}

/** The rows shown in one call. */
const CONFIRMED_AT_ONCE = 10;

/** The members of each group of three or more, in batches, each with the member that most rows chose. */
function toConfirm(links: List<List<number>>): (readonly [number, number[]])[] {
  const votes = new Uint32Array(links.length);
  for (const { items } of links.items) for (const other of items) votes[other] = present(votes[other]) + 1;
  const groups = new Map<number, number[]>();
  groupsBy(links).forEach((first, row) => (groups.get(first) ?? groups.set(first, []).get(first))?.push(row));
  return [...groups.values()]
    .filter(({ length }) => length >= 3)
    .flatMap((rows) => {
      const [centre = 0, ...others] = rows.toSorted((a, b) => present(votes[b]) - present(votes[a]));
      return Array.from(
        { length: Math.ceil(others.length / CONFIRMED_AT_ONCE) },
        (_, at) => [centre, others.slice(at * CONFIRMED_AT_ONCE, (at + 1) * CONFIRMED_AT_ONCE)] as const,
      );
    });
}

const EXAMPLE = 'groupDuplicates "the same" identity ["a", "a"] == [["a", "a"]]';

export const MATCHING: readonly Primitive[] = [
  primitive<[number, List]>({
    name: "sample",
    type: "Num -> [a] -> [a]",
    doc: "So many of the items, drawn at random, and the same ones in every run. A larger sample starts with a smaller one.",
    example: "sort (sample 5 [1, 2, 3]) == [1, 2, 3]",
    canRun: shapesKnown,
    run: ([count, { items }]) =>
      List.of(drawn(items, atLeast(0, count, "the size of a sample"), seededRandom("sample"))),
    bound: ([count, list]) => {
      const { min, max } = rangeAtLeast(0, count, "the size of a sample");
      return sublist(list, { min: Math.min(min, countOf(list).min), max });
    },
  }),
  primitive<[number, boolean, List<Text>, List<Text>, List<Text>, List<Text>, List]>({
    name: "_nearest",
    type: "Num -> Bool -> [Text] -> [Vector] -> [Text] -> [Vector] -> [b] -> [[b]]",
    doc: "For each text on the left, the most alike of the rows on the right. In one table, a row is not its own.",
    example: EXAMPLE,
    canRun: lastShapeKnown,
    run: ([count, isSameTable, leftTexts, leftVectors, rightTexts, rightVectors, { items }]) => {
      const vectors = vectorsOf([...leftVectors.items, ...rightVectors.items]);
      const left: Side = { texts: leftTexts.items.map(String), vectors: vectors.slice(0, leftTexts.length) };
      const right: Side = { texts: rightTexts.items.map(String), vectors: vectors.slice(leftTexts.length) };
      const found = nearest(atLeast(1, count, "the number of neighbours"), left, right, isSameTable);
      return List.of(found.map((rows) => List.of(rows.map((row) => present(items[row])))));
    },
    bound: ([count, isSameTable, lefts, , , , rights], { joiner }) => {
      const { min, max } = rangeAtLeast(1, count, "the number of neighbours");
      return listOfSome(someOf(rights, { min: isSameTable === false ? min : 0, max }, joiner), { ...countOf(lefts) });
    },
  }),
  primitive<[List<List<number>>, List]>({
    name: "_toConfirm",
    type: "[[Num]] -> [a] -> [(a, [a])]",
    doc: "Given each row's links, the rows of large groups, in batches, each with a row that stands for its group.",
    example: EXAMPLE,
    canRun: lastShapeKnown,
    run: ([links, { items }]) =>
      List.of(
        toConfirm(links).map(([centre, rows]) =>
          tuple(present(items[centre]), List.of(rows.map((row) => present(items[row])))),
        ),
      ),
    bound: ([, rows], { joiner }) => {
      const max = Math.floor(countOf(rows).max / 3);
      if (max === 0) return List.of([]);
      const batch = someOf(rows, { min: 1, max: CONFIRMED_AT_ONCE }, joiner);
      return listOfSome(tuple(fresh(joiner.summary(rows)), batch), { min: 0, max });
    },
  }),
  primitive<[List<List<number>>, List<number>, List<Text>, List<Text>]>({
    name: "_groupNumbers",
    type: "[[Num]] -> [Num] -> [Text] -> [Text] -> [Num]",
    doc: "A number for each text's group, from the links among the distinct texts, and those that were not confirmed.",
    example: EXAMPLE,
    run: ([links, doubted, distinct, texts]) => {
      const groups = groupsBy(links, new Set(doubted.items));
      const numbers = new Map(distinct.items.map((text, at) => [text.toString(), present(groups[at])]));
      // A blank text is like no other.
      return List.of(texts.items.map((text, row) => numbers.get(text.toString()) ?? -1 - row));
    },
    bound: ([, , , texts]) => listOfSome(numberWithin(-Infinity, Infinity, true), { ...countOf(texts) }),
  }),
];
