import { unzipSync, type Unzipped } from "fflate";
import { LIMITS, tooLarge } from "./limits.js";

export interface Archive {
  readonly names: readonly string[];
  /** The parts that are XML. */
  readonly parts: Unzipped;
}

/** An Office file. Its directory tells of too much XML before any is unpacked, and no part outgrows its stated size. */
export function unpacked(bytes: Uint8Array, path: string, most: number = LIMITS.markupBytes): Archive {
  const names: string[] = [];
  const isXml = (name: string): boolean => /\.(xml|rels)$/.test(name);
  let size = 0;
  unzipSync(bytes, {
    filter: ({ name, originalSize }) => {
      names.push(name);
      if (isXml(name)) size += originalSize;
      return false;
    },
  });
  if (size > most) throw tooLarge(`the XML inside ${path}`, most, "bytes");
  return { names, parts: unzipSync(bytes, { filter: ({ name }) => isXml(name) }) };
}
