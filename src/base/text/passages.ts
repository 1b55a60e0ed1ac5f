import { LONGEST_MARKDOWN } from "./markdown.js";
import { firstWord, originOf } from "./place.js";
import { filesIn } from "./records.js";
import { headings, sections, tableHeader } from "./structure.js";
import { Text } from "./text.js";

/** A section of a piece, with what a reader of it alone must be told. */
export interface Passage {
  readonly text: Text;
  readonly place: string;
  readonly header: Text;
}

/** In characters. The end of a path says the most. */
const LONGEST_PATH = 100;

const DELIMITED = /\.[ct]sv$/i;

/** A log may be too long to be searched for headings, and must still be read. */
function hasOutline(text: Text): boolean {
  const { source } = firstWord(text);
  if (DELIMITED.test(source.origin?.path ?? "")) return false;
  return source.outline !== undefined || source.characters.length <= LONGEST_MARKDOWN;
}

function pageInWords(text: Text): string {
  const { page, isOcr } = originOf(text) ?? {};
  return [...(page === undefined ? [] : [`page ${page}`]), ...(isOcr ? ["(OCR)"] : [])].join(" ");
}

/** The file, page and section, on one line. */
export function placeInWords(text: Text): string {
  const origin = originOf(text);
  if (origin === undefined) return "";
  const { path, row } = origin;
  const parts = [
    path.length > LONGEST_PATH ? `…${path.slice(-LONGEST_PATH)}` : path,
    row === undefined ? "" : `row ${row}`,
    pageInWords(text),
    hasOutline(text) ? headings(text).slice(-2).join(" > ") : "",
  ];
  return parts.filter(Boolean).join(", ").replace(/\s+/g, " ");
}

function headerOf(text: Text): Text {
  const { source, offset } = firstWord(text);
  if (!DELIMITED.test(source.origin?.path ?? "")) return hasOutline(text) ? tableHeader(text) : Text.of("");
  const body = source.characters.indexOf("\n") + 1;
  return Text.of(offset < body ? "" : source.characters.slice(0, body));
}

export function passagesIn(piece: Text): Passage[] {
  return filesIn(piece).flatMap((file) => {
    const parts = (hasOutline(file) ? sections(file) : [file]).filter((part) => /\S/.test(part.toString()));
    const pages = parts.map(pageInWords);
    return parts.map((text, at) => ({
      text,
      place: at === 0 ? placeInWords(text) : pages[at] === pages[at - 1] ? "" : (pages[at] ?? ""),
      header: headerOf(text),
    }));
  });
}
