import { boxOf, holdsCentre, overlap, type Box, type Rule, type Word } from "../layout/page.js";
import { EMPTY_BOX, TICKED_BOX } from "../marks.js";
import { applied, boxAround, resultBox, type Frame } from "./frame.js";
import type { Pdfium } from "./pdfium.js";
import { isBeside, wordIn } from "./ticks.js";

const [LINK, STRIKE_OUT, POPUP, ATTACHMENT, WIDGET] = [2, 12, 16, 17, 20];
const [BUTTON, CHECK_BOX, RADIO_BUTTON, COMBO_BOX, LIST_BOX] = [1, 2, 3, 4, 5];
const [HIDDEN, PASSWORD] = [2 | 32, 1 << 13];

interface Field extends Box {
  readonly name: string;
  readonly value: string;
}

/** What was typed into a form, or added to a page later, is no part of the page's own text. */
export interface Annotations {
  readonly fields: Field[];
  readonly comments: string[];
  readonly strikes: Rule[];
  hasAttachment: boolean;
}

/** `form` is the library's handle on the document's form. */
export function annotationsOf(pdfium: Pdfium, page: number, form: number, frame: Frame): Annotations {
  const { c, out, wrapped } = pdfium;
  const found: Annotations = { fields: [], comments: [], strikes: [], hasAttachment: false };
  for (let at = 0, count = c.FPDFPage_GetAnnotCount(page); at < count; at++) {
    const annotation = c.FPDFPage_GetAnnot(page, at);
    const entry = (key: string): string =>
      pdfium.string((buffer, size) => wrapped.FPDFAnnot_GetStringValue(annotation, key, buffer, size));
    const type = c.FPDFAnnot_GetFlags(annotation) & HIDDEN ? POPUP : c.FPDFAnnot_GetSubtype(annotation);
    if (type === WIDGET) {
      const name = pdfium.string((...room) => c.FPDFAnnot_GetFormFieldName(form, annotation, ...room)) || entry("T");
      const value = valueOf(pdfium, form, annotation, entry).replace(/\s+/g, " ").trim();
      c.FPDFAnnot_GetRect(annotation, out);
      if (value !== "") found.fields.push({ ...resultBox(pdfium, frame.matrix), name, value });
    } else if (type !== LINK && type !== POPUP && entry("Contents").trim() !== "")
      found.comments.push(`Comment: ${entry("Contents").trim()}`);
    if (type === STRIKE_OUT) found.strikes.push(...strikesOf(pdfium, annotation, frame));
    found.hasAttachment ||= type === ATTACHMENT;
    c.FPDFPage_CloseAnnot(annotation);
  }
  return found;
}

function valueOf(pdfium: Pdfium, form: number, field: number, entry: (key: string) => string): string {
  const { c } = pdfium;
  const type = c.FPDFAnnot_GetFormFieldType(form, field);
  if (type === BUTTON || (type > 0 && c.FPDFAnnot_GetFormFieldFlags(form, field) & PASSWORD)) return "";
  // A field that the form does not list has no type, but only a box has a state.
  if (type === CHECK_BOX || type === RADIO_BUTTON || (type <= 0 && entry("AS") !== "")) {
    const isTicked = c.FPDFAnnot_IsChecked(form, field) || !["", "Off"].includes(entry("AS") || entry("V"));
    return isTicked ? TICKED_BOX : EMPTY_BOX;
  }
  const options = type === COMBO_BOX || type === LIST_BOX ? c.FPDFAnnot_GetOptionCount(form, field) : 0;
  const chosen = Array.from({ length: Math.max(0, options) }, (_, at) => at)
    .filter((at) => c.FPDFAnnot_IsOptionSelected(form, field, at))
    .map((at) => pdfium.string((...room) => c.FPDFAnnot_GetOptionLabel(form, field, at, ...room)));
  return (
    chosen.join(", ") || pdfium.string((...room) => c.FPDFAnnot_GetFormFieldValue(form, field, ...room)) || entry("V")
  );
}

function strikesOf(pdfium: Pdfium, annotation: number, frame: Frame): Rule[] {
  const { c, out } = pdfium;
  const boxes = Array.from({ length: c.FPDFAnnot_CountAttachmentPoints(annotation) }, (_, at) => {
    c.FPDFAnnot_GetAttachmentPoints(annotation, at, out);
    return boxAround(
      [0, 2, 4, 6].map((corner) => applied(frame.matrix, pdfium.float(corner), pdfium.float(corner + 1))),
    );
  });
  if (boxes.length === 0 && c.FPDFAnnot_GetRect(annotation, out)) boxes.push(resultBox(pdfium, frame.matrix));
  return boxes.map(({ left, right, top, bottom }) => ({ at: (top + bottom) / 2, from: left, to: right }));
}

/** Puts each value where it is shown. One with no label to its left or above it is given its field's name. */
export function withFields(words: readonly Word[], fields: readonly Field[]): readonly Word[] {
  if (fields.length === 0) return words;
  const isBlank = (word: Word): boolean =>
    /^(?:[_.☐☒□]+)$/.test(word.text) && fields.some((field) => holdsCentre(field, boxOf(word)));
  const printed = words.filter((word) => !isBlank(word));
  const values = fields.map((field) => {
    const isAbove = (word: Word): boolean =>
      overlap(word, field) > 0 && Math.abs(field.top - word.baseline) < 2 * word.size;
    const isLabelled = field.name === "" || printed.some((word) => isBeside(field, word, 30) || isAbove(word));
    return wordIn(field, isLabelled ? field.value : `${field.name}: ${field.value}`, printed);
  });
  return [...printed, ...values];
}
