import { hash } from "node:crypto";

/** The same words always give the same numbers, from 0 up to 1. */
export function seededRandom(seed: string): () => number {
  let drawn = 0;
  return () => hash("sha256", `${drawn++} ${seed}`, "buffer").readUIntBE(0, 6) / 2 ** 48;
}

/** So many of the items, each as likely as any other, in a random order. A larger count starts with the same ones. */
export function drawn<Item>(items: readonly Item[], count: number, random: () => number): Item[] {
  const pool = [...items];
  const length = Math.min(count, pool.length);
  for (let at = 0; at < length; at++) {
    const other = at + Math.floor(random() * (pool.length - at));
    [pool[at], pool[other]] = [pool[other] as Item, pool[at] as Item];
  }
  return pool.slice(0, length);
}
