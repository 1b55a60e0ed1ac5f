import { present } from "../diagnostics/fault.js";
import { originOf } from "./place.js";
import { Text } from "./text.js";

export type Field = readonly [name: Text, value: Text];

export interface Entry {
  readonly text: Text;
  readonly fields: readonly Field[];
}

/** The lines that are not blank, without their indents. */
export function linesOf(text: Text): Text[] {
  return Array.from(text.toString().matchAll(/\S[^\r\n]*/g), ({ 0: line, index }) =>
    text.slice(index, index + line.trimEnd().length),
  );
}

/** Records must be at least this share of a file's lines. Otherwise it is prose that has a few in it. */
const LEAST_SHARE = 1 / 3;

const plain = (text: Text): Entry => ({ text, fields: [] });

/** The rows of the Markdown tables that make up most of a file. */
export function pipeTableRecords(lines: readonly Text[]): Entry[] | undefined {
  const cellsOf = (line: Text): Text[] => {
    const origin = originOf(line);
    return line
      .toString()
      .replace(/^\||(?<!\\)\|$/g, "")
      .split(/(?<!\\)\|/)
      .map((cell) => Text.of(cell.trim().replaceAll("\\|", "|"), origin));
  };
  const isRule = (line: Text | undefined): boolean => /^(?=.*\|)(?=.*-)[-|: ]+$/.test(line?.toString() ?? "");
  const entries: Entry[] = [];
  let names: Text[] | undefined;
  for (const [at, line] of lines.entries()) {
    if (!line.toString().includes("|")) names = undefined;
    else if (isRule(lines[at + 1])) names = cellsOf(line);
    if (names === undefined) entries.push(plain(line));
    else if (!isRule(line) && !isRule(lines[at + 1])) {
      const cells = cellsOf(line);
      entries.push({ text: line, fields: names.map((name, column) => [name, cells[column] ?? Text.of("")]) });
    }
  }
  const rows = entries.filter(({ fields }) => fields.length > 0).length;
  return rows > 0 && rows >= lines.length * LEAST_SHARE ? entries : undefined;
}

const NAME = String.raw`(\p{L}[\p{L}\p{M}\p{N}_.-]{0,30}(?: [\p{L}\p{N}_.-]{1,20}){0,2})`;

/** How a line may mark where each field starts: `name: value` between separators, or `name=value`. */
const MARKS = [
  new RegExp(String.raw`(?:^|\|\|?|\t) *${NAME} ?[:：]`, "gu"),
  new RegExp(String.raw`(?:^|[;,；，]) *${NAME} ?[:：](?!//)`, "gu"),
  /(?:^|[\s;,|])([\p{L}_][\p{L}\p{N}_.-]{0,30})=/gu,
];

interface Mark {
  readonly name: string;
  readonly start: number;
  readonly end: number;
}

const SAMPLE = 500;

/** Lines that each name their fields. A line between two of them continues the first. */
export function keyedRecords(lines: readonly Text[]): Entry[] | undefined {
  const marksIn = (line: Text, pattern: RegExp): Mark[] =>
    Array.from(line.toString().matchAll(pattern), ({ 0: all, 1: name = "", index }) => ({
      name,
      start: index,
      end: index + all.length,
    }));
  const sample = lines.slice(0, SAMPLE);
  for (const pattern of MARKS) {
    const known = usualNames(sample.map((line) => marksIn(line, pattern)).filter(({ length }) => length > 1));
    const marked = (line: Text): Mark[] => {
      const seen = new Set<string>();
      return marksIn(line, pattern).filter(({ name }) => known.has(name) && !seen.has(name) && seen.add(name));
    };
    const records = sample.filter((line) => marked(line).length > 1).length;
    if (records >= Math.max(2, sample.length * LEAST_SHARE)) return entriesOf(lines, lines.map(marked));
  }
  return undefined;
}

/** A name that few lines have is more likely a part of some value. */
function usualNames(lines: readonly (readonly Mark[])[]): Set<string> {
  const counts = new Map<string, number>();
  for (const marks of lines)
    for (const name of new Set(marks.map((mark) => mark.name))) counts.set(name, (counts.get(name) ?? 0) + 1);
  return new Set([...counts].filter(([, times]) => times >= Math.max(2, lines.length / 20)).map(([name]) => name));
}

function entriesOf(lines: readonly Text[], marks: readonly (readonly Mark[])[]): Entry[] {
  const starts = marks.flatMap(({ length }, at) => (length > 1 ? [at] : []));
  const names = new Map<string, Text>();
  const shared = (name: string): Text => names.get(name) ?? present(names.set(name, Text.of(name)).get(name));
  const records = starts.map((at, position): Entry => {
    const [first, last] = [present(lines[at]), present(lines[(starts[position + 1] ?? at + 1) - 1])];
    const text = new Text(first.source, first.start, last.end);
    const own = present(marks[at]);
    return {
      text,
      fields: own.map(({ name, end }, field) => [shared(name), unquoted(text.slice(end, own[field + 1]?.start))]),
    };
  });
  return [...lines.slice(0, starts[0]).map(plain), ...records, ...lines.slice(present(starts.at(-1)) + 1).map(plain)];
}

function unquoted(value: Text): Text {
  const written = value.toString();
  const bare = written.trim();
  const marks = /^"[^"]*"$/.test(bare) ? 1 : 0;
  const start = written.length - written.trimStart().length;
  return value.slice(start + marks, start + bare.length - marks);
}
