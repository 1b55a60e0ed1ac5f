import { extname } from "node:path";
import { listed } from "../../base/diagnostics/wording.js";
import type { Text } from "../../base/text/text.js";
import type { Found } from "./found.js";
import { refuse, type Reading } from "./reading.js";
import type { Sheet } from "./tables/datum.js";

export type TextReader = (file: Found, reading: Reading) => Promise<Text>;

/** `fields` is absent when the rows need not be records, and empty when any columns will do. */
export type SheetReader = (file: Found, fields: readonly string[] | undefined, reading: Reading) => Promise<Sheet[]>;

export interface Reader {
  /** The format's own name is one too. */
  readonly extensions?: readonly string[];
  /** Its bytes are not text in any one encoding, so it is never passed over as a binary. */
  readonly isBinary?: true;
  readonly isTable?: true;
  /** For a `main` that takes Text or [File]. */
  readonly text: () => Promise<TextReader>;
  /** For a file that holds others, each of which is then a File of its own. */
  readonly members?: () => Promise<(file: Found, reading: Reading) => Promise<Found[]>>;
  /** For a `main` that takes rows. */
  readonly sheets?: () => Promise<SheetReader>;
}

const plain = async (): Promise<TextReader> => (await import("./documents/plain.js")).plainText;

/** Every input format. A reader, with its library, is loaded when a file needs it. */
const READERS = {
  text: { extensions: ["txt"], text: plain },
  markdown: { extensions: ["md", "mdx"], text: plain },
  html: { extensions: ["htm"], text: async () => (await import("./documents/html/html.js")).htmlText },
  pdf: { isBinary: true, text: async () => (await import("./documents/pdf/pdf.js")).pdfText },
  docx: { isBinary: true, text: async () => (await import("./documents/word/docx.js")).docxText },
  image: {
    extensions: ["png", "jpg", "jpeg"],
    isBinary: true,
    text: async () => (await import("./documents/scan/image.js")).imageText,
  },
  eml: { isBinary: true, text: async () => (await import("./documents/mail.js")).mailText },
  mbox: {
    isBinary: true,
    text: async () => (await import("./documents/mbox.js")).mboxText,
    members: async () => (await import("./documents/mbox.js")).messagesOf,
  },
  csv: { isTable: true, text: plain },
  tsv: { extensions: ["tab"], isTable: true, text: plain },
  json: { isTable: true, text: plain },
  jsonl: { extensions: ["ndjson"], isTable: true, text: plain },
  xlsx: {
    extensions: ["xlsm"],
    isBinary: true,
    isTable: true,
    text: async () => (await import("./tables/xlsx/xlsx.js")).xlsxText,
    sheets: async () => (await import("./tables/xlsx/xlsx.js")).xlsxSheets,
  },
  parquet: {
    isBinary: true,
    isTable: true,
    text: async () => (await import("./tables/parquet.js")).parquetText,
    sheets: async () => (await import("./tables/parquet.js")).parquetSheets,
  },
} satisfies Record<string, Reader>;

export type Format = keyof typeof READERS;

export const FORMATS = Object.keys(READERS) as Format[];

export function readerOf(format: Format): Reader {
  return READERS[format];
}

function named(name: string): Format | undefined {
  return FORMATS.find((format) => format === name || readerOf(format).extensions?.includes(name));
}

export function extensionOf(path: string): string {
  return extname(path).slice(1).toLowerCase();
}

export function formatOf(path: string, chosen: string | undefined): Format {
  if (chosen === undefined) return named(extensionOf(path)) ?? "text";
  const hint = `the formats are ${listed(FORMATS, "and")}`;
  return named(chosen.toLowerCase()) ?? refuse("input/format", `there is no input format \`${chosen}\``, hint);
}

export function isTable(format: Format): boolean {
  return readerOf(format).isTable === true;
}
