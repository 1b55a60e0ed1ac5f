import { deflateSync } from "node:zlib";

interface Page {
  readonly content: string | Buffer;
  /** Further entries of the page, such as /Rotate or /Annots. */
  readonly entries?: string;
  readonly size?: readonly [number, number];
  /** Grey pixels, which the content can paint as /I. */
  readonly picture?: { readonly width: number; readonly height: number; readonly pixels: Uint8Array };
}

const stream = (entries: string, data: string | Uint8Array) => {
  const packed = deflateSync(typeof data === "string" ? Buffer.from(data, "latin1") : data, { level: 1 });
  return `<<${entries}/Filter/FlateDecode/Length ${packed.length}>>\nstream\n${packed.toString("latin1")}\nendstream`;
};

const cidFont = (name: string, encoding: string, ordering: string) =>
  `<</Type/Font/Subtype/Type0/BaseFont/${name}/Encoding/${encoding}/DescendantFonts[<</Type/Font/Subtype/CIDFontType0` +
  `/BaseFont/${name}/CIDSystemInfo<</Registry(Adobe)/Ordering(${ordering})/Supplement 4>>` +
  `/FontDescriptor<</FontName/${name}/Flags 6>> >>]>>`;

/** F is Helvetica, M Courier, C Chinese and V Japanese written downwards. X has no map, and B is drawn in pixels. */
const FONTS =
  "/F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>/M<</Type/Font/Subtype/Type1/BaseFont/Courier>>" +
  `/C${cidFont("STSong-Light", "UniGB-UCS2-H", "GB1")}/V${cidFont("HeiseiMin-W3", "UniJIS-UCS2-V", "Japan1")}` +
  `/X${cidFont("Unknown", "Identity-H", "Identity")}` +
  "/B<</Type/Font/Subtype/Type3/FontBBox[0 0 50 70]/FontMatrix[1 0 0 1 0 0]/FirstChar 97/LastChar 98/Widths[50 50]" +
  "/Encoding<</Differences[97/a/b]>>/CharProcs<</a 4 0 R/b 4 0 R>> >>";

/** A small but whole PDF. A string is the content of a page of US Letter. */
export function pdfOf(pages: readonly (string | Page)[]): Buffer {
  const objects = [
    `<</Type/Catalog/Pages 2 0 R>>`,
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, at) => `${5 + 3 * at} 0 R`).join(" ")}]>>`,
    `<<${FONTS}>>`,
    stream("", "50 0 0 0 45 70 d1 0 0 45 70 re f"),
    ...pages.flatMap((page, at) => {
      const {
        content,
        entries = "",
        size = [612, 792],
        picture,
      } = typeof page === "string" ? ({ content: page } as Page) : page;
      const { width = 1, height = 1, pixels = Uint8Array.of(200) } = picture ?? {};
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 ${size.join(" ")}]/Contents ${6 + 3 * at} 0 R${entries}` +
          `/Resources<</Font 3 0 R/XObject<</I ${7 + 3 * at} 0 R>> >> >>`,
        stream("", content),
        stream(`/Subtype/Image/Width ${width}/Height ${height}/ColorSpace/DeviceGray/BitsPerComponent 8`, pixels),
      ];
    }),
  ];
  let file = "%PDF-1.4\n";
  const offsets = objects.map((object, at) => {
    const offset = file.length;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
    return `${String(offset).padStart(10, "0")} 00000 n \n`;
  });
  const size = objects.length + 1;
  const table = `xref\n0 ${size}\n0000000000 65535 f \n${offsets.join("")}`;
  return Buffer.from(
    `${file}${table}trailer\n<</Size ${size}/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF\n`,
    "latin1",
  );
}

export const at = (x: number, y: number, text: string, font = "/F 10") =>
  `BT ${font} Tf ${x} ${y} Td (${text.replace(/[()\\]/g, "\\$&")}) Tj ET\n`;

/** Lines from the top down. An empty one leaves a gap. */
export const column = (x: number, y: number, lines: readonly string[], pitch = 12) =>
  lines.map((text, n) => at(x, y - pitch * n, text)).join("");

/** Cells, drawn row by row. */
export const rows = (xs: readonly number[], y: number, cells: readonly (readonly string[])[], pitch = 14) =>
  cells.flatMap((row, n) => row.map((text, c) => at(xs[c], y - pitch * n, text))).join("");

export const line = (x: number, y: number, toX: number, toY: number) => `${x} ${y} m ${toX} ${toY} l S\n`;

export const lattice = (xs: readonly number[], ys: readonly number[]) =>
  [...xs.map((x) => line(x, ys[0], x, ys.at(-1))), ...ys.map((y) => line(xs[0], y, xs.at(-1), y))].join("");
