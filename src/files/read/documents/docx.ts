import { strFromU8, strToU8, zipSync, type Unzipped } from "fflate";
import mammoth from "mammoth";
import { Fault } from "../../../base/diagnostics/fault.js";
import { counted, listed } from "../../../base/diagnostics/wording.js";
import type { Text } from "../../../base/text/text.js";
import { bytesOf } from "../content.js";
import type { Found } from "../find.js";
import { refuse, type Reading } from "../reading.js";
import { unpacked } from "../zip.js";
import { withClauseNumbers } from "./clauses.js";
import { htmlMarkdown } from "./html.js";
import { converted } from "./markdown.js";

const STYLES = ["comment-reference => sup", "p[style-name='Title'] => h1:fresh"];

/** The parts of the archive that mammoth does not read. */
const UNREAD_PARTS = [
  ["picture", /^word\/media\/./],
  ["chart", /^word\/charts\/chart[^/]*\.xml$/],
  ["diagram", /^word\/diagrams\/data[^/]*\.xml$/],
  ["embedded file", /^word\/embeddings\/./],
] as const;

const MARGINS = /^word\/(header|footer)\d*\.xml$/;

export async function docxText(file: Found, reading: Reading): Promise<Text> {
  return converted(await docxMarkdown(await bytesOf(file, reading), file.path, reading), file.path);
}

async function docxMarkdown(bytes: Buffer, path: string, reading: Reading): Promise<string> {
  if (bytes.length === 0) return "";
  try {
    const { names, parts } = unpacked(bytes, path);
    const unread = unreadParts(names, parts);
    const { value, messages } = await mammoth.convertToHtml(
      { buffer: numbered(parts) },
      { styleMap: STYLES, includeEmbeddedStyleMap: false, convertImage: mammoth.images.imgElement(noImage) },
    );
    if (messages.some(({ message }) => message.includes("oMath"))) unread.push("equations");
    if (messages.some(({ message }) => message.includes("altChunk"))) unread.push("imported content");
    if (unread.length > 0) reading.warn("input/unread", `not read: ${listed(unread, "and")} in ${path}`);
    // Empty paragraphs are spacing, and the arrow after a footnote is mammoth's link back to its mark.
    return htmlMarkdown(value.replace(/ ?<a href="#[^"]*">↑<\/a>|<p>(?:\s|<br \/>)*<\/p>/g, ""));
  } catch (thrown) {
    if (thrown instanceof Fault) throw thrown;
    const message = `${path} is damaged, locked with a password, or not a .docx file (${(thrown as Error).message})`;
    return refuse("input/unreadable", message, "open it in Word, and save a copy as .docx");
  }
}

function noImage(): Promise<{ src: string }> {
  return Promise.resolve({ src: "" });
}

function numbered(parts: Unzipped): Buffer {
  const xmlOf = (name: string): string | undefined => parts[name] && strFromU8(parts[name]);
  const rewritten = Object.entries(parts).map(([name, xml]): [string, Uint8Array] =>
    /^word\/document\d*\.xml$/.test(name)
      ? [name, strToU8(withClauseNumbers(strFromU8(xml), xmlOf("word/numbering.xml"), xmlOf("word/styles.xml")))]
      : [name, xml],
  );
  return Buffer.from(zipSync(Object.fromEntries(rewritten), { level: 0 }));
}

function unreadParts(names: readonly string[], parts: Unzipped): string[] {
  const unread = UNREAD_PARTS.flatMap(([noun, pattern]) => {
    const count = names.filter((name) => pattern.test(name)).length;
    return count === 0 ? [] : [counted(count, noun)];
  });
  const hasWords = Object.entries(parts).some(
    ([name, xml]) => MARGINS.test(name) && /<w:t(?: [^<>]*)?>[^<\p{L}]*\p{L}/u.test(strFromU8(xml)),
  );
  return hasWords ? [...unread, "page headers or footers"] : unread;
}
