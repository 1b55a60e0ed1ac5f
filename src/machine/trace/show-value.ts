import type { Value } from "../values/value.js";
import { Printer, type Detail } from "./printer.js";

const GENEROUS: Detail = { nodes: 500, items: 100, characters: 2000 };

/** A value as a program would write it, cut short where it is very long. */
export function showValue(value: Value, detail: Partial<Detail> = {}): string {
  return new Printer({ ...GENEROUS, ...detail }).value(value).text;
}
