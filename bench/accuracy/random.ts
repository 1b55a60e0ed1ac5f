import { createHash } from "node:crypto";

/** Numbers that depend only on a name, so a case is the same whichever others are run with it. */
export class Random {
  private readonly name: string;
  private drawn = 0;

  constructor(...name: readonly (string | number)[]) {
    this.name = JSON.stringify(name);
  }

  fraction(): number {
    return createHash("sha256").update(`${this.name}${this.drawn++}`).digest().readUIntBE(0, 6) / 2 ** 48;
  }

  /** Both ends are included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)]!;
  }

  /** Without replacement, in random order. */
  sample<Item>(items: readonly Item[], count = items.length): Item[] {
    const pool = [...items];
    return Array.from({ length: Math.min(count, pool.length) }, (_, at) => {
      const other = this.between(at, pool.length - 1);
      [pool[at], pool[other]] = [pool[other]!, pool[at]!];
      return pool[at];
    });
  }
}
