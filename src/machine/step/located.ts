import type { Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { present } from "../../base/diagnostics/fault.js";
import { counted, listed, shortened } from "../../base/diagnostics/wording.js";
import { describeOrigin, originOf } from "../../base/text/place.js";
import type { Origin, Text } from "../../base/text/text.js";
import { originsWithin } from "../values/origin.js";
import type { Question } from "./outcome.js";

interface Unlocated {
  readonly message: string;
  readonly origin?: Origin | undefined;
}

const originals = new WeakMap<Diagnostic, Unlocated>();

/** Puts a failure at its `M`, and names the piece or the rows that the prompt was about. */
export function located(diagnostic: Diagnostic, { span, prompt: asked }: Question): Diagnostic {
  const prompt = asked as Text;
  const origins = originsWithin(prompt);
  const origin = originOf(prompt);
  if (origin === undefined) {
    const notes = [`the prompt was ${JSON.stringify(shortened(prompt.toString(), 120))}`, ...(diagnostic.notes ?? [])];
    return { ...diagnostic, span, notes };
  }
  const place = origins.length > 0 ? describePlaces(origins) : describeOrigin(origin);
  const result = { ...diagnostic, span, message: `${diagnostic.message} (${place})` };
  originals.set(result, { message: diagnostic.message, origin });
  return result;
}

/** A failure's own words, apart from the place that `located` added. */
export function unlocated(diagnostic: Diagnostic): Unlocated {
  return originals.get(diagnostic) ?? diagnostic;
}

const MOST_FILES = 3;
const MOST_RUNS = 6;

/** As in `tickets.csv, rows 2 to 26 and 31`. */
function describePlaces(origins: readonly Origin[]): string {
  const byFile = new Map<string, Origin[]>();
  for (const origin of origins) {
    const inFile = byFile.get(origin.path) ?? [];
    byFile.set(origin.path, inFile);
    inFile.push(origin);
  }
  const files = [...byFile.values()].slice(0, MOST_FILES).map(placesInFile);
  return [...files, ...(byFile.size > MOST_FILES ? [counted(byFile.size - MOST_FILES, "more file")] : [])].join("; ");
}

function placesInFile(origins: readonly Origin[]): string {
  const first = present(origins[0]);
  const unit = first.row !== undefined ? "row" : first.page !== undefined ? "page" : "line";
  const numbers = [...new Set(origins.flatMap((origin) => origin[unit] ?? []))].sort((a, b) => a - b);
  if (numbers.length < 2) return describeOrigin(first);
  const runs: [from: number, to: number][] = [];
  for (const number of numbers) {
    const last = runs.at(-1);
    if (last?.[1] === number - 1) last[1] = number;
    else runs.push([number, number]);
  }
  if (runs.length > MOST_RUNS)
    return `${first.path}, ${counted(numbers.length, unit)} from ${numbers[0]} to ${numbers.at(-1)}`;
  const words = runs.flatMap(([from, to]) =>
    to - from > 1 ? [`${from} to ${to}`] : [...new Set([from, to])].map(String),
  );
  return `${first.path}, ${unit}s ${listed(words, "and")}`;
}
