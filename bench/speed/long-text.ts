import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decode, encode } from "gpt-tokenizer/encoding/o200k_base";

const WORD = /\p{L}{4,}/gu;

/**
 * Makes texts of any length from one book. Plain copies would flatter lamrun, which remembers the count of each word
 * and sends equal prompts only once. So in each further copy, every word that the book has only once is a new word.
 */
export class LongTexts {
  private readonly book: string;
  private readonly rare: readonly string[];

  constructor(
    path: string,
    private readonly folder: string,
  ) {
    this.book = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path)).replaceAll("\r\n", "\n");
    const uses = new Map<string, number>();
    for (const [word] of this.book.matchAll(WORD)) uses.set(word, (uses.get(word) ?? 0) + 1);
    this.rare = [...uses.keys()].filter((word) => uses.get(word) === 1);
    if (this.rare.length < 1000) throw new Error("it has too few different words; give a whole book");
  }

  /** The path of a text of this size. */
  megabytes(count: number): string {
    return this.written(`${count}MB`, count * 1e6, (text, most) => {
      const { read, written } = new TextEncoder().encodeInto(text, new Uint8Array(Math.min(most, 3 * text.length)));
      return [text.slice(0, read), written];
    });
  }

  tokens(count: number): string {
    return this.written(`${count}-tokens`, count, (text, most) => {
      const tokens = encode(text, { disallowedSpecial: new Set() }).slice(0, most);
      return [decode(tokens), tokens.length];
    });
  }

  private written(name: string, size: number, upTo: (text: string, most: number) => [string, number]): string {
    const path = join(this.folder, `${name}.txt`);
    if (existsSync(path)) return path;
    for (let copy = 0, left = size; ; copy++) {
      const whole = this.copy(copy);
      const [part, partSize] = upTo(whole, left);
      appendFileSync(path, part);
      left -= partSize;
      if (left === 0 || part.length < whole.length) return path;
    }
  }

  /** A new word is the first half of a rare one and the second half of another. */
  private copy(number: number): string {
    if (number === 0) return this.book;
    const renamed = new Map(
      this.rare.map((word, at) => {
        const other = this.rare[(at + number) % this.rare.length]!;
        return [word, word.slice(0, word.length / 2) + other.slice(other.length / 2)];
      }),
    );
    return this.book.replace(WORD, (word) => renamed.get(word) ?? word);
  }
}
