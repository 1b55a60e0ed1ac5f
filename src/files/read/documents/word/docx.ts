import { XMLSerializer, type Element } from "@xmldom/xmldom";
import { strFromU8, strToU8, zipSync, type Unzipped } from "fflate";
import mammoth from "mammoth";
import { Fault } from "../../../../base/diagnostics/fault.js";
import { counted, listed } from "../../../../base/diagnostics/wording.js";
import type { Text } from "../../../../base/text/text.js";
import { bytesOf } from "../../content.js";
import type { Found } from "../../found.js";
import { refuse, type Reading } from "../../reading.js";
import { unpacked } from "../../zip.js";
import { htmlMarkdown } from "../html/html.js";
import { converted } from "../markdown.js";
import { spellOut } from "./fields.js";
import { addMargins } from "./margins.js";
import { addClauseNumbers, labeller } from "./numbering.js";
import { resolveRuns } from "./runs.js";
import { rootOf, stylesOf } from "./xml.js";

const STYLES = ["comment-reference => sup", "p[style-name='Title'] => h1:fresh"];

/** The parts of the archive that mammoth does not read. */
const UNREAD_PARTS = [
  ["picture", /^word\/media\/./],
  ["chart", /^word\/charts\/chart[^/]*\.xml$/],
  ["diagram", /^word\/diagrams\/data[^/]*\.xml$/],
  ["embedded file", /^word\/embeddings\/./],
] as const;

const TEXTS = /^word\/(?:document\d*|footnotes|endnotes|comments)\.xml$/;

export async function docxText(file: Found, reading: Reading): Promise<Text> {
  return converted(await docxMarkdown(await bytesOf(file, reading), file.path, reading), file.path);
}

async function docxMarkdown(bytes: Buffer, path: string, reading: Reading): Promise<string> {
  if (bytes.length === 0) return "";
  try {
    const { names, parts } = unpacked(bytes, path);
    const unread = unreadParts(names);
    const { value, messages } = await mammoth.convertToHtml(
      { buffer: asShown(parts, path, reading) },
      { styleMap: STYLES, includeEmbeddedStyleMap: false, convertImage: mammoth.images.imgElement(noImage) },
    );
    if (messages.some(({ message }) => message.includes("oMath"))) unread.push("equations");
    if (messages.some(({ message }) => message.includes("altChunk"))) unread.push("imported content");
    if (unread.length > 0) reading.warn("input/unread", `not read: ${listed(unread, "and")} in ${path}`);
    // Empty paragraphs are spacing, and the arrow after a footnote is mammoth's link back to its mark.
    return htmlMarkdown(value.replace(/ ?<a href="#[^"]*">↑<\/a>|<p>(?:\s|<br \/>)*<\/p>/g, ""), path, reading);
  } catch (thrown) {
    if (thrown instanceof Fault) throw thrown;
    const message = `${path} is damaged, locked with a password, or not a .docx file (${(thrown as Error).message})`;
    return refuse("input/unreadable", message, "open it in Word, and save a copy as .docx");
  }
}

function noImage(): Promise<{ src: string }> {
  return Promise.resolve({ src: "" });
}

/** The file again, with what Word works out as it draws written into the text, where mammoth will read it. */
function asShown(parts: Unzipped, path: string, reading: Reading): Buffer {
  const partOf = (name: string): Element | undefined => parts[name] && rootOf(strFromU8(parts[name]));
  const styles = stylesOf(partOf("word/styles.xml"));
  const labelOf = labeller(partOf("word/numbering.xml"), () =>
    reading.omit("the style of some numbers, which are given in digits,", path),
  );
  const shownPart = (name: string): Element | undefined => {
    const root = partOf(name);
    if (root === undefined) return undefined;
    if (resolveRuns(root, styles)) reading.omit("hidden text", path);
    spellOut(root);
    return root;
  };
  const rewritten = Object.entries(parts).map(([name, xml]): [string, Uint8Array] => {
    const root = TEXTS.test(name) ? shownPart(name) : undefined;
    if (root === undefined) return [name, xml];
    if (root.localName === "document") {
      addClauseNumbers(root, styles, labelOf);
      addMargins(root, partOf(`${name.replace("/", "/_rels/")}.rels`), shownPart);
    }
    return [name, strToU8(new XMLSerializer().serializeToString(root))];
  });
  return Buffer.from(zipSync(Object.fromEntries(rewritten), { level: 0 }));
}

function unreadParts(names: readonly string[]): string[] {
  return UNREAD_PARTS.flatMap(([noun, pattern]) => {
    const count = names.filter((name) => pattern.test(name)).length;
    return count === 0 ? [] : [counted(count, noun)];
  });
}
