import type { Json } from "../../base/model.js";

/** A number with its own digits, so that a long id loses none. */
export class Numeral {
  constructor(readonly digits: string) {}
}

/** A cell that its file marks as a date or a time, in ISO form. */
export class DateCell {
  constructor(readonly iso: string) {}
}

/** A cell of a table, or any JSON value. Unlike `Json`, it keeps every digit, and the order of keys such as "2024". */
export type Datum = null | boolean | string | Numeral | DateCell | Datum[] | Map<string, Datum>;

/** As `JSON.stringify` lays it out. */
export function jsonText(datum: Datum, indent = "", margin = "\n"): string {
  if (datum instanceof Numeral) return datum.digits;
  if (datum instanceof DateCell) return JSON.stringify(datum.iso);
  if (typeof datum !== "object" || datum === null) return JSON.stringify(datum);
  const inner = (part: Datum): string => jsonText(part, indent, margin + indent);
  const [open, close, parts] = Array.isArray(datum)
    ? ["[", "]", datum.map(inner)]
    : ["{", "}", Array.from(datum, ([key, part]) => `${JSON.stringify(key)}:${indent && " "}${inner(part)}`)];
  if (indent === "" || parts.length === 0) return open + parts.join() + close;
  return open + parts.map((part) => margin + indent + part).join() + margin + close;
}

export function cellText(cell: Datum | undefined): string {
  if (cell === undefined || cell === null) return "";
  return typeof cell === "string" ? cell : cell instanceof DateCell ? cell.iso : jsonText(cell);
}

/** A number that JavaScript would turn into another, such as a long id, is given as its digits. */
export function plainJson(datum: Datum): Json {
  if (datum instanceof Numeral) return heldExactly(datum.digits) ? Number(datum.digits) : datum.digits;
  if (datum instanceof DateCell) return datum.iso;
  if (Array.isArray(datum)) return datum.map(plainJson);
  return datum instanceof Map ? Object.fromEntries(Array.from(datum, ([key, part]) => [key, plainJson(part)])) : datum;
}

function heldExactly(digits: string): boolean {
  const value = Number(digits);
  return Number.isFinite(value) && (!/^[-+]?\d{16,}$/.test(digits) || BigInt(digits).toString() === String(value));
}
