import { Text } from "../../../../base/text/text.js";
import { bytesOf } from "../../content.js";
import type { Found } from "../../found.js";
import { LIMITS, tooLarge } from "../../limits.js";
import { NO_OCR, type Reading } from "../../reading.js";
import { Layout } from "../layout/layout.js";
import type { Page } from "../layout/page.js";
import { ocrFor, OCR_WORKERS, UNCLEAR } from "../scan/ocr.js";
import { hasDamagedStream } from "./damage.js";
import { pageOf, type PdfPage } from "./page.js";
import { Pdfium } from "./pdfium.js";
import { hide, rendered } from "./render.js";

const TROUBLES = {
  picture: ["with a picture (a scan, or a figure)", NO_OCR],
  font: ["with text in a font that cannot be decoded", NO_OCR],
  unclear: ["in which OCR found no clear text", UNCLEAR],
  blank: ["with no text (a blank page, or a drawing)", undefined],
  damaged: ["with damaged content", undefined],
} as const;

/** These leave the rest of a page to be read. */
const PARTS = {
  figure: "pictures",
  characters: "some characters, in a font that cannot be decoded,",
  hidden: "hidden text",
  attachment: "attached files",
} as const;

type Trouble = keyof typeof TROUBLES | keyof typeof PARTS;

interface Read {
  readonly number: number;
  readonly page?: Page;
  readonly comments?: readonly string[];
  readonly isOcr?: boolean;
  readonly troubles: readonly Trouble[];
}

export async function pdfText(file: Found, reading: Reading): Promise<Text> {
  const { path } = file;
  const bytes = await bytesOf(file, reading);
  if (bytes.length === 0) return Text.of("");
  const layout = new Layout(path);
  const troubled = new Map<Trouble, number[]>();
  const add = ({ number, page, comments, isOcr, troubles }: Read): void => {
    if (page) layout.add(page, isOcr ? { path, page: number, isOcr } : { path, page: number }, comments);
    for (const trouble of troubles)
      troubled
        .set(trouble, troubled.get(trouble) ?? [])
        .get(trouble)
        ?.push(number);
  };
  await Pdfium.read(bytes, path, async (pdfium, document) => {
    const { c } = pdfium;
    const count = c.FPDF_GetPageCount(document);
    if (count > LIMITS.pages) throw tooLarge(path, LIMITS.pages, "pages");
    if (c.FPDFDoc_GetAttachmentCount(document) > 0) reading.omit("attached files", path);
    const info = c.PDFiumExt_OpenFormFillInfo();
    const form = c.PDFiumExt_InitFormFillEnvironment(document, info);
    // As many pages are open as OCR can read at once.
    const open: Promise<Read>[] = [];
    for (let number = 1; number <= count; number++) {
      // The library never yields to the event loop, where an interrupt is delivered.
      await new Promise(setImmediate);
      reading.stopIfInterrupted();
      const read = readPage(pdfium, c.FPDF_LoadPage(document, number - 1), form, number, reading);
      read.catch(() => {});
      open.push(read);
      pdfium.refuseIfFull(path);
      for (const oldest of open.splice(0, number === count ? Infinity : open.length - OCR_WORKERS + 1))
        add(await oldest);
    }
    c.PDFiumExt_ExitFormFillEnvironment(form);
    c.PDFiumExt_CloseFormFillInfo(info);
    if (!c.EPDF_IsEncrypted(document) && hasDamagedStream(bytes))
      reading.warn(
        "input/unread",
        `not read: a damaged part of ${path}, so some of its text may be missing or wrong`,
        "get a new copy of the file",
      );
  });
  for (const [trouble, numbers] of troubled) warn(trouble, numbers, path, reading);
  return layout.finish();
}

async function readPage(pdfium: Pdfium, handle: number, form: number, number: number, reading: Reading): Promise<Read> {
  if (handle === 0) return { number, troubles: ["damaged"] };
  const page = pageOf(pdfium, handle, form);
  const { lacks, comments } = page;
  const ocr = lacks.has("picture") || lacks.has("font") ? await ocrFor(reading) : undefined;
  if (ocr) hide(pdfium, page.texts);
  const scan = await ocr?.read((turns) => rendered(pdfium, handle, page.frame, turns));
  pdfium.c.FPDF_ClosePage(handle);
  const others = [...lacks].filter((lack) => ocr === undefined || (lack !== "picture" && lack !== "font"));
  if (scan) return { number, page: merged(page, scan.page, scan.turns), comments, isOcr: true, troubles: others };
  const isBlank = lacks.size === 0 && page.words.length + page.turned.length + comments.length === 0;
  return {
    number,
    page,
    comments,
    isOcr: page.isOcr,
    troubles: ocr ? [...others, "unclear"] : isBlank ? ["blank"] : others,
  };
}

/** What was stamped or typed on a scan keeps its place, unless the scan lies another way. */
function merged(page: PdfPage, scan: Page, turns: number): Page {
  if (turns === 0) {
    const [horizontals, verticals] = [scan.horizontals, scan.verticals];
    return { ...page, words: [...page.words, ...scan.words], horizontals, verticals };
  }
  const stamp = { left: 0, right: 0, top: 0, bottom: 0, text: page.words.map(({ text }) => text).join(" ") };
  return { ...scan, turned: [stamp, ...page.turned] };
}

function warn(trouble: Trouble, numbers: readonly number[], path: string, reading: Reading): void {
  const which = `${numbers.length === 1 ? "page" : "pages"} ${ranges(numbers)} of ${path}`;
  if (trouble in PARTS)
    return reading.warn("input/unread", `not read: ${PARTS[trouble as keyof typeof PARTS]} on ${which}`);
  const [what, hint] = TROUBLES[trouble as keyof typeof TROUBLES];
  reading.warn("input/unread", `not read: ${which}, ${what}`, hint);
}

function ranges(ascending: readonly number[]): string {
  const starts = ascending.filter((page, at) => ascending[at - 1] !== page - 1);
  const ends = ascending.filter((page, at) => ascending[at + 1] !== page + 1);
  return starts.map((start, at) => (start === ends[at] ? start : `${start}–${ends[at]}`)).join(", ");
}
