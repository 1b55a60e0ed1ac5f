import { Text } from "../../../../base/text/text.js";
import { bytesOf } from "../../content.js";
import type { Found } from "../../found.js";
import { LIMITS, tooLarge } from "../../limits.js";
import { NO_OCR, refuse, type Reading } from "../../reading.js";
import { Layout } from "../layout/layout.js";
import { ocrFor, type Scan } from "./ocr.js";

/** In pixels. Smaller than the first on either side, it is an icon. Under the second, it reads better at twice the size. */
const [SMALLEST, SMALL] = [20, 1_800];

/** The bytes that decoding and drawing one pixel can take. */
const PER_PIXEL = 16;

/** A PNG or JPEG file, by OCR. It is drawn on a page, so that it can be turned and scaled as a scan in a PDF is. */
export async function imageText(file: Found, reading: Reading): Promise<Text> {
  const { path, isNamed } = file;
  const unread = (reason: "picture" | "binary", message: string, hint?: string): Text => {
    if (isNamed) refuse("input/unreadable", message, hint);
    reading.skip(path, reason);
    return Text.of("");
  };
  const ocr = await ocrFor(reading);
  if (ocr === undefined) return unread("picture", `${path} is a picture, and OCR is not installed`, NO_OCR);
  const bytes = await bytesOf(file, reading);
  const damaged = (): Text => unread("binary", `${path} is damaged, or is not a PNG or JPEG picture`);
  const [width, height] = sidesOf(bytes) ?? [];
  if (width === undefined || height === undefined) return damaged();
  if (width * height > LIMITS.pixels) {
    if (isNamed) throw tooLarge(path, LIMITS.pixels, "pixels");
    return damaged();
  }
  if (Math.min(width, height) < SMALLEST) return Text.of("");
  const [{ Pdfium }, { rendered, SCALE }] = await Promise.all([import("../pdf/pdfium.js"), import("../pdf/render.js")]);
  const points = (Math.max(width, height) < SMALL ? 2 : 1) / SCALE;
  const frame = { quarter: 0, width: width * points, height: height * points };
  const room = 2 * bytes.length + PER_PIXEL * width * height;
  const scan = await Pdfium.use(path, room, async (pdfium): Promise<Scan | "damaged" | undefined> => {
    const { c } = pdfium;
    const [document, copy] = [c.FPDF_CreateNewDocument(), pdfium.copy(bytes)];
    const [page, image] = [c.FPDFPage_New(document, 0, frame.width, frame.height), c.FPDFPageObj_NewImageObj(document)];
    const isLoaded = (isPng(bytes) ? c.EPDFImageObj_SetPng : c.EPDFImageObj_SetJpeg)(0, 0, image, copy, bytes.length);
    c.FPDFImageObj_SetMatrix(image, frame.width, 0, 0, frame.height, 0, 0);
    c.FPDFPage_InsertObject(page, image);
    const read = isLoaded ? await ocr.read((turns) => rendered(pdfium, page, frame, turns)) : "damaged";
    c.FPDF_ClosePage(page);
    c.FPDF_CloseDocument(document);
    c.free(copy);
    return read;
  });
  if (scan === "damaged") return damaged();
  const layout = new Layout(path);
  if (scan) layout.add(scan.page, { path, isOcr: true });
  return layout.finish();
}

function isPng(bytes: Buffer): boolean {
  return bytes.length > 24 && bytes.toString("latin1", 1, 4) === "PNG";
}

/** From the file's header, since a small file can unpack to a vast picture. */
function sidesOf(bytes: Buffer): [number, number] | undefined {
  if (isPng(bytes)) return [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  if (bytes[0] !== 0xff || bytes[1] !== 0xd8) return undefined;
  for (let at = 2; at + 9 < bytes.length && bytes[at] === 0xff; at += 2 + bytes.readUInt16BE(at + 2)) {
    const startsFrame = [0xc0, 0xc1, 0xc2].includes(bytes[at + 1] ?? 0);
    if (startsFrame) return [bytes.readUInt16BE(at + 7), bytes.readUInt16BE(at + 5)];
  }
  return undefined;
}
