import type { RE2JS } from "re2js";
import { impossible, present } from "../diagnostics/fault.js";

/** Where a match starts and ends, and then each group. A group that took no part has -1. */
export type Offsets = readonly number[];

/** The part of RE2's compiled form that is read here. */
interface Compiled {
  /** Every match starts with this. */
  readonly prefix: string;
  readonly prog: { readonly start: number; readonly inst: readonly Instruction[] };
}

interface Instruction {
  readonly op: number;
  readonly out: number;
  readonly arg: number;
  readonly runes: ArrayLike<number>;
  matchRune(rune: number): boolean;
}

const [ALT, ALT_MATCH, CAPTURE, EMPTY_WIDTH, FAIL, MATCH, NOP, RUNE, RUNE1, ANY, ANY_BUT_NEWLINE] = [
  1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11,
];

const [LINE_START, LINE_END, TEXT_START, TEXT_END, WORD_EDGE, NO_WORD_EDGE] = [1, 2, 4, 8, 16, 32];

const NEWLINE = 10;

const IN_WORDS = new Set("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");

/** The start of a thread that is known to come to nothing. */
const FAILED = -1;

/** A way of matching that is under way. */
interface Thread {
  readonly counter: number;
  readonly start: number;
  readonly offsets: Offsets;
}

/**
 * Every match from the left, as RE2 finds them, in time linear in the text. RE2 is linear for one match, but it may
 * read far past that match's end, as for `a(.*;)?`, and does so again for the next. This runs RE2's program on a Pike
 * machine which carries the threads that came to nothing into the next search, so that none is followed twice.
 */
export function* allMatches(pattern: RE2JS, text: string): Generator<Offsets> {
  if (!pattern.test(text)) return;
  const search = new Search(pattern.re2() as unknown as Compiled, pattern.groupCount(), text);
  for (let from = 0, found = search.next(0); found !== undefined; found = search.next(from)) {
    yield found;
    const end = present(found[1]);
    from = end > present(found[0]) ? end : end + widthOf(text.codePointAt(end));
  }
}

const widthOf = (rune: number | undefined): number => (rune !== undefined && rune > 0xffff ? 2 : 1);

class Search {
  /** Where the last match ended, and the threads there. None of those ahead of it led to a better one. */
  private end = 0;
  private atEnd: readonly Thread[] = [];
  /** For each instruction, the last round in which a thread reached it. */
  private readonly reached: Float64Array;
  private round = 0;
  private readonly unset: Offsets;
  private readonly waiting: Thread[] = [];

  constructor(
    private readonly compiled: Compiled,
    groups: number,
    private readonly text: string,
  ) {
    this.reached = new Float64Array(compiled.prog.inst.length);
    this.unset = Array<number>(2 + 2 * groups).fill(-1);
  }

  next(from: number): Offsets | undefined {
    const { text } = this;
    const { prefix, prog } = this.compiled;
    let threads: Thread[] = [];
    let best: Thread | undefined;
    let at = this.end;
    this.round++;
    for (const { counter } of this.atEnd) {
      if (prog.inst[counter]?.op === MATCH) break;
      this.add(threads, counter, FAILED, this.unset, at);
    }
    while (at <= text.length) {
      if (best !== undefined && (threads.at(-1)?.start ?? FAILED) === FAILED) break;
      if (threads.length === 0 && prefix !== "") {
        at = text.indexOf(prefix, at);
        if (at < 0) break;
        this.round++;
      }
      if (best === undefined && at >= from) this.add(threads, prog.start, at, this.unset, at);
      const rune = text.codePointAt(at);
      const after = at + widthOf(rune);
      const next: Thread[] = [];
      this.round++;
      for (let rank = 0; rank < threads.length; rank++) {
        const { counter, start, offsets } = threads[rank] as Thread;
        const instruction = prog.inst[counter] as Instruction;
        if (instruction.op === MATCH) {
          best = threads[rank];
          this.atEnd = threads;
          this.end = at;
          break;
        }
        if (rune !== undefined && accepts(instruction, rune)) this.add(next, instruction.out, start, offsets, after);
      }
      threads = next;
      at = after;
    }
    return best && [best.start, this.end, ...best.offsets.slice(2)];
  }

  /** Follows the instructions that read nothing, in order of preference. */
  private add(threads: Thread[], first: number, start: number, given: Offsets, at: number): void {
    const { reached, round, waiting } = this;
    const { inst } = this.compiled.prog;
    let counter = first;
    let offsets = given;
    for (;;) {
      while (reached[counter] !== round) {
        reached[counter] = round;
        const { op, out, arg } = inst[counter] as Instruction;
        if (op === FAIL || (op === EMPTY_WIDTH && (arg & ~conditionsAt(this.text, at)) !== 0)) break;
        if (op === ALT || op === ALT_MATCH) waiting.push({ counter: arg, start, offsets });
        else if (op === CAPTURE) offsets = withOffset(offsets, arg, at);
        else if (op !== NOP && op !== EMPTY_WIDTH) {
          threads.push({ counter, start, offsets });
          break;
        }
        counter = out;
      }
      const other = waiting.pop();
      if (other === undefined) return;
      ({ counter, offsets } = other);
    }
  }
}

/** `Array.with` is slow in Node 20. */
function withOffset(offsets: Offsets, slot: number, at: number): Offsets {
  const copy = offsets.slice();
  copy[slot] = at;
  return copy;
}

function accepts(instruction: Instruction, rune: number): boolean {
  switch (instruction.op) {
    case RUNE:
      return instruction.matchRune(rune);
    case RUNE1:
      return rune === instruction.runes[0];
    case ANY:
      return true;
    case ANY_BUT_NEWLINE:
      return rune !== NEWLINE;
    default:
      return impossible("a pattern has an unknown instruction");
  }
}

function conditionsAt(text: string, at: number): number {
  const [before, after] = [text.charAt(at - 1), text.charAt(at)];
  return (
    (before === "" ? TEXT_START | LINE_START : before === "\n" ? LINE_START : 0) |
    (after === "" ? TEXT_END | LINE_END : after === "\n" ? LINE_END : 0) |
    (IN_WORDS.has(before) === IN_WORDS.has(after) ? NO_WORD_EDGE : WORD_EDGE)
  );
}
