import type { TableOptions } from "./options.js";
import { Misfit, settled, type Spelling } from "./spelling.js";

const CODES = "USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|RMB|HKD|SGD|INR|KRW|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|TRY|RUB|AED";
const CURRENCY = new RegExp(
  String.raw`[A-Z]{0,2}\p{Sc}|(?<!\p{L})(?:${CODES}|[Kk]r\.?|Rs\.?|zł|Kč|Ft|円|元)(?!\p{L})`,
  "u",
);

/** Wherever these stand before a number with a comma in it, the comma separates thousands. */
const BEFORE_POINT_NUMBERS = /^[-+(\s]*(?:(?:US|CA?|AU?|NZ|HK|S)?\$|[£¥₹₩]|USD|GBP)/;

const LONGEST_NUMBER = 400;

/** The digits of a cell, with a plain minus sign and without its currency. */
function bare(cell: string): string {
  const plain = cell.replace(/[！-～]/g, (wide) => wide.normalize("NFKC")).replace(/[−–]/, "-");
  const found = CURRENCY.exec(plain);
  const [before, after] = found
    ? [plain.slice(0, found.index), plain.slice(found.index + found[0].length)]
    : [plain, ""];
  if (/\d/.test(before) && /\d/.test(after)) return "";
  const amount = before.trimEnd() + after.trimStart();
  // The accounting format writes zero as a dash, and "12,-" is 12 and no cents.
  if (found && amount === "-") return "0";
  return amount
    .replace(/^\((.+)\)$/, (_, inner: string) => `-${inner.trim()}`)
    .replace(/(?<=\d[.,])--?$/, "00")
    .replace(/^(.+)-$/, "-$1")
    .replace(/^-\s+/, "-");
}

function numbers(point: string, group: string): Spelling<number> {
  // Groups of two, before the last three, are how India writes them.
  const grouped = `[1-9]\\d{0,2}(?:[${group}\\s'’]\\d{3})+|[1-9]\\d?(?:[${group}]\\d{2})+[${group}]\\d{3}`;
  const form = new RegExp(`^([-+]?)(?=[${point}]?\\d)(\\d*|${grouped})(?:[${point}](\\d*))?(e[-+]?\\d+)?$`, "i");
  return (cell) => {
    if (cell.length > LONGEST_NUMBER) return undefined;
    const [, sign, whole, fraction = "", exponent = ""] = form.exec(cell) ?? form.exec(bare(cell)) ?? [];
    return whole === undefined ? undefined : Number(`${sign}0${whole.replace(/\D/g, "")}.${fraction}${exponent}`) + 0;
  };
}

const SPELLINGS = { point: numbers(".", ","), comma: numbers(",", ".") };

const PLAIN_WHOLE = /^-?\d{1,15}$/;

export function mayBeNumber(cell: string): boolean {
  return (SPELLINGS.point(cell) ?? SPELLINGS.comma(cell)) !== undefined;
}

/** Each value that a cell could have, whatever its column says. */
export function readingsOf(cell: string): readonly [point: number | undefined, comma: number | undefined] {
  return [SPELLINGS.point(cell), SPELLINGS.comma(cell)];
}

export function exactNumber(value: number, written: string): number | Misfit {
  if (!Number.isFinite(value)) return new Misfit("is too large for a Num");
  const isRounded = /^[-+]?\d{16,}$/.test(written) && BigInt(written) !== BigInt(value);
  return isRounded ? new Misfit("has more digits than a Num can hold", "if it is an id, read it as Text") : value + 0;
}

export function numberReader(
  column: readonly string[],
  mayGroupWithPoints: boolean,
  options: TableOptions,
): (cell: string) => number | Misfit {
  const marked = column.filter((cell) => !PLAIN_WHOLE.test(cell));
  const money = marked.find((cell) => CURRENCY.test(cell) && mayBeNumber(cell));
  const currency = CURRENCY.exec(money ?? "")?.[0];
  const has = (mark: string): boolean => marked.some((cell) => cell.includes(mark));
  // Money seldom has three decimals, so 1.200 € is in doubt where a plain 1.200 is not.
  const isPoint =
    money === undefined ? !mayGroupWithPoints && !has(",") : BEFORE_POINT_NUMBERS.test(money) && !has(".");
  const preferred = options.decimal ?? (isPoint ? "point" : undefined);
  const read = settled(marked, [SPELLINGS.point, SPELLINGS.comma], preferred && SPELLINGS[preferred], (one, other) => {
    const hint = `give \`--decimal point\` for ${one}, or \`--decimal comma\` for ${other}`;
    return one === other ? undefined : new Misfit(`could be ${one} or ${other}`, hint, true);
  });
  return (cell) => {
    if (PLAIN_WHOLE.test(cell)) return Number(cell) + 0;
    const value = read(cell) ?? new Misfit("is not a number", "to work on such cells, read the column as Text");
    if (value instanceof Misfit) return value;
    if (currency !== undefined && (CURRENCY.exec(cell)?.[0] ?? currency) !== currency)
      return new Misfit(`is in another currency than the ${currency} of the same column`, undefined, true);
    return exactNumber(value, cell);
  };
}
