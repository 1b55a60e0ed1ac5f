import { boxOf, holdsCentre, overlap, type Box, type Page, type Word } from "../layout/page.js";
import { annotationsOf, withFields } from "./annotations.js";
import { drawingOf, type Drawing } from "./drawing.js";
import { frameOf, type Frame } from "./frame.js";
import { glyphsOf, type Drawn } from "./glyphs.js";
import { shownWords } from "./hidden.js";
import type { Pdfium } from "./pdfium.js";
import { rendered } from "./render.js";
import { withTicks } from "./ticks.js";

/** A scan often has a stamp or a running head as real text. That is shorter than this many characters. */
const SPARSE = 200;

/** Shares of a page's area: a picture that is most of it, one that is worth naming, and one that is more than a logo. */
const [MOST, LARGE, SMALL] = [0.5, 0.15, 0.03];

/** What a page's own text leaves out. */
export type Lack = "picture" | "font" | "figure" | "characters" | "hidden" | "attachment";

export interface PdfPage extends Page {
  readonly frame: Frame;
  readonly comments: readonly string[];
  readonly lacks: ReadonlySet<Lack>;
  /** Whether the text is the unseen layer that an OCR tool has put behind a scan. */
  readonly isOcr: boolean;
  /** The library's handles of the pieces of text that were read. */
  readonly texts: readonly number[];
}

export function pageOf(pdfium: Pdfium, page: number, form: number): PdfPage {
  const text = pdfium.c.FPDFText_LoadPage(page);
  const frame = frameOf(pdfium, page, text);
  const drawing = drawingOf(pdfium, page, frame);
  const { fields, comments, strikes, hasAttachment } = annotationsOf(pdfium, page, form, frame);
  const { words: all, turned } = glyphsOf(pdfium, text, frame, [...drawing.horizontals, ...strikes]);
  pdfium.c.FPDFText_ClosePage(text);

  const shown = shownWords(all, frame, drawing, (scale) => rendered(pdfium, page, frame, 0, scale));
  const isGarbled = !isDecoded(shown);
  const seen = isGarbled ? [] : shown;
  const isOcr = lengthOf(seen.filter(({ style }) => style.isInvisible)) > lengthOf(seen) / 4;
  const lacks: [Lack | undefined, boolean][] = [
    ["font", isGarbled],
    [unreadPicture(seen, frame, drawing), !isGarbled && !isOcr],
    ["characters", seen.some((word) => word.text.includes("\uFFFD"))],
    ["hidden", shown.length < all.length],
    ["attachment", hasAttachment],
  ];
  const fieldless = drawing.shapes.filter((shape) => !fields.some((field) => holdsCentre(field, shape)));
  return {
    height: frame.height,
    words: withFields(withTicks(seen, fieldless), fields),
    horizontals: drawing.horizontals,
    verticals: drawing.verticals,
    turned: isGarbled ? [] : turned,
    frame,
    comments: [...new Set(comments)],
    lacks: new Set(lacks.flatMap(([lack, holds]) => (lack && holds ? [lack] : []))),
    isOcr,
    texts: isGarbled ? [] : drawing.texts,
  };
}

function lengthOf(words: readonly Word[]): number {
  return words.reduce((sum, { text }) => sum + text.length, 0);
}

/** A font with no map to Unicode may still use the usual codes, and then its text has vowels. */
function isDecoded(words: readonly Drawn[]): boolean {
  const count = (among: readonly Drawn[], pattern: RegExp): number =>
    among
      .map(({ text }) => text)
      .join("")
      .match(pattern)?.length ?? 0;
  const unmapped = words.filter(({ style }) => style.isUnmapped && style.symbolFont === undefined);
  const isNonsense =
    count(unmapped, /[aeiou\d]/gi) < 0.25 * lengthOf(unmapped) ||
    count(unmapped, /\uFFFD/g) > 0.08 * lengthOf(unmapped);
  return (isNonsense ? lengthOf(unmapped) : 0) + count(words, /[\p{Co}\uFFFD]/gu) <= lengthOf(words) / 4;
}

/** A picture may hold the page's text. One with much text on top of it is a background. */
function unreadPicture(words: readonly Word[], { width, height }: Frame, drawing: Drawing): Lack | undefined {
  const areaOf = (box: Box): number =>
    Math.max(0, overlap(box, { left: 0, right: width })) *
    Math.max(0, Math.min(height, box.bottom) - Math.max(0, box.top));
  const isBackground = ({ left, right, top, bottom }: Box): boolean => {
    const middle = { left, right, top: top + (bottom - top) / 8, bottom: bottom - (bottom - top) / 8 };
    return lengthOf(words.filter((word) => holdsCentre(middle, boxOf(word)))) > 2 * SPARSE;
  };
  const pictures = drawing.pictures.filter((box) => areaOf(box) < LARGE * width * height || !isBackground(box));
  const share = pictures.reduce((sum, box) => sum + areaOf(box), 0) / (width * height);
  // Letters may also be drawn as curves, with no font.
  const isLettered = drawing.shapes.filter(({ outline }) => outline !== "rectangle").length > 20 + lengthOf(words);
  if (share >= MOST || ((share >= SMALL || isLettered) && lengthOf(words) < SPARSE)) return "picture";
  return share >= LARGE ? "figure" : undefined;
}
