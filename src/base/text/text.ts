import { error } from "../diagnostics/diagnostic.js";
import { Fault, present } from "../diagnostics/fault.js";
import { grouped } from "../diagnostics/wording.js";
import type { Outline } from "./outline.js";
import { countUpTo } from "./search.js";

/** Where a source's first character stands in the user's files. */
export interface Origin {
  readonly path: string;
  readonly line?: number;
  /** With a `line`, the source has all the pages, and a form feed ends each. */
  readonly page?: number;
  /** For a cell of a table, its row as the user would count it. */
  readonly row?: number;
  /** Set when the source's line breaks are not the file's, as in a JSON string. */
  readonly isOneLine?: true;
  /** Set when the text was read from a picture, so that it may have misread letters. */
  readonly isOcr?: true;
}

/** The characters that texts are slices of. One made by joining remembers its parts, for their origins and counts. */
export class Source {
  /** Where each part starts. It is set once the parts have been flattened, so that none is itself a join. */
  private starts: number[] | undefined;

  constructor(
    readonly characters: string,
    readonly origin?: Origin,
    /** Given by the reader of a format that has structure. It is called when the text is first cut. */
    readonly outline?: () => Outline,
    private parts?: readonly Text[],
  ) {}

  get isJoined(): boolean {
    return this.parts !== undefined;
  }

  /** The slices of unjoined sources that make up a range. */
  leaves(start: number, end: number): Text[] {
    if (this.parts !== undefined && this.starts === undefined) this.flatten();
    return this.partsWithin(start, end);
  }

  private partsWithin(start: number, end: number): Text[] {
    const { parts, starts } = this;
    if (parts === undefined) return [new Text(this, start, end)];
    const found: Text[] = [];
    let at = starts === undefined ? 0 : Math.max(0, countUpTo(starts, start) - 1);
    for (let offset = starts?.[at] ?? 0; at < parts.length && offset < end; at++) {
      const part = present(parts[at]);
      if (offset + part.size > start)
        found.push(part.slice(Math.max(0, start - offset), Math.min(part.size, end - offset)));
      offset += part.size;
    }
    return found;
  }

  // A fold can nest joins a million deep, so this keeps its own stack.
  private flatten(): void {
    const leaves: Text[] = [];
    const starts: number[] = [];
    const waiting = (this.parts ?? []).toReversed();
    for (let offset = 0, part = waiting.pop(); part !== undefined; part = waiting.pop()) {
      if (part.source.isJoined) {
        for (const inner of part.source.partsWithin(part.start, part.end).reverse()) waiting.push(inner);
      } else {
        if (leaves.push(part) > MOST_LEAVES)
          throw new Fault(error("limit/size", `this text is made of more than ${grouped(MOST_LEAVES)} pieces`));
        starts.push(offset);
        offset += part.size;
      }
    }
    [this.parts, this.starts] = [leaves, starts];
  }
}

/** A text that is doubled again and again has a leaf for each copy, and each takes more memory than a character. */
const MOST_LEAVES = 10_000_000;

/** A little under the longest string that V8 can hold. */
export const LONGEST_TEXT = 500_000_000;

/** A slice of a source. Offsets are in UTF-16 units. */
export class Text {
  readonly kind = "text";

  constructor(
    readonly source: Source,
    readonly start: number,
    readonly end: number,
  ) {}

  static of(characters: string, origin?: Origin, outline?: () => Outline): Text {
    return new Text(new Source(characters, origin, outline), 0, characters.length);
  }

  static join(texts: readonly Text[]): Text {
    const parts: Text[] = [];
    let size = 0;
    for (const text of texts) {
      const last = parts.at(-1);
      size += text.size;
      if (last?.source === text.source && last.end === text.start)
        parts[parts.length - 1] = new Text(text.source, last.start, text.end);
      else if (text.size > 0) parts.push(text);
    }
    if (size > LONGEST_TEXT)
      throw new Fault(error("limit/size", `this text would be longer than ${grouped(LONGEST_TEXT)} characters`));
    if (parts.length < 2) return parts[0] ?? Text.of("");
    return new Text(
      new Source(
        parts.reduce((whole, part) => whole + part.toString(), ""),
        undefined,
        undefined,
        parts,
      ),
      0,
      size,
    );
  }

  get size(): number {
    return this.end - this.start;
  }

  slice(from: number, to: number = this.size): Text {
    return from === 0 && to === this.size ? this : new Text(this.source, this.start + from, this.start + to);
  }

  leaves(): Text[] {
    return this.source.leaves(this.start, this.end);
  }

  toString(): string {
    const { characters } = this.source;
    return this.size === characters.length ? characters : characters.slice(this.start, this.end);
  }
}
