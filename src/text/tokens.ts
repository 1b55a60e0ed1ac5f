import { present } from "../diagnostics/fault.js";
import type { Counter } from "./counter.js";
import { countUpTo } from "./search.js";
import type { Source, Text } from "./text.js";

const BLOCK = 128;

/** A shorter text costs less to count than to look up. */
const SHORT = 3 * BLOCK;

/** Matches up to a point that no token crosses: before a space, or where a word or an ASCII digit ends. */
const SAFE_CUT = /\S(?= )|\p{L}(?=[^\p{L}\p{M}'])|\d(?=\p{ASCII})/gu;

/** Running token counts at points where counts add up, so that a slice's count needs only its two ends tokenised. */
export class TokenIndex {
  readonly offsets = [0];
  readonly totals = [0];

  constructor(
    private readonly characters: string,
    private readonly counter: Counter,
  ) {}

  count(start: number, end: number): number {
    const [first, last] = this.pointsWithin(start, end);
    if (first >= last) return this.counter(this.characters.slice(start, end));
    const head = this.counter(this.characters.slice(start, this.offsets[first]));
    const tail = this.counter(this.characters.slice(present(this.offsets[last]), end));
    return head + present(this.totals[last]) - present(this.totals[first]) + tail;
  }

  private pointsWithin(start: number, end: number): [first: number, last: number] {
    return [countUpTo(this.offsets, start - 1), countUpTo(this.offsets, end) - 1];
  }

  /** Tokenises up to `end`, which must be a safe point or the end of the source. */
  scanTo(end: number): void {
    for (let from = present(this.offsets.at(-1)); from < end; from = present(this.offsets.at(-1))) {
      SAFE_CUT.lastIndex = from + BLOCK;
      const to = from + BLOCK < end && SAFE_CUT.test(this.characters) ? Math.min(SAFE_CUT.lastIndex, end) : end;
      this.append(to, this.counter(this.characters.slice(from, to)));
    }
  }

  /** Takes over the counts of a slice of another source that stands at `at` in this one. */
  inherit(part: Text, at: number): void {
    const other = indexOf(part.source, this.counter);
    // The part's own ends are left out: they are safe points only among their old neighbours.
    const [first, last] = other.pointsWithin(part.start + 2, part.end - 2);
    if (first >= last) return;
    const shifted = (point: number): number => present(other.offsets[point]) - part.start + at;
    this.scanTo(shifted(first));
    for (let point = first + 1; point <= last; point++) {
      this.append(shifted(point), present(other.totals[point]) - present(other.totals[point - 1]));
    }
  }

  private append(offset: number, tokens: number): void {
    this.offsets.push(offset);
    this.totals.push(present(this.totals.at(-1)) + tokens);
  }
}

const indexesByCounter = new WeakMap<Counter, WeakMap<Source, TokenIndex>>();

export function indexOf(source: Source, counter: Counter): TokenIndex {
  const indexes = indexesByCounter.get(counter) ?? new WeakMap<Source, TokenIndex>();
  indexesByCounter.set(counter, indexes);
  const known = indexes.get(source);
  if (known !== undefined) return known;
  const { characters } = source;
  const index = new TokenIndex(characters, counter);
  let at = 0;
  for (const leaf of source.isJoined ? source.leaves(0, characters.length) : []) {
    if (leaf.size > SHORT) index.inherit(leaf, at);
    at += leaf.size;
  }
  index.scanTo(characters.length);
  indexes.set(source, index);
  return index;
}

export function tokensOf(text: Text, counter: Counter): number {
  return text.size <= SHORT ? counter(text.toString()) : indexOf(text.source, counter).count(text.start, text.end);
}
