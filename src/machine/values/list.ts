import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../base/diagnostics/fault.js";
import { grouped } from "../../base/diagnostics/wording.js";
import { allowBytes } from "./memory.js";
import type { Value } from "./value.js";

const LONGEST_LIST = 20_000_000;
const WORTH_REMEMBERING = 16;

/** Call before building a list, so that an absurd one is refused before it fills the memory. */
export function allowLength(length: number, bytesAnItem = 8): number {
  if (length > LONGEST_LIST)
    throw new Fault(error("limit/size", `this list would have more than ${grouped(LONGEST_LIST)} items`));
  allowBytes(length * bytesAnItem);
  return length;
}

/**
 * A view of an array, or one item before another list, or some lists that are not yet copied into one.
 * So `::`, `append`, the tail and `drop` all take constant time.
 */
export class List<Item extends Value = Value> {
  readonly kind = "list";

  private constructor(
    readonly length: number,
    private array: readonly Item[],
    private offset: number,
    private rest: List<Item> | undefined,
    private parts?: readonly List<Item>[],
  ) {}

  static of<Item extends Value>(items: readonly Item[]): List<Item> {
    return new List(items.length, items, 0, undefined);
  }

  static joined<Item extends Value>(lists: readonly List<Item>[]): List<Item> {
    const parts = lists.filter(({ length }) => length > 0);
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    return parts.length < 2 ? (parts[0] ?? List.of([])) : new List(allowLength(length, 0), [], 0, undefined, parts);
  }

  prepend(item: Item): List<Item> {
    return new List(allowLength(this.length + 1, 0), [item], 0, this);
  }

  get head(): Item {
    if (this.parts !== undefined) this.copyParts();
    return present(this.array[this.offset]);
  }

  get tail(): List<Item> {
    return this.rest ?? this.slice(1, this.length);
  }

  slice(from: number, to: number): List<Item> {
    const array = this.rest === undefined && this.parts === undefined ? this.array : this.items;
    const end = Math.min(to, this.length);
    return new List(Math.max(0, end - from), array, this.offset + from, undefined);
  }

  /** Two lists with the same place have the same items. */
  get place(): readonly [store: object, offset: number, length: number] {
    if (this.parts !== undefined) this.copyParts();
    return [this.array, this.offset, this.length];
  }

  /** `verdicts` remembers the test's answers, so that asking at each step of a loop takes constant time. */
  every(test: (item: Item) => boolean, verdicts: WeakMap<object, boolean>): boolean {
    if (this.length <= WORTH_REMEMBERING) return this.items.every(test);
    const cells: List<Item>[] = [];
    let cell = this as List<Item>;
    for (; cell.rest !== undefined && !verdicts.has(cell); cell = cell.rest) cells.push(cell);
    let holds = verdicts.get(cell);
    if (holds === undefined) {
      const [array, offset, length] = cell.place as [readonly Item[], number, number];
      if (!verdicts.has(array)) verdicts.set(array, array.every(test));
      holds = true;
      if (verdicts.get(array) === false)
        for (let at = 0; at < length && holds; at++) holds = test(present(array[offset + at]));
    }
    for (const passed of cells.reverse()) verdicts.set(passed, (holds = holds === true && test(passed.head)));
    return holds === true;
  }

  get items(): readonly Item[] {
    if (this.rest !== undefined || this.parts !== undefined) this.copyParts();
    return this.length === this.array.length ? this.array : this.array.slice(this.offset, this.offset + this.length);
  }

  // A fold can nest parts a million deep, so this keeps its own stack.
  private copyParts(): void {
    const items: Item[] = [];
    items.length = allowLength(this.length);
    const waiting: List<Item>[] = [this];
    for (let [at, list] = [0, waiting.pop()]; list !== undefined; list = waiting.pop()) {
      const { array, offset, rest, parts = [] } = list;
      const length = parts.length > 0 ? 0 : rest ? 1 : list.length;
      for (let from = 0; from < length; from++) items[at++] = array[offset + from] as Item;
      for (const part of rest ? [rest] : parts.toReversed()) waiting.push(part);
    }
    [this.array, this.rest, this.parts] = [items, undefined, undefined];
  }
}
