import { present } from "../diagnostics/fault.js";
import type { Counter } from "./counter.js";
import { doubtIn, hasSavings, savingOf } from "./savings.js";
import { countUpTo, firstWhere } from "./search.js";
import type { Stepwise } from "./stepwise.js";
import { Text, type Source } from "./text.js";

const BLOCK = 256;

/** A shorter text costs less to count than to look up. */
const SHORT = 2 * BLOCK;

/** A block with no safe point in it, such as a line of DNA, is measured in strides of this many characters. */
const STRIDE = 1_024;

/** Matches up to a point that no token crosses: before a space, or where a word or an ASCII digit ends. */
const SAFE_CUT = /\P{White_Space}(?= )|\p{L}(?=[^\p{L}\p{M}'])|\d(?=\p{ASCII})/gu;

/** An offset, and how many tokens stand before it. */
interface Mark {
  readonly offset: number;
  readonly tokens: number;
}

/**
 * Running token counts at points where counts add up, so that a slice's count needs only its two ends tokenised.
 * It grows only as far as it is asked about.
 */
export class TokenIndex {
  private readonly offsets = [0];
  private readonly totals = [0];
  private readonly strides = new Map<number, readonly number[]>();

  private readonly characters: string;

  constructor(
    private readonly source: Source,
    private readonly counter: Counter,
  ) {
    this.characters = source.characters;
  }

  /** The exact count of a slice. */
  count(start: number, end: number): number {
    const [first, last] = this.pointsWithin(start, end);
    if (first >= last) return this.direct(start, end);
    const [head, tail] = [this.mark(first), this.mark(last)];
    return this.direct(start, head.offset) + tail.tokens - head.tokens + this.direct(tail.offset, end);
  }

  /** The tokens before an offset, give or take a broken word. Unlike a sum of counts, it does not drift. */
  position(offset: number): number {
    this.scanPast(offset);
    const [low, high] = this.marksAround(countUpTo(this.offsets, offset) - 1, (mark) => mark.offset > offset);
    return Math.min(high.tokens, low.tokens + this.direct(low.offset, offset));
  }

  /** An offset whose `position` is at most `target`, and less than `tolerance` short of it if any is. */
  offsetAt(target: number, tolerance: number): number {
    while (present(this.totals.at(-1)) <= target && this.scanned < this.characters.length) this.scanBlock();
    const block = Math.max(0, countUpTo(this.totals, target) - 1);
    let [low, high] = this.marksAround(block, (mark) => mark.tokens > target);
    const base = low;
    for (let round = 0; high.offset - low.offset > 1 && target - low.tokens >= tolerance; round++) {
      // Interpolating is quick on even text, and halving every other time is safe on any.
      const fraction = round % 2 === 0 ? (target - tolerance / 2 - low.tokens) / (high.tokens - low.tokens) : 0.5;
      const offset = low.offset + Math.max(1, Math.floor((high.offset - low.offset) * fraction));
      const middle = { offset, tokens: base.tokens + this.direct(base.offset, offset) };
      if (middle.tokens <= target) low = middle;
      else high = middle;
    }
    return low.offset;
  }

  /** Takes over the counts of a slice of another source that stands at `at` in this one. */
  inherit(part: Text, at: number): void {
    const other = indexOf(part.source, this.counter);
    // The part's own ends are left out: they are safe points only among their old neighbours.
    const [first, last] = other.pointsWithin(part.start + 2, part.end - 2);
    if (first >= last) return;
    const shifted = (point: number): number => present(other.offsets[point]) - part.start + at;
    while (this.scanned < shifted(first)) this.scanBlock(shifted(first));
    for (let point = first + 1; point <= last; point++) {
      this.append(shifted(point), present(other.totals[point]) - present(other.totals[point - 1]));
    }
  }

  get scanned(): number {
    return present(this.offsets.at(-1));
  }

  private direct(start: number, end: number): number {
    return start === end ? 0 : countWhole(new Text(this.source, start, end), this.counter);
  }

  private mark(point: number): Mark {
    return { offset: present(this.offsets[point]), tokens: present(this.totals[point]) };
  }

  private pointsWithin(start: number, end: number): [first: number, last: number] {
    this.scanPast(end);
    return [countUpTo(this.offsets, start - 1), countUpTo(this.offsets, end) - 1];
  }

  /** The two neighbouring marks of a block between which `isPast` becomes true. */
  private marksAround(block: number, isPast: (mark: Mark) => boolean): [low: Mark, high: Mark] {
    const [low, high] = [this.mark(block), this.mark(Math.min(block + 1, this.offsets.length - 1))];
    if (high.offset - low.offset <= 2 * STRIDE) return [low, high];
    const sums = this.strides.get(block) ?? this.sumsByStride(low.offset, high.offset);
    this.strides.set(block, sums);
    // Cutting into strides adds tokens, so their sums are scaled to the block's true count.
    const stride = (at: number): Mark => ({
      offset: Math.min(high.offset, low.offset + at * STRIDE),
      tokens: low.tokens + (present(sums[at]) * (high.tokens - low.tokens)) / present(sums.at(-1)),
    });
    const before = firstWhere(sums.length - 2, (at) => isPast(stride(at + 1)));
    return [stride(before), stride(before + 1)];
  }

  private sumsByStride(start: number, end: number): number[] {
    const sums = [0];
    for (let from = start; from < end; from += STRIDE)
      sums.push(present(sums.at(-1)) + this.direct(from, Math.min(end, from + STRIDE)));
    return sums;
  }

  scanPast(offset: number): void {
    while (this.scanned < offset) this.scanBlock();
  }

  /** Tokenises one more block. `end` must be a safe point or the end of the source. */
  private scanBlock(end: number = this.characters.length): void {
    const from = this.scanned;
    SAFE_CUT.lastIndex = from + BLOCK;
    const to = from + BLOCK < end && SAFE_CUT.test(this.characters) ? Math.min(SAFE_CUT.lastIndex, end) : end;
    this.append(to, this.direct(from, to));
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
  const index = new TokenIndex(source, counter);
  let at = 0;
  for (const leaf of source.isJoined ? source.leaves(0, characters.length) : []) {
    if (leaf.size > SHORT) index.inherit(leaf, at);
    at += leaf.size;
  }
  indexes.set(source, index);
  return index;
}

/** Characters that are tokenised between pauses. */
const STEP = 16_384;

/** Tokenises a long text as far as its end, after which counting or cutting any part of it is quick. */
export function* indexed(text: Text, counter: Counter): Stepwise<void> {
  if (text.size <= STEP) return;
  for (const leaf of text.source.isJoined ? text.leaves() : []) yield* indexed(leaf, counter);
  const index = indexOf(text.source, counter);
  for (; index.scanned < text.end; yield) index.scanPast(Math.min(text.end, index.scanned + STEP));
}

function countWhole(text: Text, counter: Counter): number {
  const tokens = counter(text.toString());
  return hasSavings(counter) ? Math.max(Math.min(1, tokens), tokens - savingOf(text, counter)) : tokens;
}

export function tokensOf(text: Text, counter: Counter): number {
  const { source, start, end, size } = text;
  return (
    (size <= SHORT ? countWhole(text, counter) : indexOf(source, counter).count(start, end)) + doubtIn(text, counter)
  );
}
