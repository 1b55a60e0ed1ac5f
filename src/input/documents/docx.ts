import { strFromU8, unzipSync } from "fflate";
import mammoth from "mammoth";
import { Fault } from "../../diagnostics/fault.js";
import { counted, listed } from "../../diagnostics/wording.js";
import { LIMITS, tooLarge } from "../limits.js";
import { refuse, type Reading } from "../reading.js";
import { htmlMarkdown } from "./html.js";

const STYLES = ["comment-reference => sup", "p[style-name='Title'] => h1:fresh", "r[style-name='Strong'] =>"];

/** The parts of the archive that mammoth does not read. */
const UNREAD_PARTS = [
  ["picture", /^word\/media\/./],
  ["chart", /^word\/charts\/chart[^/]*\.xml$/],
  ["diagram", /^word\/diagrams\/data[^/]*\.xml$/],
  ["embedded file", /^word\/embeddings\/./],
] as const;

const MARGINS = /^word\/(header|footer)\d*\.xml$/;

export async function docxMarkdown(bytes: Buffer, path: string, reading: Reading): Promise<string> {
  if (bytes.length === 0) return "";
  try {
    const unread = unreadParts(bytes, path);
    const { value, messages } = await mammoth.convertToHtml(
      { buffer: bytes },
      { styleMap: STYLES, includeEmbeddedStyleMap: false, convertImage: mammoth.images.imgElement(noImage) },
    );
    if (messages.some(({ message }) => message.includes("oMath"))) unread.push("equations");
    if (messages.some(({ message }) => message.includes("altChunk"))) unread.push("imported content");
    if (unread.length > 0) reading.warn("input/unread", `not read: ${listed(unread, "and")} in ${path}`);
    return htmlMarkdown(value, path);
  } catch (thrown) {
    if (thrown instanceof Fault) throw thrown;
    const message = `${path} is damaged, locked with a password, or not a .docx file (${(thrown as Error).message})`;
    return refuse("input/unreadable", message, "open it in Word, and save a copy as .docx");
  }
}

function noImage(): Promise<{ src: string }> {
  return Promise.resolve({ src: "" });
}

/** It also refuses an archive that would unpack to too much, which its directory tells at once. */
function unreadParts(bytes: Buffer, path: string): string[] {
  const names: string[] = [];
  let size = 0;
  const margins = unzipSync(bytes, {
    filter: ({ name, originalSize }) => {
      names.push(name);
      if (/\.(xml|rels)$/.test(name) && (size += originalSize) > LIMITS.markupBytes)
        throw tooLarge(`the XML inside ${path}`, LIMITS.markupBytes, "bytes");
      return MARGINS.test(name);
    },
  });
  const parts = UNREAD_PARTS.flatMap(([noun, pattern]) => {
    const count = names.filter((name) => pattern.test(name)).length;
    return count === 0 ? [] : [counted(count, noun)];
  });
  const hasWords = Object.values(margins).some((xml) => /<w:t(?: [^<>]*)?>[^<\p{L}]*\p{L}/u.test(strFromU8(xml)));
  return hasWords ? [...parts, "page headers or footers"] : parts;
}
