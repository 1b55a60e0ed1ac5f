import type { Rule } from "../layout/page.js";

/** A page in grey, a byte to the pixel. */
export interface Bitmap {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8Array;
  /** Pixels to the point. */
  readonly scale: number;
}

/** In pixels. Each has the place of its middle. */
export interface Rules {
  readonly horizontals: Rule[];
  readonly verticals: Rule[];
}

const [DARK, WHITE] = [170, 255];

/** In points. */
const [SHORTEST, THICKEST] = [20, 4];

/** No stroke of a letter is this many times as long as it is thick. */
const SLENDER = 14;

/**
 * Finds the lines that are drawn on a page, and gives the page without them as a PGM file. OCR would read the edge of
 * a cell as a bracket or a 1.
 */
export function withoutRules({ width, height, pixels, scale }: Bitmap): Rules & { readonly file: Buffer } {
  const header = Buffer.from(`P5\n${width} ${height}\n255\n`);
  const file = Buffer.concat([header, pixels]);
  const erased = file.subarray(header.length);
  const isDark = (at: number): boolean => (pixels[at] ?? WHITE) < DARK;
  const shortest = SHORTEST * scale;
  // Where something crosses a line. If that is another line, it is met a second time.
  const crossed = new Set<number>();
  const find = (count: number, length: number, across: number, along: number): Rule[] => {
    const reach = (at: number, step: number): number => {
      let far = 1;
      while (far <= THICKEST * scale && isDark(at + far * step)) far++;
      return far;
    };
    const rules: Rule[] = [];
    const add = (line: number, from: number, to: number): void => {
      const thickest = Math.min(THICKEST * scale, (to - from) / SLENDER);
      const thick: number[] = [];
      const thin: [number, number, number][] = [];
      for (let place = from; place < to; place++) {
        const at = line * across + place * along;
        const [before, after] = [reach(at, -across), reach(at, across)];
        if (before + after - 1 <= thickest) thin.push([at, before, after]);
        else thick.push(at);
      }
      if (thin.length < 0.6 * (to - from)) return;
      for (const [at, before, after] of thin)
        for (let step = -before; step <= after; step++) erased[at + step * across] = WHITE;
      for (const at of thick) {
        if (crossed.has(at))
          for (const row of [-width, 0, width])
            erased.fill(WHITE, Math.max(0, at + row - 1), Math.max(0, at + row + 2));
        crossed.add(at);
      }
      rules.push({ at: line, from, to });
    };
    for (let line = 0; line < count; line++)
      for (let place = 0, from = 0; place <= length; place++) {
        if (place < length && isDark(line * across + place * along)) continue;
        if (place - from >= shortest) add(line, from, place);
        from = place + 1;
      }
    return rules;
  };
  return { file, horizontals: find(height, width, width, 1), verticals: find(width, height, 1, width) };
}
