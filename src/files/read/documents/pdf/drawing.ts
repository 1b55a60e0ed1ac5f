import { present } from "../../../../base/diagnostics/fault.js";
import type { Box, Rule } from "../layout/page.js";
import { applied, boxAround, resultBox, resultMatrix, type Frame, type Matrix, type Point } from "./frame.js";
import type { Pdfium } from "./pdfium.js";

const [TEXT, PATH, IMAGE, FORM] = [1, 2, 3, 5];
const [CURVE, MOVE] = [1, 2];

/** A filled rectangle no thicker than this is a line. */
const THIN = 2.5;

/** A path with more points than this is a picture. */
const MOST_POINTS = 4_000;

export interface Shape extends Box {
  readonly outline: "rectangle" | "round" | "other";
  /** From 0 for black to 1 for white. Absent if it is not filled. */
  readonly fill: number | undefined;
  readonly isStroked: boolean;
}

/** All on a page that is not text. */
export interface Drawing {
  readonly horizontals: Rule[];
  readonly verticals: Rule[];
  /** In the order in which they are painted. */
  readonly shapes: Shape[];
  readonly pictures: Box[];
  /** What is painted, but is none of these. */
  readonly others: Box[];
  /** The library's handles of the page's pieces of text. */
  readonly texts: number[];
}

export function drawingOf(pdfium: Pdfium, page: number, frame: Frame): Drawing {
  const { c, out } = pdfium;
  const drawing: Drawing = { horizontals: [], verticals: [], shapes: [], pictures: [], others: [], texts: [] };
  const visit = (object: number, outer: Matrix): void => {
    const type = c.FPDFPageObj_GetType(object);
    if (type === TEXT) return void drawing.texts.push(object);
    if (type === FORM || (type === PATH && c.FPDFPath_CountSegments(object) <= MOST_POINTS)) {
      c.FPDFPageObj_GetMatrix(object, out);
      const matrix = resultMatrix(pdfium, outer);
      if (type === PATH) return addPath(pdfium, object, matrix, drawing);
      for (let at = 0; at < c.FPDFFormObj_CountObjects(object); at++)
        visit(c.FPDFFormObj_GetObject(object, at), matrix);
    } else if (c.FPDFPageObj_GetBounds(object, ...pdfium.outs))
      (type === IMAGE ? drawing.pictures : drawing.others).push(resultBox(pdfium, outer));
  };
  for (let at = 0, count = c.FPDFPage_CountObjects(page); at < count; at++)
    visit(c.FPDFPage_GetObject(page, at), frame.matrix);
  return drawing;
}

/** How light the colour is that a call has just given, seen on white paper. */
export function resultLightness(pdfium: Pdfium): number {
  const opacity = pdfium.integer(3) / 255;
  return 1 - opacity + (opacity * (pdfium.integer(0) + pdfium.integer(1) + pdfium.integer(2))) / (3 * 255);
}

interface Part {
  readonly points: Point[];
  curves: number;
}

function partsOf(pdfium: Pdfium, path: number, matrix: Matrix): Part[] {
  const { c, out } = pdfium;
  const parts: Part[] = [];
  for (let at = 0, count = c.FPDFPath_CountSegments(path); at < count; at++) {
    const segment = c.FPDFPath_GetPathSegment(path, at);
    const type = c.FPDFPathSegment_GetType(segment);
    if (type === MOVE || at === 0) parts.push({ points: [], curves: 0 });
    const part = present(parts.at(-1));
    c.FPDFPathSegment_GetPoint(segment, out, out + 4);
    part.points.push(applied(matrix, pdfium.float(0), pdfium.float(1)));
    if (type === CURVE) part.curves++;
  }
  return parts;
}

function addPath(pdfium: Pdfium, path: number, matrix: Matrix, drawing: Drawing): void {
  const { c, out } = pdfium;
  c.FPDFPath_GetDrawMode(path, out, out + 4);
  const [isFilled, hasStroke] = [pdfium.integer(0) !== 0, pdfium.integer(1) !== 0];
  const fill = isFilled
    ? c.FPDFPageObj_GetFillColor(path, ...pdfium.outs)
      ? resultLightness(pdfium)
      : 0.5
    : undefined;
  const isStroked =
    hasStroke && (!c.FPDFPageObj_GetStrokeColor(path, ...pdfium.outs) || resultLightness(pdfium) < 0.97);
  const addRule = ({ left, right, top, bottom }: Box): void => {
    const [width, height] = [right - left, bottom - top];
    if (height <= THIN && width > THIN) drawing.horizontals.push({ at: top + height / 2, from: left, to: right });
    else if (width <= THIN && height > THIN) drawing.verticals.push({ at: left + width / 2, from: top, to: bottom });
  };
  const parts = partsOf(pdfium, path, matrix);
  for (const { points, curves } of parts) {
    const box = boxAround(points);
    const sides = points.slice(1).map((point, at) => boxAround([present(points[at]), point]));
    const straight = sides.filter(({ left, right, top, bottom }) => right - left < 0.6 || bottom - top < 0.6);
    const isThin = Math.min(box.right - box.left, box.bottom - box.top) <= THIN;
    if (isStroked) straight.forEach(addRule);
    else if (isThin && (fill ?? 1) < 0.97) addRule(box);
    if (isThin) continue;
    const isRectangle = curves === 0 && points.length >= 4 && points.length <= 6 && straight.length === sides.length;
    const isClosed = String(points[0]) === String(points.at(-1));
    const outline = isRectangle ? "rectangle" : curves >= 12 && isClosed ? "round" : "other";
    // One outline just inside another fills only the border between them.
    const isBorder = parts.length === 2 && fill !== undefined && fill < 0.97 && isRectangle;
    drawing.shapes.push({ ...box, outline, fill: isBorder ? undefined : fill, isStroked: isStroked || isBorder });
  }
}
