import { dateOf, parseDate } from "../../../machine/values/date.js";
import type { DateValue } from "../../../machine/values/value.js";

/** Why a cell does not fit. It completes a sentence that starts with the cell. */
export class Misfit {
  constructor(
    readonly cause: string,
    readonly hint?: string,
  ) {}
}

type Spelling<A> = (cell: string) => A | undefined;

/**
 * Reads a column that is written in one of two ways. The cells that fit only one way settle which it is.
 * `prefersFirst` settles it when they do not.
 */
function settled<A>(
  column: readonly string[],
  [first, second]: readonly [Spelling<A>, Spelling<A>],
  prefersFirst: boolean,
  ambiguous: (first: A, second: A) => Misfit | undefined,
): (cell: string) => A | Misfit | undefined {
  const witness = column.find((cell) => (first(cell) === undefined) !== (second(cell) === undefined));
  if (witness !== undefined) {
    const [chosen, other] = first(witness) === undefined ? [second, first] : [first, second];
    const mixed = new Misfit(`is not written in the same way as ${JSON.stringify(witness)} in the same column`);
    return (cell) => chosen(cell) ?? (other(cell) === undefined ? undefined : mixed);
  }
  return (cell) => {
    const [one, another] = [first(cell), second(cell)];
    return one === undefined || another === undefined || prefersFirst ? one : (ambiguous(one, another) ?? one);
  };
}

const CURRENCY = /\p{Sc}/u;

/** The digits of a cell, with a plain minus sign and without its currency. */
function bare(cell: string): string {
  return cell
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[−–]/, "-")
    .replace(/^\((.+)\)$/, "-$1")
    .replace(/^([-+]?)\p{Sc}\s?|\s?\p{Sc}$/u, "$1")
    .replace(/^(.+)-$/, "-$1");
}

function numbers(point: string, group: string): Spelling<number> {
  // Groups of two, before the last three, are how India writes them.
  const grouped = `[1-9]\\d{0,2}(?:[${group}\\s'’]\\d{3})+|[1-9]\\d?(?:[${group}]\\d{2})+[${group}]\\d{3}`;
  const form = new RegExp(`^([-+]?)(?=[${point}]?\\d)(\\d*|${grouped})(?:[${point}](\\d*))?(e[-+]?\\d+)?$`, "i");
  return (cell) => {
    const [, sign, whole, fraction = "", exponent = ""] = form.exec(bare(cell)) ?? [];
    return whole === undefined ? undefined : Number(`${sign}0${whole.replace(/\D/g, "")}.${fraction}${exponent}`) + 0;
  };
}

const NUMBER_SPELLINGS = [numbers(".", ","), numbers(",", ".")] as const;

const PLAIN_WHOLE = /^-?\d{1,15}$/;

export function exactNumber(value: number, written: string): number | Misfit {
  if (!Number.isFinite(value)) return new Misfit("is too large for a Num");
  const isRounded = /^[-+]?\d{16,}$/.test(written) && BigInt(written) !== BigInt(value);
  return isRounded ? new Misfit("has more digits than a Num can hold", "if it is an id, read it as Text") : value + 0;
}

export function numberReader(
  column: readonly string[],
  mayGroupWithPoints: boolean,
): (cell: string) => number | Misfit {
  const marked = column.filter((cell) => !PLAIN_WHOLE.test(cell));
  const prefersPoint = !mayGroupWithPoints && !marked.some((cell) => cell.includes(","));
  const read = settled(marked, NUMBER_SPELLINGS, prefersPoint, (one, other) =>
    one === other
      ? undefined
      : new Misfit(`could be ${one} or ${other}`, "save the column with no thousands separator, or with two decimals"),
  );
  const currency = CURRENCY.exec(marked.find((cell) => CURRENCY.test(cell)) ?? "")?.[0];
  return (cell) => {
    if (PLAIN_WHOLE.test(cell)) return Number(cell) + 0;
    const value = read(cell) ?? new Misfit("is not a number", "to work on such cells, read the column as Text");
    if (value instanceof Misfit) return value;
    if ((CURRENCY.exec(cell)?.[0] ?? currency) !== currency)
      return new Misfit(`is in another currency than the ${currency} of the same column`);
    return exactNumber(value, cell);
  };
}

const NUMERIC_DATE = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})(?:,? \d{1,2}:\d{2}(?::\d{2})?(?:\s?[ap]m)?)?$/i;

function dates(day: number, month: number): Spelling<DateValue> {
  return (cell) => {
    const parts = NUMERIC_DATE.exec(cell);
    return parts === null ? undefined : dateOf(Number(parts[3]), Number(parts[month]), Number(parts[day]));
  };
}

const DATE_SPELLINGS = [dates(1, 2), dates(2, 1)] as const;

export function dateReader(column: readonly string[]): (cell: string) => DateValue | Misfit {
  const hint = "save the dates as 2024-01-31";
  const read = settled(column, DATE_SPELLINGS, false, (one, other) =>
    one.items[0] === other.items[0] ? undefined : new Misfit("could have the day or the month first", hint),
  );
  return (cell) => parseDate(cell) ?? read(cell) ?? new Misfit("is not a date", hint);
}
