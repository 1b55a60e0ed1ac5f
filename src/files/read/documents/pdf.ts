import { getDocumentProxy, getResolvedPDFJS } from "unpdf";
import { Fault } from "../../../base/diagnostics/fault.js";
import { Text } from "../../../base/text/text.js";
import { bytesOf, cleaned } from "../content.js";
import type { Found } from "../find.js";
import { LIMITS, tooLarge } from "../limits.js";
import { refuse, type Reading } from "../reading.js";
import { isUsablePage } from "./usable.js";

type Page = Awaited<ReturnType<Awaited<ReturnType<typeof getDocumentProxy>>["getPage"]>>;

/** A scan often has a stamp or a running head as real text. That is shorter than this many characters. */
const SPARSE = 200;

/** A gap of this many times the height of the type starts a paragraph. */
const PARAGRAPH_GAP = 1.7;

const OCR = "to read a scan, first add text to it with an OCR tool such as ocrmypdf";

const TROUBLES = {
  blank: ["no text (a scan, or a blank page)", OCR],
  picture: ["a picture with only a few words of text (a scan, or a figure)", OCR],
  font: ["text in a font that cannot be decoded", OCR],
  damaged: ["damaged content", undefined],
} as const;

type Trouble = keyof typeof TROUBLES;

/** Each page is a source of its own, so any slice knows its page. */
export async function pdfText(file: Found, reading: Reading): Promise<Text> {
  const { path } = file;
  const bytes = await bytesOf(file, reading);
  if (bytes.length === 0) return Text.of("");
  let lacksCharacterMap = false;
  // pdf.js asks here for the maps that some East Asian fonts need. Without one, it leaves their text out in silence.
  class BinaryDataFactory {
    fetch({ kind }: { readonly kind: string }): Promise<never> {
      lacksCharacterMap ||= kind === "cMapUrl";
      return Promise.reject(new Error("not available"));
    }
  }
  const options = { verbosity: 0, isEvalSupported: false, stopAtErrors: true, BinaryDataFactory };
  const pdf = await getDocumentProxy(new Uint8Array(bytes), options).catch(({ name, message }: Error) =>
    name === "PasswordException"
      ? refuse("input/unreadable", `${path} is locked with a password`, "save a copy without one")
      : refuse("input/unreadable", `${path} is damaged, or is not a PDF (${message})`),
  );
  try {
    if (pdf.numPages > LIMITS.pages) throw tooLarge(path, LIMITS.pages, "pages");
    const pages: Text[] = [];
    const troubled = new Map<Trouble, number[]>();
    for (let page = 1; page <= pdf.numPages; page++) {
      // pdf.js never yields to the event loop, where an interrupt is delivered.
      await new Promise(setImmediate);
      reading.stopIfInterrupted();
      const { text, trouble } = await pdf.getPage(page).then(readPage).catch(damaged);
      if (text !== "") pages.push(Text.of(`${text}\n\n`, { path, page }));
      if (trouble !== undefined)
        troubled
          .set(trouble, troubled.get(trouble) ?? [])
          .get(trouble)
          ?.push(page);
    }
    for (const [trouble, numbers] of troubled) {
      const [what, hint] = TROUBLES[trouble];
      const which = `${numbers.length === 1 ? "page" : "pages"} ${ranges(numbers)}`;
      reading.warn("input/unread", `not read: ${which} of ${path}, with ${what}`, hint);
    }
    if (lacksCharacterMap) {
      const message = `not read: the text of ${path} that is in a Chinese, Japanese or Korean font with no character map`;
      reading.warn("input/unread", message, "convert it with `pdftotext`, which keeps the pages");
    }
    return Text.join(pages);
  } finally {
    await pdf.destroy();
  }
}

interface PageText {
  readonly text: string;
  readonly trouble?: Trouble;
}

function damaged(thrown: unknown): PageText {
  if (thrown instanceof Fault) throw thrown;
  return { text: "", trouble: /font|cmap/i.test(String(thrown)) ? "font" : "damaged" };
}

async function readPage(page: Page): Promise<PageText> {
  const written = [await bodyOf(page), ...(await notesOn(page))].join("\n\n");
  const text = cleaned(written.replace(/[\u200B\uFEFF]/g, "")).trim();
  const undecoded = text.match(/[^\P{Cc}\s]|[\p{Co}\uFFFD]/gu)?.length ?? 0;
  try {
    if (undecoded > text.length / 4) return { text: "", trouble: "font" };
    if (!isUsablePage(text)) return { text: "", trouble: "blank" };
    return text.length < SPARSE && (await hasPicture(page)) ? { text, trouble: "picture" } : { text };
  } finally {
    page.cleanup();
  }
}

async function bodyOf(page: Page): Promise<string> {
  let text = "";
  let baseline: number | undefined;
  for (const item of (await page.getTextContent()).items) {
    if (!("str" in item)) continue;
    if (item.str.trim() !== "") {
      const y = item.transform[5] as number;
      if (text.endsWith("\n") && Math.abs((baseline ?? y) - y) > item.height * PARAGRAPH_GAP) text += "\n";
      baseline = y;
    }
    text += item.hasEOL ? `${item.str}\n` : item.str;
  }
  return text;
}

interface Annotation {
  readonly subtype: string;
  readonly fieldName?: string;
  readonly fieldValue?: string | string[] | null;
  readonly contentsObj?: { readonly str: string };
}

/** What was typed into a form, or added as a comment, is no part of a page's own text. */
async function notesOn(page: Page): Promise<string[]> {
  const annotations = (await page.getAnnotations()) as Annotation[];
  const notes = annotations.flatMap(({ subtype, fieldName, fieldValue, contentsObj }) => {
    const value = [fieldValue ?? []].flat().join(", ");
    if (value !== "") return [`${fieldName}: ${value}`];
    return contentsObj?.str && subtype !== "Link" && subtype !== "Popup" ? [`Comment: ${contentsObj.str}`] : [];
  });
  return [...new Set(notes)];
}

async function hasPicture(page: Page): Promise<boolean> {
  const { OPS } = await getResolvedPDFJS();
  const paints = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];
  return page.getOperatorList().then(
    ({ fnArray }) => fnArray.some((operator) => paints.includes(operator)),
    () => true,
  );
}

function ranges(ascending: readonly number[]): string {
  const starts = ascending.filter((page, at) => ascending[at - 1] !== page - 1);
  const ends = ascending.filter((page, at) => ascending[at + 1] !== page + 1);
  return starts.map((start, at) => (start === ends[at] ? start : `${start}–${ends[at]}`)).join(", ");
}
