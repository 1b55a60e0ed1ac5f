import type { Picture } from "../ocr.js";
import type { PdfPage } from "./page.js";
import type { Pdfium } from "./pdfium.js";

const [GREY, WHITE, INVISIBLE] = [1, 0xffffffff, 3];

/** 300 dots to the inch, which OCR is made for. */
const SCALE = 300 / 72;

const MOST_PIXELS = 16_000_000;

/** A page without the text that has been read from it, turned clockwise by some quarters. It is a PGM file. */
export function rendered(pdfium: Pdfium, handle: number, { frame, texts }: PdfPage, turns: number): Picture {
  const { c } = pdfium;
  for (const text of texts) c.FPDFTextObj_SetTextRenderMode(text, INVISIBLE);
  const scale = Math.min(SCALE, Math.sqrt(MOST_PIXELS / (frame.width * frame.height)));
  const sides = [frame.width, frame.height].map((side) => Math.max(1, Math.round(side * scale)));
  const [width = 1, height = 1] = turns % 2 === 0 ? sides : sides.reverse();
  const pixels = c.malloc(width * height);
  const bitmap = c.FPDFBitmap_CreateEx(width, height, GREY, pixels, width);
  c.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
  c.FPDF_RenderPageBitmap(
    bitmap,
    handle,
    0,
    0,
    width,
    height,
    (frame.quarter - c.FPDFPage_GetRotation(handle) + turns + 4) % 4,
    0,
  );
  const bytes = Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), pdfium.bytes(pixels, width * height)]);
  c.FPDFBitmap_Destroy(bitmap);
  c.free(pixels);
  return { bytes, scale };
}
