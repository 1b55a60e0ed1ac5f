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

const FORMS = [
  /^(?<year>\d{4})[-/.](?<month>\d{1,2})[-/.](?<day>\d{1,2})(?:[t ]\d{1,2}:\d{2}[\d:.]* ?(?:z|utc|[ap]m|[+-][\d:]+)?)?$/,
  /^(?<month>[a-z]{3,9})\.? (?<day>\d{1,2})(?:st|nd|rd|th)?,? (?<year>\d{4})$/,
  /^(?<day>\d{1,2})(?:st|nd|rd|th)?[ -](?<month>[a-z]{3,9})\.?,?[ -](?<year>\d{4})$/,
];

/** Reads only forms that can mean one thing, so not `01/02/2024`. A time after an ISO date is dropped. */
export function parseDate(written: string): DateValue | undefined {
  const plain = written.trim().toLowerCase();
  const { year, month, day } = FORMS.map((form) => form.exec(plain)?.groups).find(Boolean) ?? {};
  if (month === undefined) return undefined;
  return dateOf(Number(year), Number(month) || MONTHS.findIndex((name) => name.startsWith(month)) + 1, Number(day));
}
