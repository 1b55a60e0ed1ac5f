/** Why a cell does not fit. It completes a sentence that starts with the cell. */
export class Misfit {
  constructor(
    readonly cause: string,
    readonly hint?: string,
    /** Set when the cell is of the right kind, but its column leaves its value in doubt. */
    readonly isDoubt = false,
  ) {}
}

export type Spelling<A> = (cell: string) => A | undefined;

/**
 * Reads a column that is written in one of two ways. The cells that fit only one way settle which it is.
 * `preferred` settles it when they do not.
 */
export function settled<A>(
  column: readonly string[],
  [first, second]: readonly [Spelling<A>, Spelling<A>],
  preferred: Spelling<A> | undefined,
  ambiguous: (first: A, second: A) => Misfit | undefined,
): (cell: string) => A | Misfit | undefined {
  const witness = column.find((cell) => (first(cell) === undefined) !== (second(cell) === undefined));
  if (witness !== undefined) {
    const [chosen, other] = first(witness) === undefined ? [second, first] : [first, second];
    const cause = `is not written in the same way as ${JSON.stringify(witness)} in the same column`;
    const mixed = new Misfit(cause, undefined, true);
    return (cell) => chosen(cell) ?? (other(cell) === undefined ? undefined : mixed);
  }
  if (preferred !== undefined) return preferred;
  return (cell) => {
    const [one, another] = [first(cell), second(cell)];
    return one === undefined || another === undefined ? one : (ambiguous(one, another) ?? one);
  };
}
