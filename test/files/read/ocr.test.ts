import { crc32, deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { Pdfium } from "../../../src/files/read/documents/pdf/pdfium.js";
import { rendered } from "../../../src/files/read/documents/pdf/render.js";
import { at, column, lattice, pdfOf, rows } from "./drawn.js";
import { errorsFrom, read, TEXT } from "./reading.js";

const LINES = ["The harbour fee is 475 pounds.", "It is due on the first of May."];
const SIZE = [200, 90] as const;

/** The pixels of a slip of paper. */
function scanned(content, turns = 0) {
  const frame = { quarter: 0, width: SIZE[0], height: SIZE[1] };
  return Pdfium.read(pdfOf([{ content, size: SIZE }]), "", async (pdfium, document) =>
    rendered(pdfium, pdfium.c.FPDF_LoadPage(document, 0), frame, turns),
  );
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
  const picture = await scanned(column(20, 50, LINES));
  const cells = [
    ["Item", "Paid", "Owed"],
    ["Rope", "", "25"],
    ["Mast", "70", ""],
  ];
  const table = rows([22, 72, 122], 60, cells) + lattice([20, 70, 120, 170], [71, 57, 43, 29]);
  const files = {
    "a.pdf": pdfOf([
      at(50, 600, "Cover."),
      { content: content + at(20, 75, "Received"), size: SIZE, picture },
      { content, size: SIZE, picture: await scanned(column(20, 50, LINES), 2) },
      { content, size: SIZE },
      { content: `${content} 3 Tr ${at(20, 50, "A layer of text.")}`, size: SIZE, picture },
      { content: "BT /X 10 Tf 20 50 Td <00030004000500060007> Tj ET", size: SIZE },
    ]),
    "b.png": pngOf(await scanned(table)),
  };
  const program = "let main doc = sections doc |> map (λs. (trim s, cite s s))";
  const { value, warnings } = await read(program, files);
  const text = LINES.join("\n");
  expect(value).toMatchObject([
    ["Cover.", { page: 1, ocr: false }],
    [`Received\n\n${text}`, { page: 2, ocr: true }],
    [text, { page: 3, ocr: true }],
    ["A layer of text.", { page: 5, ocr: true }],
    ["| Item | Paid | Owed |\n| --- | --- | --- |\n| Rope |  | 25 |\n| Mast | 70 |  |", { file: "b.png", ocr: true }],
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
