import { matchedSpans, type RowSpans } from "../../../base/text/rows.js";
import type { Format } from "../formats.js";

/** Where the rows are written. It needs no parse, so it serves for a file that is too large or too untidy for one. */
export function rowSpans(text: string, format: Format): RowSpans {
  if (format === "csv" || format === "tsv") return delimitedSpans(text);
  const isList = format === "json" || (format === "text" && /^\s*\[/.test(text));
  return isList ? objectSpans(text) : matchedSpans(text, /[^\n]+\n?/g);
}

/** A line break ends a row, unless it is in a cell that starts with a quote. */
function delimitedSpans(text: string): RowSpans {
  const spans: [number, number][] = [];
  const marks = /\n|(?<=^|[\n,;|\t] ?)"/g;
  let start = 0;
  for (let mark = marks.exec(text); mark !== null; mark = marks.exec(text)) {
    if (mark[0] === "\n") spans.push([start, (start = marks.lastIndex)]);
    else {
      let close = text.indexOf('"', marks.lastIndex);
      while (close >= 0 && text[close + 1] === '"') close = text.indexOf('"', close + 2);
      if (close >= 0) marks.lastIndex = close + 1;
    }
  }
  return start < text.length ? [...spans, [start, text.length]] : spans;
}

/** The outermost objects that are items of a list. */
function objectSpans(text: string): RowSpans {
  const spans: [number, number][] = [];
  let [depth, start, rowDepth, isQuoted] = [0, 0, -1, false];
  const lists: boolean[] = [];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (isQuoted) {
      if (character === "\\") at++;
      else isQuoted = character !== '"';
    } else if (character === '"') isQuoted = true;
    else if (character === "{" || character === "[") {
      if (character === "{" && rowDepth < 0 && lists[depth - 1]) [start, rowDepth] = [at, depth];
      lists[depth++] = character === "[";
    } else if ((character === "}" || character === "]") && depth > 0 && --depth === rowDepth) {
      spans.push([start, at + 1]);
      rowDepth = -1;
    }
  }
  return spans;
}
