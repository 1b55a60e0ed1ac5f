import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import type { Text } from "../../base/text/text.js";
import { repeatable } from "../../language/termination/scalar-sizes.js";
import { FIRST_DAY, LAST_DAY } from "../values/date.js";
import {
  dateOfTime,
  NO_OFFSET,
  parseTime,
  partsOfTime,
  SECONDS_A_DAY,
  secondsBetween,
  wallSeconds,
} from "../values/time.js";
import { numberWithin } from "../values/unknown.js";
import { option, record, type DateValue, type TimeValue, type Value } from "../values/value.js";
import { primitive, type Primitive } from "./primitive.js";
import { maybe } from "./texts.js";

const [EARLIEST, LATEST] = [(FIRST_DAY - 1) * SECONDS_A_DAY, (LAST_DAY + 2) * SECONDS_A_DAY];
const BILLION = 1e9;

export function anyTime(): Value {
  const items = [
    numberWithin(EARLIEST, LATEST, true),
    numberWithin(0, BILLION, true),
    numberWithin(-NO_OFFSET, NO_OFFSET, true),
  ];
  return { kind: "time", items };
}

function timeOf(seconds: number, nanoseconds: number, offset: number): TimeValue {
  const carried = Math.floor(nanoseconds / BILLION);
  const time: TimeValue = { kind: "time", items: [seconds + carried, nanoseconds - carried * BILLION, offset] };
  const day = dateOfTime(time).items[0] as number;
  if (day >= FIRST_DAY && day <= LAST_DAY) return time;
  throw new Fault(error("run/argument", "this time is outside the years 1 to 9999"));
}

export const TIMES: readonly Primitive[] = [
  primitive<[Text]>({
    name: "parseTime",
    type: "Text -> Option Time",
    doc: "Reads a date as `parseDate` does, then `14:05`, `2:05 PM` or `14:05:30.5+01:00`. A date alone is its midnight.",
    example: 'parseTime "Oct 5, 2024 2:05 PM +02:00" == parseTime "2024-10-05T12:05Z"',
    run: ([text]) => option(parseTime(text.toString())),
    bound: () => maybe(anyTime()),
  }),
  primitive<[DateValue]>({
    name: "midnight",
    type: "Date -> Time",
    doc: "The start of a day, with no offset from UTC.",
    example: 'mapOption midnight (makeDate 2024 10 5) == parseTime "2024-10-05 00:00"',
    run: ([date]) => timeOf((date.items[0] as number) * SECONDS_A_DAY, 0, NO_OFFSET),
    bound: anyTime,
  }),
  primitive<[TimeValue]>({
    name: "dateOf",
    type: "Time -> Date",
    doc: "The date of a time, at the time's own offset.",
    example: 'mapOption dateOf (parseTime "2024-10-05T23:30-05:00") == makeDate 2024 10 5',
    run: ([time]) => dateOfTime(time),
    bound: () => ({ kind: "date", items: [numberWithin(FIRST_DAY, LAST_DAY, true)] }),
  }),
  primitive<[TimeValue]>({
    name: "timeParts",
    type: "Time -> {hour : Num, minute : Num, second : Num, offset : Option Num}",
    doc: "The time of day, as it was written. `offset` is in hours ahead of UTC.",
    example:
      'mapOption timeParts (parseTime "2024-10-05T14:05+05:30") == Some {hour = 14, minute = 5, second = 0, offset = Some 5.5}',
    run: ([time]) => {
      const [, nanoseconds, offset] = partsOfTime(time);
      const clock = new Date(wallSeconds(time) * 1_000);
      return record({
        hour: clock.getUTCHours(),
        minute: clock.getUTCMinutes(),
        second: (clock.getUTCSeconds() * BILLION + nanoseconds) / BILLION,
        offset: option(offset === NO_OFFSET ? undefined : offset / 60),
      });
    },
    bound: () =>
      record({
        hour: numberWithin(0, 23, true),
        minute: numberWithin(0, 59, true),
        second: numberWithin(0, 60),
        offset: maybe(numberWithin(-24, 24)),
      }),
  }),
  primitive<[TimeValue, TimeValue]>({
    name: "secondsBetween",
    type: "Time -> Time -> Num",
    doc: "How many seconds the second time is after the first. It fails if only one has an offset from UTC.",
    example: 'mapOption (λt. secondsBetween t (addSeconds 1.5 t)) (parseTime "2024-10-05 14:05") == Some 1.5',
    size: repeatable,
    run: ([from, to]) => secondsBetween(from, to),
    bound: () => numberWithin(EARLIEST - LATEST, LATEST - EARLIEST),
  }),
  primitive<[number, TimeValue]>({
    name: "addSeconds",
    type: "Num -> Time -> Time",
    doc: "The time so many seconds later, at the same offset.",
    example: 'mapOption (addSeconds 3600) (parseTime "2024-12-31 23:30") == parseTime "2025-01-01 00:30"',
    run: ([more, time]) => {
      const [seconds, nanoseconds, offset] = partsOfTime(time);
      return timeOf(seconds + Math.trunc(more), nanoseconds + Math.round((more % 1) * BILLION), offset);
    },
    bound: anyTime,
  }),
  primitive<[number, TimeValue]>({
    name: "atOffset",
    type: "Num -> Time -> Time",
    doc: "The same moment on a clock so many hours ahead of UTC. A time with no offset is taken to be on that clock.",
    example: 'mapOption (atOffset (-5)) (parseTime "2024-10-05 09:00") == parseTime "2024-10-05T14:00Z"',
    run: ([hours, time]) => {
      const [seconds, nanoseconds, offset] = partsOfTime(time);
      const minutes = Math.round(hours * 60) + 0;
      if (Math.abs(minutes) >= NO_OFFSET)
        throw new Fault(error("run/argument", `an offset must be under 24 hours, but it is ${hours}`));
      return timeOf(offset === NO_OFFSET ? seconds - minutes * 60 : seconds, nanoseconds, minutes);
    },
    bound: anyTime,
  }),
];
