import { strToU8, zipSync } from "fflate";

export const wordXml = (root: string, content: string) =>
  `<w:${root} xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">${content}</w:${root}>`;

export const paragraph = (text: string, properties = "") =>
  `<w:p><w:pPr>${properties}</w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`;

/** `parts` are further files under word/. */
export function docxOf(body: string, parts: Record<string, string> = {}): Uint8Array {
  const all = { "document.xml": wordXml("document", `<w:body>${body}</w:body>`), ...parts };
  return zipSync(Object.fromEntries(Object.entries(all).map(([name, xml]) => [`word/${name}`, strToU8(xml)])));
}
