import { dateOf, parseDate, splitClock } from "../../../machine/values/date.js";
import { NO_OFFSET, partsOfTime, timeOn } from "../../../machine/values/time.js";
import type { DateValue, TimeValue } from "../../../machine/values/value.js";
import type { TableOptions } from "./options.js";
import { Misfit, settled, type Spelling } from "./spelling.js";

const NUMERIC = /^(\d{1,2})([-/.]) ?(\d{1,2})[-/.] ?(\d{4}|\d{2})$/;
const NAMED_SHORT = /^(?=.*[a-z]{3})(.*\d.*[ /-])'?(\d\d)$/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)$/;

/** Excel reads 29 as 2029 and C reads 69 as 1969. Between those years they differ. */
const [LAST_OF_THIS_CENTURY, FIRST_OF_LAST_CENTURY] = [29, 69];

const AS_ISO = "save the dates as 2024-01-31";
const AS_DATE = "if this is a spreadsheet's number for a day, format the column as dates and save it again";
const ORDERS = "give `--date-order dmy` or `--date-order mdy`";

const dayOf = (date: DateValue): number => date.items[0] as number;

export function mayBeDate(cell: string): boolean {
  if (cell.length > 100) return false;
  const [date] = splitClock(cell);
  return NUMERIC.test(date) || parseDate(date.replace(NAMED_SHORT, "$12000")) !== undefined;
}

export function dateReader(column: readonly string[], options: TableOptions): (cell: string) => DateValue | Misfit {
  const read = dayReader(column, options);
  return (cell) => read(splitClock(cell)[0]);
}

export function timeReader(column: readonly string[], options: TableOptions): (cell: string) => TimeValue | Misfit {
  const readDay = dayReader(column, options);
  const read = (cell: string): TimeValue | Misfit => {
    const [day, clock] = splitClock(cell);
    const date = readDay(day);
    if (date instanceof Misfit) return date;
    const hint = "write it as 14:05, 14:05:00Z or 14:05:00-05:00; a zone's name can stand for several offsets";
    return timeOn(date, clock) ?? new Misfit("has a time of day that cannot be read", hint, true);
  };
  const hasOffset = (time: TimeValue | Misfit): boolean | undefined =>
    time instanceof Misfit ? undefined : partsOfTime(time)[2] !== NO_OFFSET;
  const first = column.find((cell) => hasOffset(read(cell)) !== undefined) ?? "";
  const usual = hasOffset(read(first));
  const cause = `has ${usual ? "no" : "an"} offset from UTC, unlike ${JSON.stringify(first)} in the same column`;
  return (cell) => {
    const time = read(cell);
    return (hasOffset(time) ?? usual) === usual ? time : new Misfit(cause, undefined, true);
  };
}

/** Reads a date as `splitClock` leaves it. */
function dayReader(column: readonly string[], options: TableOptions): (date: string) => DateValue | Misfit {
  const { dateOrder, firstYear } = options;
  const from = firstYear ?? 1900 + FIRST_OF_LAST_CENTURY;
  const yearOf = (digits = ""): number =>
    digits.length > 2 ? Number(digits) : from + ((Number(digits) - (from % 100) + 100) % 100);
  const numeric =
    (year: number, month: number, day: number): Spelling<DateValue> =>
    (date) => {
      const parts = NUMERIC.exec(date);
      return parts === null ? undefined : dateOf(yearOf(parts[year]), Number(parts[month]), Number(parts[day]));
    };
  const spellings = { dmy: numeric(4, 3, 1), mdy: numeric(4, 1, 3), ymd: numeric(1, 3, 4) };
  const dates = [...new Set(column.flatMap((cell) => (/^\d{4}/.test(cell) ? [] : splitClock(cell)[0])))];
  const isShort = (date: string): boolean => NUMERIC.exec(date)?.[4]?.length === 2;
  const preferred = dateOrder === "ymd" ? undefined : dateOrder && spellings[dateOrder];
  const inOrder = settled(dates, [spellings.dmy, spellings.mdy], preferred, (one, other) =>
    dayOf(one) === dayOf(other) ? undefined : new Misfit("could have the day or the month first", ORDERS, true),
  );
  const mayStartWithYear = dateOrder === undefined && isCloserTogether(dates.filter(isShort), spellings.ymd, inOrder);

  const inCentury = (date: DateValue | Misfit | undefined, digits = ""): DateValue | Misfit | undefined => {
    const year = Number(digits);
    const isSure = firstYear !== undefined || year <= LAST_OF_THIS_CENTURY || year >= FIRST_OF_LAST_CENTURY;
    if (isSure || date === undefined || date instanceof Misfit) return date;
    const hint = "give the earliest year that two digits can mean, as in `--first-year 1930` or `--first-year 2000`";
    return new Misfit(`could be in 19${digits} or 20${digits}`, hint, true);
  };
  const unusual = (date: string): DateValue | Misfit | undefined => {
    const [, start, named] = NAMED_SHORT.exec(date) ?? [];
    if (named !== undefined) return inCentury(parseDate(`${start}${yearOf(named)}`), named);
    if (!isShort(date)) return inOrder(date) ?? parseDate(date.replace(COMPACT, "$1-$2-$3"));
    if (dateOrder === "ymd") return inCentury(spellings.ymd(date), date.slice(0, 2));
    if (mayStartWithYear)
      return new Misfit("could have the year first", "give `--date-order ymd`, `dmy` or `mdy`", true);
    return inCentury(inOrder(date), date.slice(-2));
  };
  return (date) =>
    parseDate(date) ??
    (date.length < 100 ? unusual(date) : undefined) ??
    new Misfit("is not a date", /^\d{5}(\.\d+)?$/.test(date) ? AS_DATE : AS_ISO);
}

/** 24-01-05 and 24-02-17 can be read with the day first, but then they lie years further apart. */
function isCloserTogether(
  dates: readonly string[],
  rival: Spelling<DateValue>,
  usual: (date: string) => DateValue | Misfit | undefined,
): boolean {
  const spanOf = (read: typeof usual): number => {
    const days = dates.map(read).map((date) => (date === undefined || date instanceof Misfit ? NaN : dayOf(date)));
    return days.reduce((a, b) => Math.max(a, b), -Infinity) - days.reduce((a, b) => Math.min(a, b), Infinity);
  };
  return spanOf(rival) + 300 < spanOf(usual);
}
