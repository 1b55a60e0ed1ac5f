import type { Box } from "../layout/page.js";
import type { Pdfium } from "./pdfium.js";

export type Point = readonly [number, number];

/** A PDF's a, b, c, d, e and f. */
export type Matrix = readonly [number, number, number, number, number, number];

/** A page, turned so that most of its text is upright. */
export interface Frame {
  /** How many quarter turns anticlockwise that text lies on the page. */
  readonly quarter: number;
  readonly matrix: Matrix;
  readonly width: number;
  readonly height: number;
}

export function applied([a, b, c, d, e, f]: Matrix, x: number, y: number): Point {
  return [a * x + c * y + e, b * x + d * y + f];
}

export function boxAround(points: readonly Point[]): Box {
  let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const [x, y] of points)
    [left, right, top, bottom] = [Math.min(left, x), Math.max(right, x), Math.min(top, y), Math.max(bottom, y)];
  return { left, right, top, bottom };
}

/** The rectangle that a call has just given as its four results. */
export function resultBox(pdfium: Pdfium, matrix: Matrix): Box {
  const [x, y] = [
    [pdfium.float(0), pdfium.float(2)],
    [pdfium.float(1), pdfium.float(3)],
  ];
  return boxAround(x.flatMap((one) => y.map((other) => applied(matrix, one, other))));
}

/** The matrix that a call has just given, and then `outer`. */
export function resultMatrix(pdfium: Pdfium, outer: Matrix): Matrix {
  const turn: Matrix = [outer[0], outer[1], outer[2], outer[3], 0, 0];
  const row = (matrix: Matrix, at: number): Point => applied(matrix, pdfium.float(at), pdfium.float(at + 1));
  return [...row(turn, 0), ...row(turn, 2), ...row(outer, 4)];
}

/** Chinese and Japanese may be written downwards, with each character upright. */
export function runsDown(pdfium: Pdfium, text: number, at: number): boolean {
  const { c, out } = pdfium;
  if (c.FPDFText_GetUnicode(text, at) < 0x2e80 || !c.FPDFText_GetMatrix(text, at, out) || pdfium.float(1) !== 0)
    return false;
  if (c.FPDFText_GetTextObject(text, at) !== c.FPDFText_GetTextObject(text, at + 1)) return false;
  c.FPDFText_GetCharOrigin(text, at, out, out + 8);
  c.FPDFText_GetCharOrigin(text, at + 1, out + 16, out + 24);
  return pdfium.double(1) - pdfium.double(3) > 2 * Math.abs(pdfium.double(2) - pdfium.double(0));
}

const SAMPLES = 24;

export function frameOf(pdfium: Pdfium, page: number, text: number): Frame {
  const { c, out } = pdfium;
  const votes = [0, 1, 2, 3].map((quarter): number => (quarter === c.FPDFPage_GetRotation(page) ? 0.5 : 0));
  const count = c.FPDFText_CountChars(text);
  for (let at = 0; at < count; at += Math.ceil(count / SAMPLES)) {
    if (c.FPDFText_IsGenerated(text, at) || !c.FPDFText_GetMatrix(text, at, out)) continue;
    const turns = Math.round(Math.atan2(pdfium.float(1), pdfium.float(0)) / (Math.PI / 2));
    const quarter = runsDown(pdfium, text, at) ? 3 : (turns + 4) % 4;
    votes[quarter] = (votes[quarter] ?? 0) + 1;
  }
  const quarter = votes.indexOf(Math.max(...votes));
  const [cos, sin] = [Math.round(Math.cos((quarter * Math.PI) / 2)), Math.round(Math.sin((quarter * Math.PI) / 2))];
  c.FPDF_GetPageBoundingBox(page, out);
  const { left, right, top, bottom } = resultBox(pdfium, [cos, sin, sin, -cos, 0, 0]);
  return { quarter, matrix: [cos, sin, sin, -cos, -left, -top], width: right - left, height: bottom - top };
}
