import { Text } from "../../../base/text/text.js";
import { textOf } from "../content.js";
import type { Found } from "../found.js";
import { extensionOf, formatOf } from "../formats.js";
import type { Reading } from "../reading.js";
import { offerRows } from "../tables/offered.js";
import { codeOutliner } from "./code.js";
import { markdownOutliner } from "./markdown.js";

/** A file that is read as it is written, so that a slice knows its line. */
export async function plainText(file: Found, reading: Reading): Promise<Text> {
  const { path } = file;
  const format = formatOf(path, reading.options.format);
  const text = await textOf(file, reading);
  const outliner = format === "markdown" ? markdownOutliner(text) : await codeOutliner(extensionOf(path), text);
  // pdftotext and its like end each page with a form feed.
  const hasPages = outliner === undefined && text.includes("\f");
  const whole = Text.of(text, hasPages ? { path, line: 1, page: 1 } : { path, line: 1 }, outliner);
  await offerRows(whole, path, format, reading.options);
  return whole;
}
