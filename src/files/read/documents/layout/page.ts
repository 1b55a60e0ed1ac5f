import type { Grid } from "../grid.js";

/** All measures are in points from the top left corner, with the page turned so that most of its text is upright. */
export interface Span {
  readonly left: number;
  readonly right: number;
}

export interface Box extends Span {
  readonly top: number;
  readonly bottom: number;
}

export interface Placed extends Span {
  readonly baseline: number;
  /** The size of the type, which is the unit for every gap. */
  readonly size: number;
}

/** Characters that touch and look alike. */
export interface Word extends Placed {
  text: string;
  left: number;
  right: number;
  baseline: number;
  /** The word drawn just before this one, and what the file has between the two. */
  readonly after?: Word | undefined;
  joint?: "space" | "gap" | "none" | undefined;
  /** Its place in the order of drawing. */
  readonly order?: number;
  script?: "raised" | "lowered" | undefined;
  isStruck?: boolean | undefined;
}

/** A level or upright line that is drawn on the page. */
export interface Rule {
  readonly at: number;
  readonly from: number;
  readonly to: number;
}

export interface Page {
  readonly height: number;
  readonly words: readonly Word[];
  readonly horizontals: readonly Rule[];
  readonly verticals: readonly Rule[];
  /** Lines of text that run in another direction. */
  readonly turned: readonly (Box & { readonly text: string })[];
}

export interface Table extends Grid {
  readonly kind: "table";
  readonly columns: readonly Span[];
}

export interface Paragraph {
  readonly kind: "paragraph";
  readonly text: string;
  readonly size: number;
  /** Whether its last line runs to the margin, as when it goes on overleaf. */
  readonly endsFull?: boolean;
}

export type Block = Table | Paragraph;

export const topOf = ({ baseline, size }: Placed): number => baseline - 0.8 * size;
export const bottomOf = ({ baseline, size }: Placed): number => baseline + 0.2 * size;
export const overlap = (a: Span, b: Span): number => Math.min(a.right, b.right) - Math.max(a.left, b.left);

export function boxOf(word: Placed): Box {
  return { left: word.left, right: word.right, top: topOf(word), bottom: bottomOf(word) };
}

export function holdsCentre(outer: Box, inner: Box): boolean {
  const [x, y] = [(inner.left + inner.right) / 2, (inner.top + inner.bottom) / 2];
  return x >= outer.left && x <= outer.right && y >= outer.top && y <= outer.bottom;
}

export function spanOf(items: readonly Span[]): Span {
  let [left, right] = [Infinity, -Infinity];
  for (const item of items) [left, right] = [Math.min(left, item.left), Math.max(right, item.right)];
  return { left, right };
}

export function quantile(values: readonly number[], share = 0.5): number {
  return Float64Array.from(values).sort()[Math.floor((values.length - 1) * share)] ?? 0;
}

export function shareOf<A>(items: readonly A[], test: (item: A, at: number) => boolean): number {
  return items.length === 0 ? 0 : items.filter(test).length / items.length;
}

/** Cuts a list before each item for which `isBreak` holds. */
export function runsOf<A>(items: readonly A[], isBreak: (before: A, item: A, at: number) => boolean): A[][] {
  const runs: A[][] = [];
  items.forEach((item, at) => {
    if (at === 0 || isBreak(items[at - 1] as A, item, at)) runs.push([item]);
    else runs.at(-1)?.push(item);
  });
  return runs;
}

/** A number, an amount or a date: what a cell holds whole, and never wraps. */
export function isFigure(text: string): boolean {
  return /^[-−+(]?\p{Sc}? ?\(?\d[\d.,/:\- ]*[%)]?(?: ?\p{Sc})?$/u.test(text);
}

export const endsSentence = (text: string): boolean => /[.!?:。！？]["'”’)\]]*(?:\^\S+)?$/.test(text.slice(-20));
export const startsMidSentence = (text: string): boolean => /^[\p{Ll}\p{Lo}]/u.test(text);
