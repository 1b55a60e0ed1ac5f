import { basename } from "node:path";
import PostalMime, { decodeWords, type Attachment, type Email } from "postal-mime";
import { Fault } from "../../../base/diagnostics/fault.js";
import { Text } from "../../../base/text/text.js";
import { bytesOf, cleaned, isBinaryFile } from "../content.js";
import { looselyDecoded } from "../encoding.js";
import type { Found } from "../found.js";
import { extensionOf } from "../formats.js";
import { LIMITS, tooLarge } from "../limits.js";
import { refuse, type Reading } from "../reading.js";
import { isCredentialFile } from "../secrets.js";
import { unlessKey } from "../withheld.js";
import { documentText, joined, type Document } from "./documents.js";
import { converted } from "./markdown.js";
import { hasUsableText } from "./usable.js";

const HEADERS = ["From", "To", "Cc", "Bcc", "Date", "Subject"];

/** For an attachment whose name has no extension. */
const EXTENSIONS = new Map([
  ["application/pdf", "pdf"],
  ["application/vnd.openxmlformats-officedocument.wordprocessingml.document", "docx"],
  ["application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "xlsx"],
  ["image/png", "png"],
  ["image/jpeg", "jpg"],
  ["message/rfc822", "eml"],
  ["text/csv", "csv"],
  ["text/html", "html"],
]);

/** A picture within the message that has fewer bytes than this is a logo. */
const LOGO = 10_000;

/** A message's headers and body, and then the text of each attachment, whose path is the message's and its own name. */
export async function mailText(file: Found, reading: Reading): Promise<Text> {
  const { path, content } = file;
  if (reading.depth > LIMITS.mailDepth) throw tooLarge(path, LIMITS.mailDepth, "messages within one another");
  const source = asSent(
    content.kind === "held" ? Buffer.from(content.text) : await bytesOf(file, reading, LIMITS.mailBytes),
  );
  if (source.length === 0) return Text.of("");
  const mail = await PostalMime.parse(source, { forceRfc822Attachments: true }).catch(({ message }: Error) =>
    refuse("input/unreadable", `${path} is damaged, or is not a mail message (${message})`),
  );
  const headers = HEADERS.flatMap((name) =>
    mail.headers.flatMap(({ key, value }) =>
      key === name.toLowerCase() ? [`${name}: ${mended(decodeWords(value)).replace(/\s+/g, " ")}`] : [],
    ),
  );
  if (headers.length === 0)
    refuse(
      "input/unreadable",
      `${path} is not a mail message, since it has no sender, date or subject`,
      "`--input-format text` reads it as it is",
    );
  const names = namesOf(mail.attachments);
  const listed = names.length > 0 ? [`Attachments: ${names.join(", ")}`] : [];
  const body = cleaned(`${[...headers, ...listed].join("\n")}\n\n${await bodyOf(mail, path, reading)}`).trimEnd();
  if (body.includes("\uFFFD")) reading.omit("characters that are not in the declared encoding", path);
  const documents: Document[] = [
    { path, text: mail.html ? converted(`${body}\n\n`, path) : Text.of(`${body}\n\n`, { path }) },
  ];
  const within = reading.within();
  let size = 0;
  for (const [at, attachment] of mail.attachments.entries()) {
    reading.stopIfInterrupted();
    const own = `${path}/${names[at]}`;
    const text = await attachmentText(attachment, own, within);
    if ((size += text?.size ?? 0) > LIMITS.bytes) throw tooLarge(`the text of ${path}`, LIMITS.bytes, "bytes");
    if (text)
      documents.push({ path: own, text: Text.of(`Attachment: ${names[at]}\n\n`, { path: own }) }, { path: own, text });
  }
  return joined(documents);
}

/** The parser finds no headers after a byte-order mark, and only one if lines end in CR alone. */
function asSent(saved: Buffer): Uint8Array {
  const bytes = saved.subarray(saved.toString("utf8", 0, 3) === "\uFEFF" ? 3 : 0);
  return bytes.includes("\n") ? bytes : bytes.map((byte) => (byte === 0x0d ? 0x0a : byte));
}

/** A reader is shown the HTML, and only that has a message's tables and struck words. */
async function bodyOf({ html, text = "" }: Email, path: string, reading: Reading): Promise<string> {
  if (!html) return mended(text);
  if (html.length > LIMITS.markupBytes) throw tooLarge(`the HTML inside ${path}`, LIMITS.markupBytes, "bytes");
  const markdown = (await import("./html/html.js")).htmlMarkdown(mended(html), path, reading);
  return hasUsableText(markdown) ? markdown : mended(text);
}

/** The parser uses Node's decoder, which in some versions reads windows-1252's € and curly quotes as control codes. */
function mended(text: string): string {
  return text.replace(/[\x80-\x9F]/g, (code) => looselyDecoded(Buffer.from(code, "latin1"), "windows-1252"));
}

/** Each is one plain name, and no two are alike. */
function namesOf(attachments: readonly Attachment[]): string[] {
  const taken = new Set<string>();
  return attachments.map(({ filename, mimeType }, at) => {
    const given = basename((filename ?? "").replaceAll("\\", "/")).replace(/\p{C}/gu, "") || "attachment";
    const extension = extensionOf(given) === "" ? EXTENSIONS.get(mimeType) : undefined;
    const name = extension === undefined ? given : `${given}.${extension}`;
    const unique = taken.has(name) ? `${at + 1}-${name}` : name;
    taken.add(unique);
    return unique;
  });
}

/** One that cannot be read is listed, as a file in a folder is, and does not stop the rest. */
async function attachmentText(attachment: Attachment, path: string, reading: Reading): Promise<Text | undefined> {
  const bytes = Buffer.from(new Uint8Array(attachment.content as ArrayBuffer));
  const file: Found = { path, content: { kind: "bytes", bytes }, isNamed: false };
  const skipped = (why: Parameters<Reading["skip"]>[1]): undefined => {
    reading.skip(path, why);
    return undefined;
  };
  if (isCredentialFile(path) || isCredentialFile(attachment.filename ?? "")) return skipped("credential");
  if (attachment.related && attachment.mimeType.startsWith("image/") && bytes.length < LOGO) return skipped("empty");
  if (await isBinaryFile(path, bytes, reading)) return skipped("binary");
  try {
    const text = await unlessKey(file, reading, () => documentText(file, reading));
    if (text && hasUsableText(text.toString())) return text;
    if (!reading.isSkipped(path)) reading.skip(path, "empty");
  } catch (thrown) {
    if (!(thrown instanceof Fault) || !/^input\/(?!too-large|ocr)/.test(thrown.diagnostic.code)) throw thrown;
    reading.warn("input/unread", `not read: ${thrown.diagnostic.message}`, thrown.diagnostic.hint);
  }
  return undefined;
}
