import { quantile, type Box, type Page, type Rule, type Word } from "../layout/page.js";
import { symbolFont, symbolIn } from "../symbols.js";
import { resultLightness } from "./drawing.js";
import { boxAround, resultBox, resultMatrix, runsDown, type Frame } from "./frame.js";
import type { Pdfium } from "./pdfium.js";

/** What all the characters of one piece of text share. */
export interface Style {
  readonly size: number;
  /** In degrees from upright. */
  readonly angle: number;
  readonly isInvisible: boolean;
  /** From 0 for black to 1 for white. Absent for type that is drawn in outline. */
  readonly lightness: number | undefined;
  readonly symbolFont: string | undefined;
  /** Whether the font fails to say which characters its codes stand for. */
  readonly isUnmapped: boolean;
}

export interface Drawn extends Word {
  readonly style: Style;
  readonly strike: Rule | undefined;
}

export interface Glyphs {
  readonly words: Drawn[];
  readonly turned: Page["turned"][number][];
}

const [FILLED, INVISIBLE] = [0, 3];

/** What the library gives for a hyphen that ends a line. */
const LAST_HYPHEN = 2;

/** TeX draws an accent, and then its letter under it. */
const ACCENTS = new Map(
  Array.from("`´ˆ˜¯˘˙¨˚˝ˇ¸", (accent, at) => [
    accent,
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030A\u030B\u030C\u0327".charAt(at),
  ]),
);

const isRightToLeft = (code: number): boolean =>
  (code >= 0x590 && code <= 0x8ff && !(code >= 0x660 && code <= 0x669)) || (code >= 0xfb1d && code <= 0xfefc);

/** A font of bitmaps may have any unit, so that its stated size says nothing. Its first characters' boxes show that. */
function scaleOf(pdfium: Pdfium, text: number, first: number, font: number, size: number): number {
  const { c, out } = pdfium;
  const sides: number[] = [];
  for (let at = first; at < first + 12; at++) {
    const isOwn = c.FPDFTextObj_GetFont(c.FPDFText_GetTextObject(text, at)) === font;
    if (isOwn && c.FPDFText_GetLooseCharBox(text, at, out))
      sides.push(Math.max(pdfium.float(2) - pdfium.float(0), pdfium.float(1) - pdfium.float(3)) / size);
  }
  const usual = quantile(sides);
  return usual > 4 || (usual > 0 && usual < 0.15) ? 1.5 * usual : 1;
}

function stylesOf(pdfium: Pdfium, text: number, frame: Frame): (object: number, at: number) => Style {
  const { c, out } = pdfium;
  const fonts = new Map<number, string | undefined>();
  const scales = new Map<number, number>();
  const vertical = new Set<number>();
  return (object, at) => {
    c.FPDFText_GetMatrix(text, at, out);
    const [a, b, upX, upY] = resultMatrix(pdfium, frame.matrix);
    const points = c.FPDFText_GetFontSize(text, at);
    const stated = Math.abs((points * (a * upY - b * upX)) / Math.hypot(a, b)) || 1;
    const angle = Math.round((Math.atan2(-b * Math.sign(points), a * Math.sign(points)) * 180) / Math.PI);
    const [mode, font] = [c.FPDFTextObj_GetTextRenderMode(object), c.FPDFTextObj_GetFont(object)];
    if (!fonts.has(font))
      fonts.set(font, symbolFont(pdfium.string((...room) => c.FPDFFont_GetBaseFontName(font, ...room), "utf8")));
    if (!scales.has(font)) scales.set(font, scaleOf(pdfium, text, at, font, stated));
    const size = stated * (scales.get(font) ?? 1);
    if (runsDown(pdfium, text, at)) vertical.add(font);
    const turn = vertical.has(font) ? angle - 90 : angle;
    const hasFill = mode === FILLED && c.FPDFPageObj_GetFillColor(object, ...pdfium.outs);
    return {
      size,
      lightness: hasFill ? resultLightness(pdfium) : undefined,
      angle: Math.abs(turn) > 6 ? turn : 0,
      isInvisible: mode === INVISIBLE,
      symbolFont: fonts.get(font),
      isUnmapped: c.FPDFText_HasUnicodeMapError(text, at) === 1,
    };
  };
}

function characterOf(code: number, style: Style): string {
  if (style.symbolFont !== undefined && (style.symbolFont.length > "symbol".length || code >= 0xf000))
    return symbolIn(style.symbolFont, code) ?? String.fromCodePoint(code);
  if (code > 0x1f && code < 0x7f) return String.fromCharCode(code);
  if (code === LAST_HYPHEN || code === 0xad || code === 0xfffe) return "-";
  if (code < 0xa0 || code > 0x10ffff) return "\uFFFD";
  const character = String.fromCodePoint(code);
  // Ligatures, the joined forms of Arabic, and radicals that fonts use for the characters that they look like.
  const isVariant = (code >= 0xfb00 && code <= 0xfefc) || (code >= 0x2f00 && code <= 0x2fd5);
  return isVariant ? character.normalize("NFKC") : character;
}

/** Gathers a page's characters into words. `rules` are its level lines, which may strike some of them out. */
export function glyphsOf(pdfium: Pdfium, text: number, frame: Frame, rules: readonly Rule[]): Glyphs {
  const { c, out } = pdfium;
  const [xx, xy, yx, yy, x0, y0] = frame.matrix;
  const styleOf = stylesOf(pdfium, text, frame);
  const glyphs: Glyphs = { words: [], turned: [] };
  let [object, lastLeft, lastCode, strikesAt] = [0, NaN, 0, NaN];
  let style: Style | undefined;
  let word: Drawn | undefined;
  let joint: Word["joint"] = "none";
  let strikes: readonly Rule[] = [];
  for (let at = 0, count = c.FPDFText_CountChars(text); at < count; at++) {
    const code = c.FPDFText_GetUnicode(text, at);
    if (code === 0x20 || code === 0xa0 || code === 0x09 || code === 0x0a || code === 0x0d || code === 0x3000) {
      if (!c.FPDFText_IsGenerated(text, at)) joint = "space";
      else if (joint !== "space") joint = code === 0x20 ? "gap" : undefined;
      continue;
    }
    if (code === 0x200b || code === 0xfeff) continue;
    const own = c.FPDFText_GetTextObject(text, at);
    const isNewPiece = own !== object;
    if (isNewPiece || style === undefined) style = styleOf((object = own), at);
    const { size } = style;
    const character = characterOf(code, style);
    c.FPDFText_GetLooseCharBox(text, at, out);
    if (style.angle !== 0) {
      if (!style.isInvisible) addTurned(glyphs.turned, character, resultBox(pdfium, frame.matrix), joint, size);
      [word, joint] = [undefined, "none"];
      continue;
    }
    const one = xx * pdfium.float(0) + yx * pdfium.float(1) + x0;
    const other = xx * pdfium.float(2) + yx * pdfium.float(3) + x0;
    const left = Math.min(one, other);
    const right = Math.max(one, other);
    let baseline = word?.baseline ?? 0;
    if (isNewPiece || joint !== "none" || word === undefined) {
      c.FPDFText_GetCharOrigin(text, at, out, out + 8);
      baseline = xy * pdfium.double(0) + yy * pdfium.double(1) + y0;
    }
    if (baseline !== strikesAt && rules.length > 0) strikes = through(rules, (strikesAt = baseline), size);
    const strike = strikes.length === 0 ? undefined : covering(strikes, (left + right) / 2);
    if (word !== undefined && joint === "none" && word.strike === strike && isAlike(word, baseline, style)) {
      // A letter printed again a little to one side makes bold type. The two of a ligature are in one piece.
      if (isNewPiece && code === lastCode && Math.abs(left - lastLeft) < 0.3 * (right - left)) continue;
      const goesLeft = isRightToLeft(code) && isRightToLeft(lastCode);
      if (
        left - word.right < 0.15 * size &&
        (goesLeft ? word.left - right < 0.15 * size : left > lastLeft - 0.3 * size)
      ) {
        const accent = left < word.right - 0.2 * size ? ACCENTS.get(word.text.slice(-1)) : undefined;
        if (accent !== undefined) word.text = word.text.slice(0, -1) + character + accent;
        else word.text = goesLeft && left > lastLeft + 0.1 * size ? character + word.text : word.text + character;
        word.left = Math.min(word.left, left);
        word.right = Math.max(word.right, right);
        lastLeft = left;
        lastCode = code;
        continue;
      }
    }
    const after: Drawn | undefined = word;
    word = {
      text: character,
      left,
      right,
      baseline,
      size,
      after,
      joint,
      order: at,
      style,
      strike,
      script: undefined,
      isStruck: false,
    };
    glyphs.words.push(word);
    joint = "none";
    lastLeft = left;
    lastCode = code;
  }
  markStruck(glyphs.words);
  return glyphs;
}

function isAlike(word: Drawn, baseline: number, style: Style): boolean {
  if (word.style === style) return true;
  const { size, isInvisible, lightness } = style;
  const looksAlike = word.style.isInvisible === isInvisible && word.style.lightness === lightness;
  return looksAlike && Math.abs(word.baseline - baseline) < 0.08 * size && Math.abs(word.size - size) < 0.05 * size;
}

function through(rules: readonly Rule[], baseline: number, size: number): Rule[] {
  return rules.filter(({ at }) => baseline - at > 0.15 * size && baseline - at < 0.55 * size);
}

function covering(rules: readonly Rule[], x: number): Rule | undefined {
  return rules.find(({ from, to }) => from < x && x < to);
}

/** A line that goes on far past the words that it crosses is part of a chart or a table. */
function markStruck(words: readonly Drawn[]): void {
  const crossed = new Map<Rule, Drawn[]>();
  for (const word of words)
    if (word.strike)
      crossed
        .set(word.strike, crossed.get(word.strike) ?? [])
        .get(word.strike)
        ?.push(word);
  for (const [{ from, to }, own] of crossed) {
    const { left, right } = boxAround(own.flatMap((word) => [[word.left, 0] as const, [word.right, 0] as const]));
    for (const word of own) word.isStruck = to - from - (right - left) < Math.max(4 * word.size, 0.5 * (right - left));
  }
}

function addTurned(lines: Glyphs["turned"], character: string, box: Box, joint: Word["joint"], size: number): void {
  const last = lines.at(-1);
  const apart =
    last && Math.max(box.left - last.right, last.left - box.right, box.top - last.bottom, last.top - box.bottom);
  if (last === undefined || joint === undefined || (apart ?? 0) > size)
    return void lines.push({ ...box, text: character });
  const around = boxAround(
    [last, box].flatMap(({ left, top, right, bottom }) => [[left, top] as const, [right, bottom] as const]),
  );
  lines[lines.length - 1] = { ...around, text: last.text + (joint === "none" ? "" : " ") + character };
}
