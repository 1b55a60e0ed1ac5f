import { hash } from "node:crypto";
import * as E from "fp-ts/lib/Either.js";
import { List } from "../values/list.js";
import { equal } from "../values/order.js";
import type { Value } from "../values/value.js";
import type { Question } from "./outcome.js";
import { replay } from "./replay.js";
import type { RowMemory } from "./row-memory.js";
import type { World } from "./world.js";

/**
 * A row's share of a batch's reply is stored as the reply to the call that `f` would make for that row alone. So its key
 * has all that the model would be shown, and what `f` does with a reply is done afresh in every run.
 */
export class Remembering {
  private readonly seen = new Map<string, number>();

  constructor(
    private readonly f: Value,
    private readonly world: World,
    private readonly memory: RowMemory,
  ) {}

  /**
   * Names a row's entries, by the call for a batch of two of it, since `f` may word a lone row differently.
   * Rows that read alike are numbered, so that each gets back the answer that it was given.
   */
  slotFor(row: Value): string | undefined {
    const key = this.firstKey([row, row]) ?? this.firstKey([row]);
    if (key === undefined) return undefined;
    const earlier = this.seen.get(key) ?? 0;
    this.seen.set(key, earlier + 1);
    return `${key}.${earlier}`;
  }

  recall(row: Value, slot: string): Value | undefined {
    const { memory } = this;
    return this.alone(row, (question) => {
      const key = memory.keyOf(question);
      return key && memory.get(entryKey(slot, key));
    });
  }

  /** The replies that `f` needs for a batch, if the cache has them all. */
  repliesFor(batch: List): string[] | undefined {
    const replies: string[] = [];
    const result = replay(this.f, batch, this.world, (question) => {
      const reply = this.memory.replyTo(question);
      if (reply === undefined) return undefined;
      replies.push(reply);
      return this.memory.decode(question, reply);
    });
    return result === undefined ? undefined : replies;
  }

  /** It keeps nothing unless every row's share, given to `f` alone, comes to the result that the row had in the batch. */
  keep(batch: List, results: List, slots: readonly (string | undefined)[]): void {
    const shares = this.repliesFor(batch)?.map((reply) => sharesOf(reply, batch.length));
    if (shares === undefined) return;
    const entries: [key: string, share: string][] = [];
    const isReproduced = batch.items.every((row, at) => {
      let asked = 0;
      const result = this.alone(row, (question) => {
        const [key, share, slot] = [this.memory.keyOf(question), shares[asked++]?.[at], slots[at]];
        if (key && share && slot) entries.push([entryKey(slot, key), share]);
        return share;
      });
      return result !== undefined && asked === shares.length && equal(result, results.items[at] as Value);
    });
    if (isReproduced) for (const [key, share] of entries) this.memory.put(key, share);
  }

  private firstKey(rows: readonly Value[]): string | undefined {
    let key: string | undefined;
    replay(this.f, List.of(rows), this.world, (question) => void (key = this.memory.keyOf(question)));
    return key;
  }

  private alone(row: Value, replyTo: (question: Question) => string | undefined): Value | undefined {
    const results = replay(this.f, List.of([row]), this.world, (question) => {
      const reply = replyTo(question);
      return reply === undefined ? undefined : this.memory.decode(question, reply);
    });
    return results instanceof List && results.length === 1 ? results.items[0] : undefined;
  }
}

const entryKey = (slot: string, key: string): string => `row.${hash("sha256", `${slot} ${key}`, "base64url")}`;

/** For each row, the reply with only that row's item in each of its outermost lists. A reply with no list has none. */
function sharesOf(reply: string, rows: number): string[] {
  const [from, to] = [reply.search(/[[{]/), Math.max(reply.lastIndexOf("]"), reply.lastIndexOf("}"))];
  const json = E.toUnion(
    E.tryCatch(
      (): unknown => JSON.parse(reply.slice(from, to + 1)),
      () => null,
    ),
  );
  const lists: unknown[][] = [];
  const shares = Array.from({ length: rows }, (_, at) => {
    const cut = (part: unknown): unknown => {
      if (typeof part !== "object" || part === null) return part;
      if (!Array.isArray(part)) return Object.fromEntries(Object.entries(part).map(([name, one]) => [name, cut(one)]));
      lists.push(part);
      return [part[at]];
    };
    return JSON.stringify(cut(json));
  });
  return lists.length > 0 && lists.every(({ length }) => length === rows) ? shares : [];
}
