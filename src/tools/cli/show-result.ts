import type { Json } from "../../base/model.js";

const WIDTH = 100;

/** Text as it is, and other data as JSON, with a list or record broken over lines only when it is too wide. */
export function showResult(value: Json): string {
  const shown = typeof value === "string" ? value : laidOut(value, "");
  return shown.endsWith("\n") ? shown : `${shown}\n`;
}

function laidOut(value: Json, indent: string): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const [open, close, parts] = Array.isArray(value)
    ? ["[", "]", (value as readonly Json[]).map((item) => laidOut(item, inner))]
    : ["{", "}", Object.entries(value).map(([name, item]) => `${JSON.stringify(name)}: ${laidOut(item, inner)}`)];
  const width = parts.reduce((total, part) => total + part.length + 2, indent.length);
  if (width <= WIDTH) return open + parts.join(", ") + close;
  return `${open}\n${inner}${parts.join(`,\n${inner}`)}\n${indent}${close}`;
}
