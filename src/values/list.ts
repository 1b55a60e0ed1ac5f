import { error } from "../diagnostics/diagnostic.js";
import { Fault, present } from "../diagnostics/fault.js";
import { grouped } from "../diagnostics/wording.js";
import type { Value } from "./value.js";

const LONGEST_LIST = 20_000_000;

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
