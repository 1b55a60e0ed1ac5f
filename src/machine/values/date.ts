import type { DateValue } from "./value.js";

const MILLISECONDS_A_DAY = 86_400_000;

/** 0001-01-01 and 9999-12-31: the days whose year has four digits. */
export const [FIRST_DAY, LAST_DAY] = [-719_162, 2_932_896];

const MONTHS = "january february march april may june july august september october november december".split(" ");

export function calendarDate(day: number): Date {
  return new Date(day * MILLISECONDS_A_DAY);
}

export function isoDate(day: number): string {
  return calendarDate(day).toISOString().slice(0, 10);
}

export function dateOf(year: number, month: number, dayOfMonth: number): DateValue | undefined {
  const day = new Date(0).setUTCFullYear(year, month - 1, dayOfMonth) / MILLISECONDS_A_DAY;
  const date = calendarDate(day);
  const exists = date.getUTCFullYear() === year && date.getUTCMonth() + 1 === month && date.getUTCDate() === dayOfMonth;
  return exists && day >= FIRST_DAY && day <= LAST_DAY ? { kind: "date", items: [day] } : undefined;
}

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? /;
const CLOCK_AFTER =
  /(?<=\d)(?:t|,? (?:at )?)(\d{1,2}(?::\d\d|\s?[ap]\.?m\b)[\d:.,]*\s?(?:[ap]\.?m\.?\s?)?(?:[a-z]{1,5})?(?:[+-][\d:]+)?(?: utc| \([a-z ]+\))?)$/;

/** A date in small letters and without its weekday, and the time of day after it, which may be empty. */
export function splitClock(written: string): readonly [date: string, clock: string] {
  const plain = written.trim().toLowerCase().replace(/\s+/g, " ").replace(WEEKDAY, "");
  const found = plain.length < 100 ? CLOCK_AFTER.exec(plain) : null;
  return found === null ? [plain, ""] : [plain.slice(0, found.index), found[1] ?? ""];
}

const FORMS = [
  /^(?<year>\d{4})[-/.](?<month>\d{1,2})[-/.](?<day>\d{1,2})$/,
  /^(?<year>\d{4})[年년] ?(?<month>\d{1,2})[月월] ?(?<day>\d{1,2})[日일]$/,
  /^(?<month>[a-z]{3,9})\.?[ -](?<day>\d{1,2})(?:st|nd|rd|th)?,?[ -](?<year>\d{4})$/,
  /^(?<day>\d{1,2})(?:st|nd|rd|th|\.)?[ /-](?<month>[a-z]{3,9})\.?,?[ /-](?<year>\d{4})$/,
];

/** Reads only forms that can mean one thing, so not `01/02/2024`. A time after the date is dropped. */
export function parseDate(written: string): DateValue | undefined {
  const [plain] = splitClock(written);
  for (const form of FORMS) {
    const { year, month, day } = form.exec(plain)?.groups ?? {};
    if (month === undefined) continue;
    return dateOf(Number(year), Number(month) || MONTHS.findIndex((name) => name.startsWith(month)) + 1, Number(day));
  }
  return undefined;
}
