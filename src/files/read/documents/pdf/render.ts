import type { Bitmap } from "../scan/bitmap.js";
import type { Frame } from "./frame.js";
import type { Pdfium } from "./pdfium.js";

const [GREY, WHITE, INVISIBLE] = [1, 0xffffffff, 3];

/** 300 dots to the inch, which OCR is made for. */
export const SCALE = 300 / 72;

const MOST_PIXELS = 16_000_000;

/** Keeps text that has been read already from being drawn, and so read again. */
export function hide(pdfium: Pdfium, texts: readonly number[]): void {
  for (const text of texts) pdfium.c.FPDFTextObj_SetTextRenderMode(text, INVISIBLE);
}

/** A page, turned clockwise by some quarters. */
export function rendered(
  pdfium: Pdfium,
  page: number,
  frame: Omit<Frame, "matrix">,
  turns: number,
  most = SCALE,
): Bitmap {
  const { c } = pdfium;
  const scale = Math.min(most, Math.sqrt(MOST_PIXELS / (frame.width * frame.height)));
  const sides = [frame.width, frame.height].map((side) => Math.max(1, Math.round(side * scale)));
  const [width = 1, height = 1] = turns % 2 === 0 ? sides : sides.reverse();
  const room = c.malloc(width * height);
  const bitmap = c.FPDFBitmap_CreateEx(width, height, GREY, room, width);
  c.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
  c.FPDF_RenderPageBitmap(
    bitmap,
    page,
    0,
    0,
    width,
    height,
    (frame.quarter - c.FPDFPage_GetRotation(page) + turns + 4) % 4,
    0,
  );
  const pixels = new Uint8Array(pdfium.bytes(room, width * height));
  c.FPDFBitmap_Destroy(bitmap);
  c.free(room);
  return { width, height, pixels, scale };
}
