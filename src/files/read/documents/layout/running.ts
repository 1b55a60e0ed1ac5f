import { present } from "../../../../base/diagnostics/fault.js";
import { isPageNumber } from "../usable.js";
import { gapBetween, type Line } from "./lines.js";
import { overlap } from "./page.js";

export interface Sheet {
  readonly height: number;
  readonly lines: readonly Line[];
}

/** Another page, and how many pages on it is. */
export type Neighbour = readonly [Sheet, number];

export interface Parts {
  readonly head: readonly string[];
  readonly body: readonly Line[];
  readonly foot: readonly string[];
}

const MOST_LINES = 4;

/** The share of a page's height, at its top and its bottom, in which they are looked for. */
const MARGIN = 0.15;

/** Parts a page's running head and foot from its body. They are the lines in its margins that nearby pages have too. */
export function partsOf(sheet: Sheet, neighbours: readonly Neighbour[]): Parts {
  const { lines } = sheet;
  const head = marginOf(sheet, neighbours, false);
  const foot = marginOf(sheet, neighbours, true).filter((line) => !head.includes(line));
  // A bare page number says nothing that a slice's origin does not.
  const texts = (own: readonly Line[], isFoot: boolean): string[] =>
    own
      .filter((line) => !(isPageNumber(line.text) && isNumbered(line, sheet, neighbours, isFoot)))
      .map(({ text }) => text);
  const body = lines.slice(head.length, lines.length - foot.length);
  return { head: texts(head, false), body, foot: texts(foot.toReversed(), true) };
}

function fromEdge({ lines }: Sheet, isFoot: boolean, count = MOST_LINES): Line[] {
  return isFoot ? lines.slice(-count).reverse() : lines.slice(0, count);
}

function depthOf({ baseline }: Line, { height }: Sheet, isFoot: boolean): number {
  return isFoot ? height - baseline : baseline;
}

/** The lines in the same place on nearby pages. */
function twinsOf(line: Line, sheet: Sheet, neighbours: readonly Neighbour[], isFoot: boolean): [Line, number][] {
  return neighbours.flatMap(([other, distance]) =>
    fromEdge(other, isFoot)
      .filter((twin) => Math.abs(depthOf(twin, other, isFoot) - depthOf(line, sheet, isFoot)) < line.size)
      .map((twin): [Line, number] => [twin, distance]),
  );
}

/** Whether a number at one end of the line goes up with the pages. */
function isNumbered(line: Line, sheet: Sheet, neighbours: readonly Neighbour[], isFoot: boolean): boolean {
  const numbersIn = ({ text }: Line): number[] =>
    [/^\W*(\d+)\b/, /\b(\d+)\W*$/, /\b(\d+) ?(?:of|\/) ?\d/]
      .flatMap((pattern) => pattern.exec(text)?.[1] ?? [])
      .map(Number);
  const isRoman = ({ text }: Line): boolean => /^[ivx]+$/.test(text);
  return twinsOf(line, sheet, neighbours, isFoot).some(
    ([twin, distance]) =>
      numbersIn(line).some((number) => numbersIn(twin).includes(number + distance)) ||
      (isRoman(line) && isPageNumber(twin.text)),
  );
}

function marginOf(sheet: Sheet, neighbours: readonly Neighbour[], isFoot: boolean): Line[] {
  const outer = fromEdge(sheet, isFoot, MOST_LINES + 1);
  const masked = ({ text }: Line): string => text.replace(/\d+/g, "0");
  const isRunning = (line: Line): boolean =>
    line.text !== "" &&
    depthOf(line, sheet, isFoot) < (isPageNumber(line.text) ? 1.5 : 1) * MARGIN * sheet.height &&
    (twinsOf(line, sheet, neighbours, isFoot).some(([twin]) => masked(twin) === masked(line)) ||
      isNumbered(line, sheet, neighbours, isFoot));
  let count = 0;
  while (count < Math.min(MOST_LINES, outer.length) && isRunning(present(outer[count]))) count++;
  // The header of a table is also the same on each page, but it stands close over its columns.
  const standsApart = (line: Line, inner: Line | undefined): boolean => {
    if (inner === undefined) return isPageNumber(line.text);
    const gap = isFoot ? gapBetween(inner, line) : gapBetween(line, inner);
    if (gap > 0 && isNumbered(line, sheet, neighbours, isFoot)) return true;
    const isOver = line.phrases.every((cell) => inner.phrases.filter((other) => overlap(cell, other) > 0).length === 1);
    return gap > (line.phrases.length > 1 && inner.phrases.length > 1 && isOver ? 2.5 : 0.7);
  };
  while (count > 0 && !standsApart(present(outer[count - 1]), outer[count])) count--;
  return outer.slice(0, count);
}
