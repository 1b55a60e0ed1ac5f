import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../base/diagnostics/fault.js";
import { classReports } from "../../base/learning/class-report.js";
import { Distiller, RISK, roundSizes } from "../../base/learning/distiller.js";
import type { Text } from "../../base/text/text.js";
import { UNPLANNABLE } from "../step/world.js";
import { certificatesOf, type Certificate } from "../values/certificate.js";
import { fresh } from "../values/fresh.js";
import { toJson } from "../values/json.js";
import { now, sizeOfVariable, typicalOf, type Pool, type Size } from "../values/linear.js";
import { List } from "../values/list.js";
import { totalsOf } from "../values/measure.js";
import { keyOf } from "../values/order.js";
import { ITEMS, mapSizes, withParts } from "../values/sizes.js";
import { groupsOf, listOfSome } from "../values/unknown-list.js";
import { countOf, isKnown, isUnknown, type AnyList } from "../values/unknown.js";
import type { Value } from "../values/value.js";
import { vectorsOf } from "./meaning.js";
import { primitive, type Estimating, type Primitive } from "./primitive.js";

/** The agreement, the rows' texts and vectors, and the labels of each round so far, the latest first. */
type Progress = [number, List<Text>, List<Text>, List<List>];

interface Replay {
  readonly agreement: number;
  readonly distiller: Distiller;
  readonly rounds: List[];
  readonly classes: Map<string, { readonly number: number; readonly label: Value }>;
}

/** These primitives depend on their arguments alone. This only saves going through the earlier rounds again. */
const replays = new WeakMap<object, Replay>();

function replayed([agreement, texts, vectors, latestFirst]: Progress): Replay {
  const rounds = latestFirst.items.toReversed();
  const kept = replays.get(texts);
  const replay: Replay =
    kept?.agreement === agreement && kept.rounds.every((round, at) => round === rounds[at])
      ? kept
      : { agreement, distiller: new Distiller(texts.items.map(String), agreement), rounds: [], classes: new Map() };
  replays.set(texts, replay);
  const { classes, distiller } = replay;
  const numberOf = (label: Value): number => {
    const key = keyOf(label);
    const found = classes.get(key) ?? { number: classes.size, label };
    classes.set(key, found);
    return found.number;
  };
  for (const round of rounds.slice(replay.rounds.length)) {
    distiller.record(round.items.map(numberOf), () => vectorsOf(vectors.items));
    replay.rounds.push(round);
  }
  return replay;
}

function certificateOf({ agreement, distiller, classes }: Replay): Certificate {
  const { labels, checked } = distiller;
  const labelled = labels.filter((label) => label >= 0).length;
  const reports = classReports(distiller, classes.size);
  return {
    rows: labels.length,
    labelled,
    checked: checked.length,
    agreement: labelled < labels.length ? agreement : 1,
    confidence: labelled < labels.length ? 1 - RISK : 1,
    classes: [...classes.values()]
      .map(({ number, label }) => ({ label: toJson(label), ...present(reports[number]) }))
      .sort((a, b) => b.rows - a.rows),
  };
}

/** A plan follows only so many shares. The last rounds are the largest, and in the others each row may be the longest. */
const SHARING_ROUNDS = 11;

/** No row is in two rounds, so the rounds share the rows' sizes between them. */
function laterRounds(items: AnyList, { joiner, counter }: Estimating): Value {
  const { max } = countOf(items);
  if (max === Infinity) throw new Fault(error(UNPLANNABLE, "this `distil` is over a list whose length has no bound"));
  const sizes = roundSizes(max).slice(1);
  const totals = totalsOf(items, counter);
  const pools = new Map<Size, Pool>();
  const shareOf = (total: Size, size: number): Size => {
    const pool = pools.get(total) ?? { capacity: total, born: now() };
    pools.set(total, pool);
    return sizeOfVariable({ pool, weight: 1, most: total.most, typical: (typicalOf(total) * size) / max });
  };
  return List.of(
    sizes.map((size, round) => {
      const isSharing = round >= sizes.length - SHARING_ROUNDS;
      const share = mapSizes(totals, (total) => (isSharing ? shareOf(total, size) : { most: total.most }));
      return fresh(listOfSome(joiner.summary(items), { min: 0, max: size }), withParts({ [ITEMS]: share }));
    }),
  );
}

const EXAMPLE = 'distil 0.9 identity (map upper) ["a"] == ["A"]';

export const DISTILLING: readonly Primitive[] = [
  primitive<[List]>({
    name: "_laterRounds",
    type: "[a] -> [[a]]",
    doc: "An empty list for each round after the first. In a plan, each stands for the rows that its round may take.",
    example: EXAMPLE,
    canRun: () => false,
    run: ([{ length }]) => List.of(Array.from(roundSizes(length).slice(1), () => List.of([]))),
    bound: ([items], estimating) => laterRounds(items, estimating),
  }),
  primitive<[...Progress, List, List]>({
    name: "_nextRows",
    type: "Num -> [Text] -> [Vector] -> [[b]] -> [a] -> [a] -> [a]",
    data: ["b"],
    doc: "The rows to label next. The last argument is what stands for them in a plan.",
    example: EXAMPLE,
    canRun: (items) => items.slice(0, 4).every(isKnown) && !isUnknown(present(items[4])),
    run: ([agreement, texts, vectors, rounds, { items }]) =>
      List.of(
        replayed([agreement, texts, vectors, rounds])
          .distiller.next()
          .map((row) => present(items[row])),
      ),
    bound: ([, , , rounds, items, planned], { joiner }) =>
      countOf(rounds).max > 0
        ? planned
        : listOfSome(fresh(joiner.summary(items)), { min: 1, max: roundSizes(countOf(items).max)[0] ?? 0 }),
  }),
  primitive<Progress>({
    name: "_distilled",
    type: "Num -> [Text] -> [Vector] -> [[b]] -> [b]",
    data: ["b"],
    doc: "Every row's label, after the last round. It gives the run its certificate.",
    example: EXAMPLE,
    run: (progress, world) => {
      const replay = replayed(progress);
      const { labels, guesses } = replay.distiller;
      const values = Array.from(replay.classes.values(), ({ label }) => label);
      if (world.planning === undefined) certificatesOf(world).push(certificateOf(replay));
      replays.delete(progress[1]);
      return List.of(Array.from(labels, (label, row) => present(values[label >= 0 ? label : present(guesses[row])])));
    },
    bound: ([, texts, , rounds], { joiner }) => {
      const lists = groupsOf(rounds).map(({ item }) => item as AnyList);
      const labels = lists.filter((list) => countOf(list).max > 0).map((list) => joiner.summary(list));
      return listOfSome(fresh(labels.reduce((a, b) => joiner.join(a, b))), { ...countOf(texts) });
    },
  }),
];
