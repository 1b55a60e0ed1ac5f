import { crc32, deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { pageOf } from "../../../src/files/read/documents/pdf/page.js";
import { Pdfium } from "../../../src/files/read/documents/pdf/pdfium.js";
import { rendered } from "../../../src/files/read/documents/pdf/render.js";
import { at, column, pdfOf } from "./drawn.js";
import { errorsFrom, read, TEXT } from "./reading.js";

const LINES = ["The harbour fee is 475 pounds.", "It is due on the first of May."];
const SIZE = [200, 90] as const;

/** The pixels of a slip of paper with LINES on it. */
async function scanned(turns = 0) {
  const { bytes } = await Pdfium.read(
    pdfOf([{ content: column(20, 50, LINES), size: SIZE }]),
    "",
    async (pdfium, document) => {
      const page = pdfium.c.FPDF_LoadPage(document, 0);
      return rendered(pdfium, page, { ...pageOf(pdfium, page, 0), texts: [] }, turns);
    },
  );
  const [width, height] = bytes.toString("latin1", 3, 20).split(/\s/).map(Number);
  return { width, height, pixels: bytes.subarray(-width * height) };
}

function pngOf({ width, height, pixels }) {
  const number = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (name, data) => {
    const body = Buffer.concat([Buffer.from(name), data]);
    return [number(data.length), body, number(crc32(body))];
  };
  const lines = Array.from({ length: pixels.length / width }, (_, y) => [
    Buffer.of(0),
    pixels.subarray(y * width, (y + 1) * width),
  ]);
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    ...chunk("IHDR", Buffer.concat([number(width), number(height), Buffer.of(8, 0, 0, 0, 0)])),
    ...chunk("IDAT", deflateSync(Buffer.concat(lines.flat()))),
    ...chunk("IEND", Buffer.of()),
  ]);
}

test("scans and pictures are read, marked as OCR, and named if they have no text", { timeout: 60_000 }, async () => {
  const content = `q ${SIZE[0]} 0 0 ${SIZE[1]} 0 0 cm /I Do Q `;
  const picture = await scanned();
  const files = {
    "a.pdf": pdfOf([
      at(50, 600, "Cover."),
      { content: content + at(20, 75, "Received"), size: SIZE, picture },
      { content, size: SIZE, picture: await scanned(2) },
      { content, size: SIZE },
      { content: `${content} 3 Tr ${at(20, 50, "A layer of text.")}`, size: SIZE, picture },
      { content: "BT /X 10 Tf 20 50 Td <00030004000500060007> Tj ET", size: SIZE },
    ]),
    "b.png": pngOf(picture),
  };
  const program = "let main doc = sections doc |> map (λs. (trim s, cite s s))";
  const { value, warnings } = await read(program, files);
  const text = LINES.join("\n");
  expect(value).toMatchObject([
    ["Cover.", { page: 1, ocr: false }],
    [`Received\n\n${text}`, { page: 2, ocr: true }],
    [text, { page: 3, ocr: true }],
    ["A layer of text.", { page: 5, ocr: true }],
    [text, { file: "b.png", ocr: true }],
  ]);
  expect(warnings).toEqual(["not read: pages 4, 6 of a.pdf, in which OCR found no clear text"]);
});

test("a picture that is damaged or vast is refused unopened, and so is a language that is not installed", async () => {
  const files = { "a.png": pngOf({ width: 20_000, height: 20_000, pixels: Buffer.of() }), "b.jpg": "text" };
  expect(await errorsFrom(TEXT, files)).toEqual([
    "a.png is over the limit of 60,000,000 pixels",
    "b.jpg is damaged, or is not a PNG or JPEG picture",
  ]);
  const { diagnostics } = await read(TEXT, { "b.jpg": "text" }, { ocrLanguage: "eng+yid" });
  expect(diagnostics[0].hint).toContain("npm install tesseract.js @tesseract.js-data/eng @tesseract.js-data/yid");
});
