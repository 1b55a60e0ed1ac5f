import { Fault } from "../../../base/diagnostics/fault.js";
import { asWholeFile } from "../../../base/text/extent.js";
import { Text } from "../../../base/text/text.js";
import { withinLimit } from "../content.js";
import type { Found } from "../found.js";
import { formatOf, readerOf } from "../formats.js";
import { LIMITS, tooLarge } from "../limits.js";
import { refuse, some, type Reading } from "../reading.js";
import { refuseIfKey, unlessKey } from "../withheld.js";
import { hasUsableText } from "./usable.js";

export interface Document {
  readonly path: string;
  readonly text: Text;
}

/** The files that have text. There is at least one. */
export function readDocuments(files: readonly Found[], reading: Reading): Promise<Document[]> {
  return documentsOf(files, reading).finally(() => reading.end());
}

async function documentsOf(files: readonly Found[], reading: Reading): Promise<Document[]> {
  const documents: Document[] = [];
  const empty: string[] = [];
  let size = 0;
  const add = async (file: Found, own: Reading): Promise<void> => {
    reading.stopIfInterrupted();
    try {
      const membersOf = await readerOf(formatOf(file.path, own.options.format)).members?.();
      const members = (await membersOf?.(file, own)) ?? [];
      for (const member of members) await add(member, own.within());
      const text = members.length > 0 ? undefined : await unlessKey(file, own, () => documentText(file, own));
      if (text === undefined) return;
      if (hasUsableText(text.toString())) documents.push({ path: file.path, text });
      else if (!reading.isSkipped(file.path)) empty.push(file.path);
      size += text.size;
    } catch (thrown) {
      if (!(thrown instanceof Fault) || reading.options.signal?.aborted || size > LIMITS.bytes) throw thrown;
      reading.reject(thrown.diagnostic);
    }
    // A compressed file can hold more text than it has bytes.
    if (size > LIMITS.bytes) throw tooLarge("the text of the input", LIMITS.bytes, "bytes");
  };
  for (const file of await withinLimit(files, LIMITS.bytes, reading)) await add(file, reading);
  if (documents.length === 0 && reading.errors.length === 0)
    refuse("input/no-text", `no usable text in ${empty.length > 0 ? some(empty) : "the input"}`);
  for (const path of empty) reading.skip(path, "empty");
  return documents;
}

export async function documentText(file: Found, reading: Reading): Promise<Text> {
  const read = await readerOf(formatOf(file.path, reading.options.format)).text();
  const text = await read(file, reading);
  // A key may show only once a file is converted.
  if (text.source.origin?.line === undefined) refuseIfKey(file, text.toString(), reading);
  return asWholeFile(text);
}

/** Each file starts on a line of its own. */
export function joined(documents: readonly Document[]): Text {
  const newline = Text.of("\n");
  const needsNewline = (text: Text, at: number): boolean =>
    at < documents.length - 1 && !text.toString().endsWith("\n");
  return Text.join(documents.flatMap(({ text }, at) => (needsNewline(text, at) ? [text, newline] : [text])));
}
