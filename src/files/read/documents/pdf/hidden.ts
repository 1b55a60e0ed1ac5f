import { boxOf, holdsCentre, type Box } from "../layout/page.js";
import type { Bitmap } from "../scan/bitmap.js";
import type { Drawing } from "./drawing.js";
import type { Frame } from "./frame.js";
import type { Drawn } from "./glyphs.js";

/** A page with more shapes than the first may have its letters drawn as curves. Past the second, it is a map or a chart. */
const [MANY_SHAPES, MOST_SHAPES] = [200, 5_000];

/** Pixels to the point, and the least difference between two of them that a reader can see. */
const [SCALE, CONTRAST] = [2, 12];

/** Leaves out the words that are off the page, unpainted, white on white, or under a black bar. */
export function shownWords(
  words: readonly Drawn[],
  frame: Frame,
  drawing: Drawing,
  draw: (scale: number) => Bitmap,
): Drawn[] {
  const { shapes, pictures, others } = drawing;
  const bars = shapes.length > MOST_SHAPES ? [] : shapes.filter(({ fill = 1 }) => fill < 0.1);
  let bitmap: Bitmap | undefined;
  return words.filter((word) => {
    const { left, right, baseline, size, style } = word;
    if (right < 0 || left > frame.width || baseline < 0 || baseline - size > frame.height) return false;
    const isWhite = (style.lightness ?? 0) > 0.99;
    if (!style.isInvisible && !isWhite && bars.length === 0) return true;
    const box = boxOf(word);
    const isBehind = (area: Box): boolean => holdsCentre(area, box);
    // Unpainted text over a picture is what an OCR tool has read there.
    if (style.isInvisible) return pictures.some(isBehind) || others.some(isBehind) || shapes.length > MANY_SHAPES;
    if (isWhite ? bars.some(isBehind) || pictures.some(isBehind) : !bars.some(isBehind)) return true;
    // Gradients, clipping and transparency make colours a poor guide, so the page is drawn to be sure.
    return hasContrast((bitmap ??= draw(SCALE)), word);
  });
}

function hasContrast({ width, height, pixels, scale }: Bitmap, { text, left, right, baseline, size }: Drawn): boolean {
  // Letters reach the middle of their line. A lone sign may be at its very top or bottom.
  const [above, below, inset] = /[\p{L}\p{N}]/u.test(text) ? [0.6, 0, 0.1] : [0.8, 0.2, 0];
  const within = (place: number, most: number): number => Math.max(0, Math.min(most, Math.round(place * scale)));
  const [from, to] = [within(left + inset * size, width), within(right - inset * size, width)];
  let [darkest, lightest] = [255, 0];
  for (let y = within(baseline - above * size, height); y < within(baseline + below * size, height); y++)
    for (const pixel of pixels.subarray(y * width + from, y * width + to))
      [darkest, lightest] = [Math.min(darkest, pixel), Math.max(lightest, pixel)];
  return lightest < darkest || lightest - darkest > CONTRAST;
}
