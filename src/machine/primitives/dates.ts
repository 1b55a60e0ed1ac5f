import { repeatable } from "../../language/termination/scalar-sizes.js";
import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import type { Text } from "../../base/text/text.js";
import { calendarDate, dateOf, FIRST_DAY, LAST_DAY, parseDate } from "../values/date.js";
import { numberWithin } from "../values/unknown.js";
import { option, record, type DateValue, type Value } from "../values/value.js";
import { primitive, type Primitive } from "./primitive.js";
import { maybe } from "./texts.js";
import { TIMES } from "./times.js";

export function anyDate(): Value {
  return { kind: "date", items: [numberWithin(FIRST_DAY, LAST_DAY, true)] };
}

const dayOf = (date: DateValue): number => date.items[0] as number;

export const DATES: readonly Primitive[] = [
  primitive<[number, number, number]>({
    name: "makeDate",
    type: "Num -> Num -> Num -> Option Date",
    doc: "The date with this year, month and day, if there is one.",
    example: "makeDate 2023 2 29 == None",
    run: ([year, month, day]) => option(dateOf(year, month, day)),
    bound: () => maybe(anyDate()),
  }),
  primitive<[Text]>({
    name: "parseDate",
    type: "Text -> Option Date",
    doc: "Reads `2024-10-05`, `Oct 5, 2024` or `5 October 2024`. It does not guess at `05/10/2024`.",
    example: 'parseDate "Oct 05, 2024" == makeDate 2024 10 5',
    run: ([text]) => option(parseDate(text.toString())),
    bound: () => maybe(anyDate()),
  }),
  primitive<[DateValue]>({
    name: "dateParts",
    type: "Date -> {year : Num, month : Num, day : Num, weekday : Num}",
    doc: "A date's parts. January is month 1, and Monday is weekday 1.",
    example: "mapOption dateParts (makeDate 2024 10 6) == Some {year = 2024, month = 10, day = 6, weekday = 7}",
    run: ([value]) => {
      const date = calendarDate(dayOf(value));
      return record({
        year: date.getUTCFullYear(),
        month: date.getUTCMonth() + 1,
        day: date.getUTCDate(),
        weekday: date.getUTCDay() || 7,
      });
    },
    bound: () => {
      const upTo = (most: number): Value => numberWithin(1, most, true);
      return record({ year: upTo(9999), month: upTo(12), day: upTo(31), weekday: upTo(7) });
    },
  }),
  primitive<[number, DateValue]>({
    name: "addDays",
    type: "Num -> Date -> Date",
    doc: "The date so many days later.",
    example: "mapOption (addDays 2) (makeDate 2024 2 28) == makeDate 2024 3 1",
    run: ([days, date]) => {
      const day = dayOf(date) + Math.floor(days);
      if (day < FIRST_DAY || day > LAST_DAY)
        throw new Fault(error("run/argument", "this date is outside the years 1 to 9999"));
      return { kind: "date", items: [day] };
    },
    bound: anyDate,
  }),
  primitive<[DateValue, DateValue]>({
    name: "daysBetween",
    type: "Date -> Date -> Num",
    doc: "How many days the second date is after the first.",
    example: "mapOption (λd. daysBetween d (addDays 3 d)) (makeDate 2024 1 1) == Some 3",
    size: repeatable,
    run: ([from, to]) => dayOf(to) - dayOf(from),
    bound: () => numberWithin(FIRST_DAY - LAST_DAY, LAST_DAY - FIRST_DAY, true),
  }),
  ...TIMES,
];
