import { Fault } from "../../../base/diagnostics/fault.js";
import { Text } from "../../../base/text/text.js";
import { bytesOf } from "../content.js";
import type { Found } from "../find.js";
import { LIMITS, tooLarge } from "../limits.js";
import { NO_OCR, refuse, type Reading } from "../reading.js";
import { Layout } from "./layout/layout.js";
import { ocrFor } from "./ocr.js";

/** Smaller than this on either side, it is an icon or a spacer. */
const SMALLEST = 20;

/** A PNG or JPEG file, by OCR. */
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
  const damaged = `${path} is damaged, or is not a PNG or JPEG picture`;
  const [width, height] = sidesOf(bytes) ?? [];
  if (width === undefined || height === undefined) return unread("binary", damaged);
  if (width * height > LIMITS.pixels) {
    if (isNamed) throw tooLarge(path, LIMITS.pixels, "pixels");
    return unread("binary", damaged);
  }
  if (Math.min(width, height) < SMALLEST) return Text.of("");
  try {
    const scan = await ocr.read((turns) => ({ bytes, scale: 1, radians: (turns * Math.PI) / 2 }), [0, 1, 3, 2]);
    const layout = new Layout(path);
    if (scan) layout.add(scan.page, { path, isOcr: true });
    return layout.finish();
  } catch (thrown) {
    // Tesseract rejects with a bare string.
    if (thrown instanceof Fault || typeof thrown !== "string") throw thrown;
    return unread("binary", damaged);
  }
}

/** From the file's header, since a small file can unpack to a vast picture. */
function sidesOf(bytes: Buffer): [number, number] | undefined {
  if (bytes.length > 24 && bytes.toString("latin1", 1, 4) === "PNG")
    return [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  if (bytes[0] !== 0xff || bytes[1] !== 0xd8) return undefined;
  for (let at = 2; at + 9 < bytes.length && bytes[at] === 0xff; at += 2 + bytes.readUInt16BE(at + 2)) {
    const startsFrame = [0xc0, 0xc1, 0xc2].includes(bytes[at + 1] ?? 0);
    if (startsFrame) return [bytes.readUInt16BE(at + 7), bytes.readUInt16BE(at + 5)];
  }
  return undefined;
}
