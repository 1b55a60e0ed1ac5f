import type { Json } from "../../src/base/model.js";

export type Cell = string | number | boolean | null;

const plain = (cell: Json | undefined): string =>
  (typeof cell === "boolean" ? (cell ? "yes" : "no") : typeof cell === "object" ? JSON.stringify(cell) : String(cell))
    .normalize("NFKD")
    .replace(/\p{M}|["“”]/gu, "")
    .replace(/\p{Pd}/gu, "-")
    .replace(/\s*\([^)]*\)$|\.$/g, "")
    .trim()
    .toLowerCase();

const figureIn = (cell: Json | undefined): number =>
  Number(/^\$?(-?[\d,]*\.?\d+)(%| [a-z]+)?$/.exec(plain(cell))?.[1]?.replaceAll(",", "") ?? NaN);

/** A number is right to the places that the expected one has. Capitals, accents, the kind of dash, a unit and a
 * bracketed note are ignored. */
export function isSame(expected: Cell, given: Json | undefined): boolean {
  const [wanted, figure] = [figureIn(expected), figureIn(given)];
  if (Number.isNaN(wanted)) return plain(expected) === plain(given);
  const places = String(wanted).split(".")[1]?.length ?? 0;
  return Math.abs(wanted - figure) <= Math.max(1e-6, places === 0 ? 0 : 0.51 * 10 ** -places);
}

/** There must be a row for each expected one and no other, in any order. A row may have more columns. */
export function isRight(expected: readonly (readonly Cell[])[], rows: readonly (readonly Json[])[]): boolean {
  const left = [...rows];
  for (const cells of expected) {
    const at = left.findIndex((row) => cells.every((cell) => row.some((given) => isSame(cell, given))));
    if (at < 0) return false;
    left.splice(at, 1);
  }
  return left.length === 0;
}
