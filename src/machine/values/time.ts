import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { isoDate, parseDate, splitClock } from "./date.js";
import type { DateValue, TimeValue } from "./value.js";

export const SECONDS_A_DAY = 86_400;

/** The offset of a time that was written with none. It is kept as if it were UTC. */
export const NO_OFFSET = 1_440;

export const LONGEST_TIME = '"2025-01-31T23:59:59.123456789+01:00"'.length;

type Parts = readonly [seconds: number, nanoseconds: number, offset: number];

export const partsOfTime = ({ items }: TimeValue): Parts => items as Parts;

/** Seconds since 1970 on the clock where the time was written. */
export function wallSeconds(time: TimeValue): number {
  const [seconds, , offset] = partsOfTime(time);
  return seconds + (offset % NO_OFFSET) * 60;
}

export function dateOfTime(time: TimeValue): DateValue {
  return { kind: "date", items: [Math.floor(wallSeconds(time) / SECONDS_A_DAY)] };
}

export function isoTime(time: TimeValue): string {
  const [, nanoseconds, offset] = partsOfTime(time);
  const wall = wallSeconds(time);
  const clock = new Date(wall * 1_000).toISOString().slice(11, 19);
  const fraction = `.${String(nanoseconds).padStart(9, "0")}`.replace(/\.?(000)+$/, "");
  const away = new Date(Math.abs(offset) * 60_000).toISOString().slice(11, 16);
  const zone = offset === NO_OFFSET ? "" : offset === 0 ? "Z" : (offset < 0 ? "-" : "+") + away;
  return `${isoDate(Math.floor(wall / SECONDS_A_DAY))}T${clock}${fraction}${zone}`;
}

/** How many seconds `to` is after `from`. */
export function secondsBetween(from: TimeValue, to: TimeValue): number {
  const [a, b] = [partsOfTime(from), partsOfTime(to)];
  if ((a[2] === NO_OFFSET) === (b[2] === NO_OFFSET)) return b[0] - a[0] + (b[1] - a[1]) / 1e9;
  const message = `${isoTime(from)} and ${isoTime(to)} cannot be compared, as only one has an offset from UTC`;
  throw new Fault(error("run/argument", message, { hint: "give the other its offset with `atOffset`" }));
}

const CLOCK = /^(\d{1,2})(?::(\d\d)(?::(\d\d)(?:[.,](\d{1,9})\d*)?)?)?\s?(?:([ap])\.?m\.?)?\s?(.*)$/;
const ZONE = /^(?:z|utc|gmt|(?:utc|gmt)?([+-])(\d{1,2})(?::?([0-5]\d))?(?: utc| \(.*\))?)$/;

/** `clock` is as `splitClock` gives it. A zone's name such as CST is not read, since several zones share it. */
export function timeOn(date: DateValue, clock: string): TimeValue | undefined {
  const [, hours, minutes = 0, seconds = 0, fraction = "", half, zone] = CLOCK.exec(clock || "0") ?? [];
  const [isZone, sign, zoneHours = 0, zoneMinutes = 0] = ZONE.exec(zone ?? "") ?? [];
  if (hours === undefined || (zone !== "" && isZone === undefined) || Number(zoneHours) > 23) return undefined;
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === "p" ? 12 : 0) : Number(hours);
  const offset = (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes)) + 0;
  const wall = (date.items[0] as number) * SECONDS_A_DAY + hour * 3_600 + Number(minutes) * 60 + Number(seconds);
  return { kind: "time", items: [wall - offset * 60, Number(fraction.padEnd(9, "0")), zone ? offset : NO_OFFSET] };
}

/** A date alone is its midnight. */
export function parseTime(written: string): TimeValue | undefined {
  const [day, clock] = splitClock(written);
  const date = parseDate(day);
  return date && timeOn(date, clock);
}
