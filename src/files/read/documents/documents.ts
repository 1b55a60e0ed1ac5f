import { Fault } from "../../../base/diagnostics/fault.js";
import { LONGEST_MARKDOWN, markdownOutline } from "../../../base/text/markdown.js";
import type { Outline } from "../../../base/text/outline.js";
import { Text } from "../../../base/text/text.js";
import { bytesOf, textOf, withinLimit } from "../content.js";
import type { Found } from "../find.js";
import { extensionOf, formatOf } from "../formats.js";
import { LIMITS, tooLarge } from "../limits.js";
import { refuse, some, type Reading } from "../reading.js";
import { offerRows } from "../tables/offered.js";
import { codeOutliner } from "./code.js";
import { hasUsableText } from "./usable.js";

export interface Document {
  readonly path: string;
  readonly text: Text;
}

/** The files that have text. There is at least one. */
export async function readDocuments(files: readonly Found[], reading: Reading): Promise<Document[]> {
  const documents: Document[] = [];
  const empty: string[] = [];
  let size = 0;
  for (const file of await withinLimit(files, LIMITS.bytes, reading)) {
    reading.stopIfInterrupted();
    try {
      const text = await documentText(file, reading);
      if (hasUsableText(text.toString())) documents.push({ path: file.path, text });
      else empty.push(file.path);
      size += text.size;
    } catch (thrown) {
      if (!(thrown instanceof Fault) || reading.options.signal?.aborted) throw thrown;
      reading.reject(thrown.diagnostic);
    }
    // A compressed file can hold more text than it has bytes.
    if (size > LIMITS.bytes) throw tooLarge("the text of the input", LIMITS.bytes, "bytes");
  }
  if (documents.length === 0 && reading.errors.length === 0)
    refuse("input/no-text", `no usable text in ${empty.length > 0 ? some(empty) : "the input"}`);
  for (const path of empty) reading.skip(path, "empty");
  return documents;
}

/** Each file starts on a line of its own. */
export function joined(documents: readonly Document[]): Text {
  const newline = Text.of("\n");
  const needsNewline = (text: Text, at: number): boolean =>
    at < documents.length - 1 && !text.toString().endsWith("\n");
  return Text.join(documents.flatMap(({ text }, at) => (needsNewline(text, at) ? [text, newline] : [text])));
}

async function documentText(file: Found, reading: Reading): Promise<Text> {
  const { path } = file;
  // The lines of converted text are not the file's own, so its origin has none.
  const converted = (markdown: string): Text => Text.of(markdown, { path }, markdownOutliner(markdown));
  const format = formatOf(path, reading.options.format);
  if (format === "pdf") return (await import("./pdf.js")).pdfText(await bytesOf(file, reading), path, reading);
  if (format === "docx")
    return converted(await (await import("./docx.js")).docxMarkdown(await bytesOf(file, reading), path, reading));
  if (format === "html") {
    const { htmlMarkdown, wellFormed } = await import("./html.js");
    return converted(htmlMarkdown(wellFormed(await textOf(file, reading, LIMITS.markupBytes), path)));
  }
  const text = await textOf(file, reading);
  const outliner = format === "markdown" ? markdownOutliner(text) : await codeOutliner(extensionOf(path), text);
  // pdftotext and its like end each page with a form feed.
  const hasPages = outliner === undefined && text.includes("\f");
  const whole = Text.of(text, hasPages ? { path, line: 1, page: 1 } : { path, line: 1 }, outliner);
  await offerRows(whole, path, format);
  return whole;
}

function markdownOutliner(text: string): (() => Outline) | undefined {
  return text.length > LONGEST_MARKDOWN ? undefined : () => markdownOutline(text);
}
