import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../base/diagnostics/fault.js";
import { grouped } from "../../base/diagnostics/wording.js";
import type { Value } from "./value.js";

const LONGEST_LIST = 20_000_000;
const WORTH_REMEMBERING = 16;

/** Call before building a list, so that an absurd one is refused before it fills the memory. */
export function allowLength(length: number): number {
  if (length <= LONGEST_LIST) return length;
  throw new Fault(error("limit/size", `this list would have more than ${grouped(LONGEST_LIST)} items`));
}

/** A view of an array, or one item before another list, so that `::`, the tail and `drop` all take constant time. */
export class List<Item extends Value = Value> {
  readonly kind = "list";

  private constructor(
    readonly length: number,
    private array: readonly Item[],
    private offset: number,
    private rest: List<Item> | undefined,
  ) {}

  static of<Item extends Value>(items: readonly Item[]): List<Item> {
    return new List(items.length, items, 0, undefined);
  }

  prepend(item: Item): List<Item> {
    return new List(allowLength(this.length + 1), [item], 0, this);
  }

  get head(): Item {
    return present(this.array[this.offset]);
  }

  get tail(): List<Item> {
    return this.rest ?? this.slice(1, this.length);
  }

  slice(from: number, to: number): List<Item> {
    const array = this.rest === undefined ? this.array : this.items;
    const end = Math.min(to, this.length);
    return new List(Math.max(0, end - from), array, this.offset + from, undefined);
  }

  /** Two lists with the same place have the same items. */
  get place(): readonly [store: object, offset: number, length: number] {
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
      const { array, offset, length } = cell;
      if (!verdicts.has(array)) verdicts.set(array, array.every(test));
      holds = true;
      if (verdicts.get(array) === false)
        for (let at = 0; at < length && holds; at++) holds = test(present(array[offset + at]));
    }
    for (const passed of cells.reverse()) verdicts.set(passed, (holds = holds === true && test(passed.head)));
    return holds === true;
  }

  get items(): readonly Item[] {
    if (this.rest !== undefined) {
      const heads = [this.head];
      let cell = this.rest;
      for (; cell.rest !== undefined; cell = cell.rest) heads.push(cell.head);
      [this.array, this.rest] = [heads.concat(cell.items), undefined];
    }
    return this.length === this.array.length ? this.array : this.array.slice(this.offset, this.offset + this.length);
  }
}
