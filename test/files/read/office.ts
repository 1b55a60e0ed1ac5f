import { strToU8, zipSync } from "fflate";

interface Page {
  readonly lines?: readonly string[];
  readonly hasPicture?: boolean;
  /** Also draws two Chinese characters, in a font that the file does not embed. */
  readonly hasChinese?: boolean;
  readonly annotation?: string;
}

/** A small but whole PDF. An empty line leaves a gap. */
export function pdfOf(pages: readonly Page[]): Uint8Array {
  const stream = (entries: string, data: string) => `<<${entries}/Length ${data.length}>>\nstream\n${data}\nendstream`;
  const song = "/BaseFont/STSong-Light";
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, at) => `${6 + 2 * at} 0 R`).join(" ")}]>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    stream("/Subtype/Image/Width 2/Height 2/ColorSpace/DeviceGray/BitsPerComponent 8", "azza"),
    `<</Type/Font/Subtype/Type0${song}/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0${song}` +
      "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>/FontDescriptor<</FontName/STSong-Light/Flags 6>> >>]>>",
    ...pages.flatMap(({ lines = [], hasPicture, hasChinese, annotation = "" }, at) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents ${7 + 2 * at} 0 R/Annots[${annotation}]` +
        "/Resources<</Font<</F 3 0 R/C 5 0 R>>/XObject<</I 4 0 R>> >> >>",
      stream(
        "",
        `${hasPicture ? "q 612 0 0 792 0 0 cm /I Do Q " : ""}BT /F 10 Tf 12 TL 50 750 Td ` +
          `${lines.map((line) => `(${line}) Tj T*`).join(" ")} ${hasChinese ? "/C 10 Tf <5408540C> Tj" : ""} ET`,
      ),
    ]),
  ];
  let file = "%PDF-1.4\n";
  const offsets = objects.map((object, at) => {
    const offset = file.length;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
    return `${String(offset).padStart(10, "0")} 00000 n \n`;
  });
  const size = objects.length + 1;
  const table = `xref\n0 ${size}\n0000000000 65535 f \n${offsets.join("")}`;
  return strToU8(`${file}${table}trailer\n<</Size ${size}/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF\n`);
}

export const wordXml = (root: string, content: string) =>
  `<w:${root} xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">${content}</w:${root}>`;

export const paragraph = (text: string, properties = "") =>
  `<w:p><w:pPr>${properties}</w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`;

/** `parts` are further files under word/. */
export function docxOf(body: string, parts: Record<string, string> = {}): Uint8Array {
  const all = { "document.xml": wordXml("document", `<w:body>${body}</w:body>`), ...parts };
  return zipSync(Object.fromEntries(Object.entries(all).map(([name, xml]) => [`word/${name}`, strToU8(xml)])));
}
