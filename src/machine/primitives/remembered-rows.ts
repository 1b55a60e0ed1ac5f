import { present } from "../../base/diagnostics/fault.js";
import type { Counter } from "../../base/text/counter.js";
import { mapInSteps, type Stepwise } from "../../base/text/stepwise.js";
import { Text } from "../../base/text/text.js";
import { inSteps } from "../step/outcome.js";
import { Remembering } from "../step/remembering.js";
import { List } from "../values/list.js";
import { isKnown, mostOf, sumOf } from "../values/unknown.js";
import { record, tuple, type Tuple, type Value } from "../values/value.js";
import { weightInList } from "./batch-bounds.js";
import { primitive, type Primitive } from "./primitive.js";

interface Row {
  readonly item: Value;
  /** Its place among all the rows. */
  readonly place: number;
  readonly slot: string | undefined;
  readonly result: Value | undefined;
}

interface Batch {
  readonly rows: readonly Row[];
  /** It is sent as it is, since the cache has its replies or none of its rows is remembered. */
  readonly isWhole: boolean;
}

const isNew = ({ result }: Row): boolean => result === undefined;

/**
 * Gathers the new rows of batches that are partly remembered. The program's own batches set the limits, so there are no
 * more batches than were planned, and none is larger.
 */
function* gathered(batches: readonly Batch[], counter: Counter): Stepwise<Row[][]> {
  const waiting = batches.flatMap(({ rows, isWhole }) => (isWhole ? [] : rows.filter(isNew)));
  if (waiting.length === 0) return [];
  const weightOf = ({ item }: Row): number => weightInList(item, counter);
  const most = mostOf(batches, ({ rows }) => rows.length);
  let room = 0;
  for (const { rows } of batches) {
    // A row may be alone because it is too long for any batch.
    if (rows.length > 1) room = Math.max(room, sumOf(rows, weightOf));
    yield;
  }
  const weights = yield* mapInSteps(waiting, weightOf);
  const filled: Row[][] = [];
  let left = 0;
  for (const [at, row] of waiting.entries()) {
    const [weight, current] = [present(weights[at]), filled.at(-1)];
    if (current !== undefined && current.length < most && weight <= left) current.push(row);
    else {
      filled.push([row]);
      left = room;
    }
    left -= weight;
  }
  return filled;
}

function work(batches: Value, sent: readonly Row[], known: readonly Row[]): Value {
  return record({
    batches,
    places: List.of(sent.map(({ place }) => place)),
    known: List.of(known.map(({ place, result }) => tuple(place, present(result)))),
    slots: List.of(sent.filter(isNew).flatMap(({ item, slot }) => (slot ? [tuple(item, Text.of(slot))] : []))),
  });
}

const slotsLeft = new WeakMap<List, Map<Value, string[]>>();

/** `orSplit` passes on the very items that it was given, so they are found by identity. Equal numbers take turns. */
function takeSlots(slots: List<Tuple>, part: List): (string | undefined)[] {
  const left = slotsLeft.get(slots) ?? new Map<Value, string[]>();
  if (!slotsLeft.has(slots)) {
    for (const { items } of slots.items.toReversed()) {
      const [item, slot] = items as [Value, Text];
      if (left.get(item)?.push(slot.toString()) === undefined) left.set(item, [slot.toString()]);
    }
    slotsLeft.set(slots, left);
  }
  return part.items.map((item) => left.get(item)?.pop());
}

const EXAMPLE = "mapBatches identity [[1, 2], [3]] == [Some 1, Some 2, Some 3]";

/** What `mapBatches` is made of. With no cache to consult, as in a plan of a first run, neither changes anything. */
export const REMEMBERED_ROWS: readonly Primitive[] = [
  primitive<[Value, List<List>]>({
    name: "_recallRows",
    type: "([a] -> [b]) -> [[a]] -> {batches : [[a]], places : [Num], known : [(Num, b)], slots : [(a, Text)]}",
    data: ["a", "b"],
    doc: "The batches that are left to do, with their rows' places, and the results of the rows that are remembered.",
    example: EXAMPLE,
    run: ([f, given], world) => {
      const { rowMemory, counter, planning } = world;
      if (rowMemory === undefined || !isKnown(given)) return work(given, [], []);
      const remembering = new Remembering(f, world, rowMemory);
      const batches: Batch[] = [];
      let places = 0;
      const lookUp = (batch: List): boolean => {
        const rows = batch.items.map((item): Row => {
          const slot = remembering.slotFor(item);
          return { item, place: places++, slot, result: slot === undefined ? slot : remembering.recall(item, slot) };
        });
        const isWhole = rows.every(isNew) || remembering.repliesFor(batch) !== undefined;
        batches.push({ rows, isWhole });
        return isWhole;
      };
      const regrouped = function* (): Stepwise<Value> {
        const whole = batches.flatMap(({ rows, isWhole }) => (isWhole ? [rows] : []));
        const left = [...whole, ...(yield* gathered(batches, counter))];
        left.sort(([a], [b]) => (a?.place ?? 0) - (b?.place ?? 0));
        const known = batches.flatMap(({ rows, isWhole }) => (isWhole ? [] : rows.filter((row) => !isNew(row))));
        rowMemory.spare(known.length, batches.length - left.length);
        return work(List.of(left.map((rows) => List.of(rows.map(({ item }) => item)))), left.flat(), known);
      };
      return {
        kind: "fork",
        label: "recall",
        width: given.length,
        start: (at) => lookUp(present(given.items[at])),
        finish: () => inSteps(regrouped(), planning?.isOverdue),
      };
    },
  }),
  primitive<[Value, List<Tuple>, List, List]>({
    name: "_keepRows",
    type: "([a] -> [b]) -> [(a, Text)] -> [a] -> [b] -> [b]",
    data: ["a", "b"],
    doc: "Remembers each row of a batch that has been answered, and gives the batch's results.",
    example: EXAMPLE,
    run: ([f, slots, part, results], world) => {
      const { rowMemory, planning } = world;
      if (rowMemory === undefined || planning !== undefined || results.length !== part.length) return results;
      const taken = takeSlots(slots, part);
      if (taken.some(Boolean)) new Remembering(f, world, rowMemory).keep(part, results, taken);
      return results;
    },
  }),
];
