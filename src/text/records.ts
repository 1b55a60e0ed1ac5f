import { createRequire } from "node:module";
import { error } from "../diagnostics/diagnostic.js";
import { Fault, present } from "../diagnostics/fault.js";
import { keyedRecords, pipeTableRecords, linesOf, type Entry } from "./record-lines.js";
import { Text } from "./text.js";

const load = createRequire(import.meta.url);

/** The part of a text that came from each file. A text that came from none is one part. */
export function filesIn(text: Text): Text[] {
  const files: { readonly path: string; readonly start: number; end: number }[] = [];
  let offset = 0;
  for (const { source, size } of text.leaves()) {
    const [path, last] = [source.origin?.path, files.at(-1)];
    if (last !== undefined && last.path === path) last.end = offset + size;
    else if (path !== undefined) files.push({ path, start: offset, end: offset + size });
    offset += size;
  }
  return files.length === 0 ? [text] : files.map(({ start, end }) => Text.join(text.slice(start, end).leaves()));
}

/** The records of each file of a text. A line that belongs to no record is kept, with no fields. */
export function recordsIn(text: Text): Entry[] {
  return filesIn(text).flatMap((file) => recordsOfFile(file, false));
}

const SAMPLE_CHARACTERS = 100_000;

/** The first few records, at a cost that does not grow with the text. */
export function firstRecords(text: Text): Entry[] {
  const start = text.slice(0, Math.min(text.size, SAMPLE_CHARACTERS));
  return filesIn(start).flatMap((file) => recordsOfFile(file, true));
}

/** With `isSample`, the text may end in the middle of a record. */
function recordsOfFile(file: Text, isSample: boolean): Entry[] {
  const extension = /\.(csv|tsv)$/i.exec(file.source.origin?.path ?? "")?.[1]?.toLowerCase();
  if (extension !== undefined && file.start === 0) return tableRecords(file, extension === "tsv", isSample);
  const lines = linesOf(file);
  return (
    jsonRecords(file, isSample) ??
    pipeTableRecords(lines) ??
    keyedRecords(lines) ??
    lines.map((line) => ({ text: line, fields: [] }))
  );
}

function tableRecords(file: Text, isTabbed: boolean, isSample: boolean): Entry[] {
  const { parse } = load("csv-parse/sync") as typeof import("csv-parse/sync");
  const characters = file.toString();
  const firstLine = /\S[^\r\n]*/.exec(characters)?.[0] ?? "";
  const columnsWith = (mark: string): number => firstLine.replace(/"[^"]*"/g, "").split(mark).length;
  const delimiter = isTabbed ? "\t" : columnsWith(";") > columnsWith(",") ? ";" : ",";
  const bytes = Buffer.from(characters);
  const rows: { readonly text: Text; readonly cells: string[] }[] = [];
  let [byte, offset] = [0, 0];
  try {
    parse(bytes, {
      delimiter,
      quote: isTabbed && /(^|\t)"[^"\t\n]*(\n|$)/.test(characters) ? false : '"',
      relax_quotes: true,
      skip_empty_lines: true,
      record_delimiter: ["\r\n", "\n", "\r"],
      on_record: (cells: string[], info) => {
        const written = bytes.toString("utf8", byte, info.bytes);
        const start = offset + written.search(/[^\r\n]|$/);
        if (cells.some((cell) => cell.trim() !== ""))
          rows.push({ text: file.slice(start, offset + written.trimEnd().length), cells });
        [byte, offset] = [info.bytes, offset + written.length];
        return null;
      },
    });
  } catch (thrown) {
    if (!isSample)
      throw new Fault(error("input/table", `${file.source.origin?.path} is not a table: ${(thrown as Error).message}`));
  }
  const names = (rows[0]?.cells ?? []).map((name) => Text.of(name.trim()));
  return rows.slice(1).map(({ text, cells }) => ({
    text,
    fields: names.map((name, at) => [name, Text.of(present(cells[at]).trim())]),
  }));
}

/** A JSON list of objects, or one object to a line. */
function jsonRecords(file: Text, isSample: boolean): Entry[] | undefined {
  const characters = file.toString();
  if (!/^\s*(\[\s*)?\{/.test(characters)) return undefined;
  const { parse, stringify } = load("lossless-json") as typeof import("lossless-json");
  const written = (value: unknown): string =>
    typeof value === "string" ? value : (stringify(value ?? undefined) ?? "");
  const entries: Entry[] = [];
  let end = 0;
  for (const [from, to] of outermostObjects(characters)) {
    if (!/^[\s,[]*$/.test(characters.slice(end, from))) return undefined;
    let fields: object;
    try {
      fields = parse(characters.slice(from, to)) as object;
    } catch {
      return undefined;
    }
    entries.push({
      text: file.slice(from, to),
      fields: Object.entries(fields).map(([name, value]) => [Text.of(name), Text.of(written(value))]),
    });
    end = to;
  }
  return entries.length > 0 && (isSample || /^[\s\]]*$/.test(characters.slice(end))) ? entries : undefined;
}

/** A parser gives no positions, and a record must know its line. */
function* outermostObjects(json: string): Generator<[from: number, to: number]> {
  let [depth, from, isQuoted] = [0, 0, false];
  for (const { 0: mark, index } of json.matchAll(/\\.|["{}]/g)) {
    if (mark === '"') isQuoted = !isQuoted;
    else if (isQuoted) continue;
    else if (mark === "{" && depth++ === 0) from = index;
    else if (mark === "}" && --depth === 0) yield [from, index + 1];
  }
}
