import { counterOf } from "./place.js";
import { Text, type Source } from "./text.js";

interface Position {
  readonly file: Text;
  /** Where the source starts in the file, in UTF-16 units. */
  readonly offset: number;
}

/** A file may be many sources, as a PDF is one for each page. */
const positions = new WeakMap<Source, Position>();

/** Records that this is the whole text of one file, so that any slice of it can be placed in it. */
export function asWholeFile(file: Text): Text {
  let offset = 0;
  for (const { source, start, size } of file.leaves()) {
    if (source.origin !== undefined && !positions.has(source)) positions.set(source, { file, offset: offset - start });
    offset += size;
  }
  return file;
}

/** A slice of the input, as a stretch of its file's text. */
interface Stretch {
  readonly file: Text;
  readonly start: number;
  readonly end: number;
  readonly isOcr: boolean;
}

function positionOf(source: Source): Position {
  return positions.get(source) ?? { file: new Text(source, 0, source.characters.length), offset: 0 };
}

/** A text that runs on into another file is taken only as far as its first file goes. */
export function stretchOf(text: Text): Stretch | undefined {
  const leaves = text.leaves().filter(({ source }) => source.origin !== undefined);
  const [first] = leaves;
  if (first === undefined) return undefined;
  const { file, offset } = positionOf(first.source);
  const within = leaves.filter(({ source }) => positionOf(source).file.source === file.source);
  const last = within.at(-1) ?? first;
  const start = offset + first.start;
  const end = Math.max(start, positionOf(last.source).offset + last.end);
  return { file, start, end, isOcr: within.some(({ source }) => source.origin?.isOcr) };
}

const pairsBefore = counterOf(/[\uD800-\uDBFF](?=[\uDC00-\uDFFF])/g);

/** An offset in a file as `peek` counts it: in code points. */
export function charactersBefore({ source, start }: Text, offset: number): number {
  return offset - (pairsBefore(source, start + offset) - pairsBefore(source, start));
}

/** In characters, on each side. */
const REACH = 300;

/** A quotation with the start of its paragraph, which may have its clause's number, and the rest of its sentence. */
export function surroundings(text: Text): Text {
  const stretch = stretchOf(text);
  if (stretch === undefined) return text;
  const { file, start, end } = stretch;
  const [from, to] = [Math.max(0, start - REACH), Math.min(file.size, end + REACH)];
  const [before, after] = [file.slice(from, start).toString(), file.slice(Math.max(start, end - 1), to).toString()];
  const opening =
    /^[^]*\n\s*\n/.exec(before) ?? (from === 0 ? null : (/^[^]*?(?:\n|[.。] )/.exec(before) ?? /^\S*\s*/.exec(before)));
  const closing =
    /^[^]*?(?:[.!?](?=\s|$)|[。！？]|(?=\n\s*\n))/.exec(after) ??
    (to === file.size ? /^[^]*/ : /^[^]*(?=\s)/).exec(after);
  return file.slice(from + (opening?.[0].length ?? 0), Math.max(end, end - 1 + (closing?.[0].length ?? 0)));
}
