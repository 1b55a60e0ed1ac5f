import { cellText, DateCell, jsonText, type Datum } from "../../machine/values/datum.js";
import { resultDatum } from "../../machine/values/result.js";
import type { Value } from "../../machine/values/value.js";

const WIDTH = 100;

/** Text as it is, and other data as JSON, with a list or record broken over lines only when it is too wide. */
export function shownResult(value: Value): string {
  const datum = resultDatum(value);
  const shown = typeof datum === "string" || datum instanceof DateCell ? cellText(datum) : laidOut(datum, "");
  return shown.endsWith("\n") ? shown : `${shown}\n`;
}

function laidOut(datum: Datum, indent: string): string {
  if (!Array.isArray(datum) && !(datum instanceof Map)) return jsonText(datum);
  const inner = `${indent}  `;
  const [open, close, parts] = Array.isArray(datum)
    ? ["[", "]", datum.map((item) => laidOut(item, inner))]
    : ["{", "}", Array.from(datum, ([name, item]) => `${JSON.stringify(name)}: ${laidOut(item, inner)}`)];
  const width = parts.reduce((total, part) => total + part.length + 2, indent.length);
  if (width <= WIDTH) return open + parts.join(", ") + close;
  return `${open}\n${inner}${parts.join(`,\n${inner}`)}\n${indent}${close}`;
}
