import type { Line } from "tesseract.js";
import { quantile, type Page, type Rule, type Word } from "../layout/page.js";
import { joined } from "../layout/ruled.js";
import type { Rules } from "./bitmap.js";

/** How much of the size of type its tallest and deepest letters take up. */
const INKED = 0.92;

/** What Tesseract has read, in points, and set straight: a sheet seldom lies quite straight in a scanner. */
export function scannedPage(lines: readonly Line[], rules: Rules, height: number, scale: number): Page {
  const long = lines.filter(({ words }) => words.length > 2);
  const slope = quantile(long.map(({ baseline: { x0, x1, y0, y1 } }) => (y1 - y0) / (x1 - x0 || 1)));
  const straight = (own: readonly Rule[], turn: number): Rule[] =>
    joined(
      own.map(({ at, from, to }) => ({
        at: (at + (turn * (from + to)) / 2) / scale,
        from: (from - turn * at) / scale,
        to: (to - turn * at) / scale,
      })),
    );
  const [horizontals, verticals] = [straight(rules.horizontals, -slope), straight(rules.verticals, slope)];
  const usual = quantile(lines.map(({ rowAttributes }) => rowAttributes.rowHeight));
  const words = lines.flatMap(({ words: own, baseline: { x0, x1, y0, y1 }, rowAttributes: { rowHeight } }) => {
    const baseline = ((y0 + y1) / 2 - (slope * (x0 + x1)) / 2) / scale;
    // The height is only an estimate, and a change of size would end a paragraph.
    const size = (Math.abs(rowHeight / usual - 1) < 0.3 ? usual : rowHeight) / INKED / scale;
    const strikes = horizontals.filter(({ at }) => baseline - at > 0.15 * size && baseline - at < 0.5 * size);
    let after: Word | undefined;
    return own.flatMap(({ text, bbox }) => {
      if (/^[\s|]*$/.test(text)) return [];
      const [left, right] = [bbox.x0 / scale + slope * baseline, bbox.x1 / scale + slope * baseline];
      const isStruck = strikes.some(({ from, to }) => from < left + size / 2 && to > right - size / 2);
      const joint = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u.test(text) ? undefined : "space";
      after = { text, left, right, baseline, size, after, joint, isStruck };
      return [after];
    });
  });
  return { height: height / scale, words, horizontals, verticals, turned: [] };
}
