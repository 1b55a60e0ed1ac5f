import { composed } from "./accents.js";
import { createReadStream } from "node:fs";
import { open, readFile } from "node:fs/promises";
import { addAbortSignal, type Readable } from "node:stream";
import { decoded, encodingFlag, encodingOf, looselyDecoded } from "./encoding.js";
import type { Content } from "./found.js";
import type { Found } from "./found.js";
import { extensionOf, formatOf, readerOf } from "./formats.js";
import { LIMITS, tooLarge } from "./limits.js";
import { refuse, unreadable, type Reading } from "./reading.js";
import { refuseIfKey } from "./withheld.js";

/** As much of a file as git looks at to call it binary. */
const HEAD = 8_000;

/** Compressed data has five times this share of control characters. Text may have a stray one or two. */
const BINARY_SHARE = 0.02;

/** It can be read only once, and a caller may need it as a table and then as text. */
let standardInput: Promise<Buffer> | undefined;

/** Leaves out the binaries, and refuses too large an input, before any file is read in full. */
export async function withinLimit(files: readonly Found[], most: number, reading: Reading): Promise<Found[]> {
  const kept: Found[] = [];
  let total = 0;
  for (const file of files) {
    reading.stopIfInterrupted();
    const { path, content } = file;
    const format = formatOf(path, reading.options.format);
    if (content.kind === "file" && !readerOf(format).isBinary) {
      const head = await headOf(content.real).catch((thrown: unknown) => Promise.reject(unreadable(path, thrown)));
      if (await isBinaryFile(path, head, reading)) {
        if (file.isNamed) refuseBinary(path);
        reading.skip(path, "binary");
        continue;
      }
    }
    // Little of a picture is text, and a folder may hold any number of them.
    if (format !== "image") total += sizeOf(content);
    if (total > most) throw tooLarge(files.length === 1 ? path : `the input, up to ${path},`, most, "bytes");
    kept.push(file);
  }
  return kept;
}

/** Whether a file's first bytes show that it is binary, although its format is text. */
export async function isBinaryFile(path: string, bytes: Buffer, { options }: Reading): Promise<boolean> {
  if (readerOf(formatOf(path, options.format)).isBinary) return false;
  return isBinary(bytes.subarray(0, HEAD), await encodingOf(bytes, path, options));
}

function sizeOf(content: Content): number {
  if (content.kind === "stream") return 0;
  return content.kind === "file" ? content.size : content.kind === "held" ? content.text.length : content.bytes.length;
}

export async function bytesOf(
  { path, content }: Found,
  reading: Reading,
  most: number = LIMITS.bytes,
): Promise<Buffer> {
  if (content.kind === "held") return refuse("input/format", `${path} was given as text, but its format is binary`);
  if (sizeOf(content) > most) throw tooLarge(path, most, "bytes");
  if (content.kind === "bytes") return content.bytes;
  const { signal } = reading.options;
  const drained = async (stream: Readable): Promise<Buffer> => {
    const parts: Buffer[] = [];
    let size = 0;
    for await (const part of (signal ? addAbortSignal(signal, stream) : stream) as AsyncIterable<Buffer>) {
      if ((size += part.length) > most) throw tooLarge(path, most, "bytes");
      parts.push(part);
    }
    return Buffer.concat(parts);
  };
  try {
    if (content.kind === "file") return await readFile(content.real, { signal });
    return await (content.real ? drained(createReadStream(content.real)) : (standardInput ??= drained(process.stdin)));
  } catch (thrown) {
    reading.stopIfInterrupted();
    throw unreadable(path, thrown);
  }
}

export async function textOf(file: Found, reading: Reading, most: number = LIMITS.bytes): Promise<string> {
  const { path, content } = file;
  if (content.kind === "held") {
    if (content.text.length > most) throw tooLarge(path, most, "bytes");
    return cleaned(content.text);
  }
  const bytes = await bytesOf(file, reading, most);
  const encoding = await encodingOf(bytes, path, reading.options);
  if (content.kind !== "file" && isBinary(bytes.subarray(0, HEAD), encoding)) refuseBinary(path);
  const text = cleaned(decoded(bytes, path, encoding));
  refuseIfKey(file, text, reading);
  return text;
}

/** Takes away the differences that come only from the system on which a text was saved. */
export function cleaned(text: string): string {
  const unix = text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  return composed(unix.startsWith("\uFEFF") ? unix.slice(1) : unix);
}

async function headOf(real: string): Promise<Buffer> {
  const handle = await open(real);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(HEAD), 0, HEAD, 0);
    return buffer.subarray(0, bytesRead);
  } finally {
    await handle.close();
  }
}

function isBinary(head: Buffer, encoding: string): boolean {
  const text = looselyDecoded(head, encoding);
  // oxlint-disable-next-line no-control-regex
  const controls = text.match(/[\x00-\x06\x0E-\x1A]/g)?.length ?? 0;
  return controls > Math.max(2, text.length * BINARY_SHARE);
}

function refuseBinary(path: string): never {
  const extension = extensionOf(path);
  const hint = /^(xls[xmb]?|ods|numbers)$/.test(extension)
    ? "save it as .xlsx or as CSV UTF-8"
    : /^(doc|odt|pages|pptx?|epub)$/.test(extension)
      ? "save it as .docx or PDF"
      : `for UTF-16 text give ${encodingFlag(path, "utf-16le")}, and for a PDF or Word file \`--input-format pdf\` or \`docx\``;
  return refuse("input/binary", `${path} is binary, not text`, hint);
}
