import { countUpTo } from "./search.js";
import type { Origin, Source, Text } from "./text.js";

const newlineOffsets = new WeakMap<Source, number[]>();

/** Where the first of a text's characters that came from the input stands there. */
export function originOf(text: Text): Origin | undefined {
  const { source, start } = text.leaves().find((leaf) => leaf.source.origin !== undefined) ?? text;
  const { origin } = source;
  if (origin?.line === undefined) return origin;
  const newlines = newlineOffsets.get(source) ?? Array.from(source.characters.matchAll(/\n/g), ({ index }) => index);
  newlineOffsets.set(source, newlines);
  return { ...origin, line: origin.line + countUpTo(newlines, start - 1) };
}

export function describeOrigin({ path, page, row, line }: Origin): string {
  if (row !== undefined) return `${path}, row ${row}`;
  if (page !== undefined) return `${path}, page ${page}`;
  return line === undefined ? path : `${path}:${line}`;
}
