import type { Narrowing } from "./unknown.js";

/** Tightens the cells and gives what `restore` needs. When they cannot all hold it changes nothing, and gives nothing. */
export function narrow(narrowings: readonly Narrowing[]): Narrowing[] | undefined {
  const before: Narrowing[] = [];
  for (const { cell, min, max } of narrowings) {
    before.push({ cell, min: cell.min, max: cell.max });
    cell.min = Math.max(cell.min, min);
    cell.max = Math.min(cell.max, max);
    if (cell.min > cell.max) {
      restore(before);
      return undefined;
    }
  }
  return before;
}

export function restore(before: readonly Narrowing[]): void {
  for (const { cell, min, max } of before.toReversed()) Object.assign(cell, { min, max });
}

export function assuming<Result>(narrowings: readonly Narrowing[], work: () => Result): Result | undefined {
  const before = narrow(narrowings);
  if (before === undefined) return undefined;
  const result = work();
  restore(before);
  return result;
}
