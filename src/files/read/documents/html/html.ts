import type { Text } from "../../../../base/text/text.js";
import { composed } from "../../accents.js";
import { textOf } from "../../content.js";
import type { Found } from "../../found.js";
import { LIMITS } from "../../limits.js";
import type { Reading } from "../../reading.js";
import { TableWriter } from "../grid.js";
import { converted } from "../markdown.js";
import { withMarks } from "./looks.js";
import { toMarkdown } from "./markdown.js";
import { shownHtml } from "./shown.js";

export async function htmlText(file: Found, reading: Reading): Promise<Text> {
  return converted(htmlMarkdown(await textOf(file, reading, LIMITS.markupBytes), file.path, reading), file.path);
}

/** Markdown keeps the headings, lists and tables, both for the model and for splitting. */
export function htmlMarkdown(html: string, path: string, reading: Reading): string {
  return `${composed(withMarks(toMarkdown(shownHtml(html, path, reading), new TableWriter(path)))).trim()}\n`;
}
