import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { keyedRecords, linesOf, pipeTableRecords, type Entry } from "./record-lines.js";
import { Text, type Source } from "./text.js";

export interface Table {
  readonly entries: readonly Entry[];
  /** What of the file is in no row. */
  readonly warnings: readonly Diagnostic[];
}

const offered = new WeakMap<Source, () => Table | undefined>();

/** The reader of a file that may be a table says how to get its rows. That is done once, and only if they are wanted. */
export function offerTable(source: Source, read: () => Table | undefined): void {
  offered.set(source, () => {
    const table = read();
    offered.set(source, () => table);
    return table;
  });
}

/** A row can be told only from the whole file, since a cell may have many lines. */
export function tableOf({ source, size }: Text): Table | undefined {
  return size === source.characters.length ? offered.get(source)?.() : undefined;
}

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
  // A trial's sample is one table, though its rows may come from several files.
  const whole = tableOf(text);
  return whole ? [...whole.entries] : filesIn(text).flatMap((file) => tableOf(file)?.entries ?? recordsByLine(file));
}

const taken = new WeakSet<Source>();

/** The records, for a program. Its result then lacks whatever the tables have outside their rows. */
export function takeRecords(text: Text): Entry[] {
  const entries = recordsIn(text);
  for (const { source, size } of filesIn(text)) if (size === source.characters.length) taken.add(source);
  return entries;
}

/** The warnings of each table in a text whose records a program has taken. */
export function warningsOfTaken(text: Text): Diagnostic[] {
  return filesIn(text).flatMap((file) => (taken.has(file.source) ? (tableOf(file)?.warnings ?? []) : []));
}

function recordsByLine(file: Text): Entry[] {
  const lines = linesOf(file);
  return pipeTableRecords(lines) ?? keyedRecords(lines) ?? lines.map((line) => ({ text: line, fields: [] }));
}
