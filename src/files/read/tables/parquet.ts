import { isUtf8 } from "node:buffer";
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import {
  parquetMetadata,
  parquetReadObjects,
  parquetSchema,
  type Compressors,
  type SchemaElement,
  type SchemaTree,
} from "hyparquet";
import { compressors, decompressZstd } from "hyparquet-compressors";
import { Fault } from "../../../base/diagnostics/fault.js";
import { offerRowSpans } from "../../../base/text/rows.js";
import { Text } from "../../../base/text/text.js";
import { isoDate } from "../../../machine/values/date.js";
import { DateCell, Numeral, type Datum } from "../../../machine/values/datum.js";
import { isoTime, NO_OFFSET } from "../../../machine/values/time.js";
import { composed } from "../accents.js";
import { bytesOf } from "../content.js";
import type { Found } from "../found.js";
import { LIMITS, tooLarge } from "../limits.js";
import { refuse, type Reading } from "../reading.js";
import { refuseIfKey } from "../withheld.js";
import type { Sheet } from "./datum.js";
import { objectText, offerSheets } from "./offered.js";
import { rowSpans } from "./spans.js";

const MOST_UNPACKED = 2 * LIMITS.tableBytes;

export async function parquetSheets(file: Found, _fields: unknown, reading: Reading): Promise<Sheet[]> {
  const { path } = file;
  const bytes = await bytesOf(file, reading, LIMITS.tableBytes);
  let size = 0;
  // One long text in a dictionary can stand for every cell.
  const onText = (text: string): void => {
    if ((size += text.length) > LIMITS.tableBytes) throw tooLarge(`the text of ${path}`, LIMITS.tableBytes, "bytes");
    if (text.length > 60) refuseIfKey(file, text, reading);
  };
  try {
    return [await sheetOf(new Uint8Array(bytes).buffer, path, onText)];
  } catch (thrown) {
    if (thrown instanceof Fault) throw thrown;
    return refuse("input/unreadable", `cannot read ${path} as Parquet: ${(thrown as Error).message}`);
  }
}

/** JSON Lines. */
export async function parquetText(file: Found, reading: Reading): Promise<Text> {
  const sheets = await parquetSheets(file, undefined, reading);
  const lines = sheets.flatMap((sheet) => sheet.rows.map((row) => `${objectText(sheet, row).toString()}\n`));
  const text = Text.of(lines.join(""), { path: file.path, line: 1 });
  offerRowSpans(text.source, () => rowSpans(text.toString(), "jsonl"));
  offerSheets(text, reading.options, () => sheets, objectText);
  return text;
}

async function sheetOf(file: ArrayBuffer, path: string, onText: (text: string) => void): Promise<Sheet> {
  const metadata = parquetMetadata(file);
  const chunks = metadata.row_groups.flatMap(({ columns }) => columns.flatMap((one) => one.meta_data ?? []));
  const total = (amounts: readonly bigint[]): number => amounts.reduce((sum, amount) => sum + Number(amount), 0);
  if (total(metadata.row_groups.map((group) => group.num_rows)) > LIMITS.rows)
    throw tooLarge(path, LIMITS.rows, "rows");
  if (total(chunks.map((chunk) => chunk.num_values)) > LIMITS.cells) throw tooLarge(path, LIMITS.cells, "cells");
  if (total(chunks.map((chunk) => chunk.total_uncompressed_size)) > MOST_UNPACKED) throw tooMuch(path);

  const { children } = parquetSchema(metadata);
  const readers = children.map((column) => columnReader(column, onText));
  // The library would round a decimal to a float.
  const isDecimal = new Set(children.map(({ element }) => element).filter((one) => one.converted_type === "DECIMAL"));
  const schema = metadata.schema.map((one) => (isDecimal.has(one) ? withoutType(one) : one));
  const options = {
    file,
    metadata: { ...metadata, schema },
    compressors: metered(path),
    parsers: PARSERS,
    utf8: false,
  };
  const columns = children.map(({ element }) => element.name);
  const rows = (await parquetReadObjects(options)).map((object, at) => {
    return { row: at + 1, line: at + 1, cells: readers.map((read, column) => read(object[columns[column] ?? ""])) };
  });
  return { path, columns: columns.map(composed), rows, mayGroupWithPoints: false, isJson: true };
}

function withoutType(element: SchemaElement): SchemaElement {
  const plain = { ...element };
  delete plain.converted_type;
  delete plain.logical_type;
  return plain;
}

const tooMuch = (path: string): Fault => tooLarge(`the data inside ${path}`, MOST_UNPACKED, "bytes");

/** None gives more than the length that its page states. */
const BOUNDED: Compressors = {
  ...compressors,
  GZIP: (input, length) => gunzipSync(input, { maxOutputLength: length + 1 }),
  BROTLI: (input, length) => brotliDecompressSync(input, { maxOutputLength: length + 1 }),
  ZSTD: (input, length) => decompressZstd(input, new Uint8Array(length)),
};

/** A page can claim more than the file's summary admits to. */
function metered(path: string): Compressors {
  let size = 0;
  const counting = Object.entries(BOUNDED).map(([codec, decompress]) => [
    codec,
    (input: Uint8Array, length: number): Uint8Array => {
      if ((size += length) > MOST_UNPACKED) throw tooMuch(path);
      return decompress(input, length);
    },
  ]);
  return Object.fromEntries(counting) as Compressors;
}

const BILLION = 1_000_000_000n;

function timeAt(nanoseconds: bigint, offset: number): string {
  const part = ((nanoseconds % BILLION) + BILLION) % BILLION;
  return isoTime({ kind: "time", items: [Number((nanoseconds - part) / BILLION), Number(part), offset] });
}

const PARSERS = {
  timestampFromMilliseconds: (count: bigint) => new DateCell(timeAt(count * 1_000_000n, 0)),
  timestampFromMicroseconds: (count: bigint) => new DateCell(timeAt(count * 1_000n, 0)),
  timestampFromNanoseconds: (count: bigint) => new DateCell(timeAt(count, 0)),
  dateFromDays: (days: number) => new DateCell(isoDate(days)),
};

const NANOSECONDS = { MILLIS: 1_000_000n, MICROS: 1_000n, NANOS: 1n };

function columnReader({ element }: SchemaTree, onText: (text: string) => void): (value: unknown) => Datum {
  const { logical_type: logical, converted_type: converted, type, scale = 0 } = element;
  return (value) => {
    if (value === null || value === undefined) return null;
    if (converted === "DECIMAL") return decimal(value as Uint8Array | number | bigint, scale);
    if (logical?.type === "TIME")
      return timeAt(BigInt(value as bigint) * NANOSECONDS[logical.unit], NO_OFFSET).slice(11);
    if (value instanceof DateCell && logical?.type === "TIMESTAMP" && !logical.isAdjustedToUTC)
      return new DateCell(value.iso.slice(0, -1));
    if (type !== "FLOAT" || typeof value !== "number") return datumOf(value, onText);
    // 0.1 in 32 bits is 0.10000000149011612 in 64.
    const shortest = [6, 7, 8, 9]
      .map((digits) => Number(value.toPrecision(digits)))
      .find((one) => Math.fround(one) === value);
    return datumOf(shortest, onText);
  };
}

function decimal(value: Uint8Array | number | bigint, scale: number): Numeral {
  const whole =
    value instanceof Uint8Array
      ? BigInt.asIntN(value.length * 8, BigInt(`0x0${Buffer.from(value).toString("hex")}`))
      : BigInt(value);
  if (scale > 100) return new Numeral(`${whole}e-${scale}`);
  const digits = String(whole < 0n ? -whole : whole).padStart(scale + 1, "0");
  return new Numeral(
    `${whole < 0n ? "-" : ""}${scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits}`,
  );
}

function datumOf(value: unknown, onText: (text: string) => void): Datum {
  // pandas writes a missing number as NaN.
  if (value === undefined || value === null || Number.isNaN(value)) return null;
  if (typeof value === "boolean" || value instanceof DateCell) return value;
  if (typeof value === "bigint" || (typeof value === "number" && Number.isFinite(value)))
    return new Numeral(String(value));
  if (Array.isArray(value)) return value.map((item) => datumOf(item, onText));
  if (typeof value === "object" && !(value instanceof Uint8Array))
    return new Map(Object.entries(value).map(([key, item]) => [composed(key), datumOf(item, onText)]));
  const text =
    value instanceof Uint8Array
      ? Buffer.from(value).toString(isUtf8(value) ? "utf8" : "base64")
      : String(value as string | number);
  onText(text);
  return composed(text);
}
