import { boxOf, holdsCentre, type Box, type Word } from "../layout/page.js";
import { EMPTY_BOX, TICKED_BOX } from "../marks.js";
import type { Shape } from "./drawing.js";

/** More small shapes than this are the points of a chart. */
const MOST_SHAPES = 1_500;

const TICK = /^[xX×✓✔✕✖✗✘√●•■🗴🗶🗸]$/u;

const widthOf = ({ left, right }: Box): number => right - left;

export function isBeside(box: Box, word: Word, ems: number): boolean {
  const gap = Math.max(word.left - box.right, box.left - word.right);
  return gap < ems * word.size && word.baseline > box.top && word.baseline - 0.6 * word.size < box.bottom;
}

/** A word that stands in a box, on the line of the words nearest to it. */
export function wordIn(box: Box, text: string, words: readonly Word[]): Word {
  const distance = (word: Word): number => Math.abs(word.left - box.left);
  const [nearest] = words.filter((word) => isBeside(box, word, 20)).sort((a, b) => distance(a) - distance(b));
  const size = nearest?.size ?? Math.min(10, box.bottom - box.top);
  const isTall = box.bottom - box.top > 3 * size;
  const baseline = isTall ? box.top + size : (nearest?.baseline ?? (box.top + box.bottom) / 2 + 0.3 * size);
  const right = Math.min(box.right, box.left + 0.7 * size * text.length);
  return { text, left: box.left + 0.15 * size, right: right - 0.15 * size, baseline, size };
}

/** Adds the check boxes and radio buttons that are drawn on a page to its words. */
export function withTicks(words: readonly Word[], shapes: readonly Shape[]): readonly Word[] {
  const small = shapes.filter((shape) => widthOf(shape) < 30 && shape.bottom - shape.top < 30);
  if (small.length === 0 || small.length > MOST_SHAPES) return words;
  const boxes: Shape[] = [];
  const ticks = new Set<Word>();
  const marks = small
    .toSorted((a, b) => widthOf(b) - widthOf(a))
    .flatMap((box) => {
      const width = widthOf(box);
      const isSquare =
        box.outline !== "other" && width > 5 && width < 20 && Math.abs(box.bottom - box.top - width) < 0.2 * width;
      if (!isSquare || boxes.some((outer) => holdsCentre(outer, box))) return [];
      const isMark = (shape: Shape): boolean =>
        shape.outline === "other" || (widthOf(shape) < 0.75 * width && (shape.fill ?? 1) < 0.7);
      const isDrawnIn = small.some((shape) => shape !== box && holdsCentre(box, shape) && isMark(shape));
      // With a colour and nothing in it, it is a bullet or a chart's key.
      if (!isDrawnIn && (!box.isStroked || (box.fill ?? 1) < 0.9)) return [];
      const inside = words.filter((word) => holdsCentre(box, boxOf(word)));
      const labels = words.filter((word) => !inside.includes(word) && isBeside(box, word, 30));
      if (labels.length === 0 || !inside.every(({ text }) => TICK.test(text))) return [];
      boxes.push(box);
      for (const tick of inside) ticks.add(tick);
      return [wordIn(box, isDrawnIn || inside.length > 0 ? TICKED_BOX : EMPTY_BOX, labels)];
    });
  return [...words.filter((word) => !ticks.has(word)), ...marks];
}
