import { inflateRawSync, inflateSync } from "node:zlib";
import { LIMITS } from "../../limits.js";

/** How far before a stream its dictionary is looked for. */
const LONGEST_DICTIONARY = 4_000;

const PACKED = /\/Filter\s*\[?\s*\/FlateDecode/;

/** Pictures, fonts, colour profiles and the like have no text to lose. */
const NOT_TEXT = /\/Subtype\s*\/(?:Image|XML|Type1C|CIDFontType0C|OpenType)|\/Length1|\/Alternate|\/EmbeddedFile/;

/**
 * Whether a compressed stream is corrupt or cut short. The library reads such a stream as far as it can, and does not
 * say that it stopped. The file must not be encrypted.
 */
export function hasDamagedStream(file: Buffer): boolean {
  let room: number = LIMITS.pdfMemory;
  for (let at = file.indexOf("stream"); at >= 0 && room > 0; at = file.indexOf("stream", at + 1)) {
    const opening = /^stream *(?:\r\n|\n|\r)/.exec(file.toString("latin1", at, at + 12))?.[0];
    if (opening === undefined || !/>>\s*$/.test(file.toString("latin1", Math.max(0, at - 12), at))) continue;
    const before = file.toString("latin1", Math.max(0, at - LONGEST_DICTIONARY), at);
    const dictionary = before.slice(Math.max(0, before.lastIndexOf(" obj")));
    const end = file.indexOf("endstream", at);
    const data = file.subarray(at + opening.length, end < 0 ? file.length : end);
    if (PACKED.test(dictionary) && !NOT_TEXT.test(dictionary) && data.length > 2) {
      const size = unpackedSize(data, room);
      if (size === undefined) return true;
      room -= size;
    }
    if (end < 0) break;
    at = end + "end".length;
  }
  return false;
}

function unpackedSize(data: Buffer, maxOutputLength: number): number | undefined {
  // Some programs leave out the checksum at the end, which loses nothing.
  for (const unpack of [inflateSync, inflateRawSync]) {
    try {
      return unpack(unpack === inflateSync ? data : data.subarray(2), { maxOutputLength }).length;
    } catch (thrown) {
      const { code } = thrown as NodeJS.ErrnoException;
      if (code === "ERR_BUFFER_TOO_LARGE") return maxOutputLength;
      if (code !== "Z_BUF_ERROR") return undefined;
    }
  }
  return undefined;
}
