import type { Text } from "../../../base/text/text.js";
import { bytesOf } from "../content.js";
import type { Found } from "../found.js";
import { LIMITS, tooLarge } from "../limits.js";
import { refuse, type Reading } from "../reading.js";
import { documentText, joined, type Document } from "./documents.js";

/** A line of a body may start with "From " too, but it has no time in it and no header after it. */
const SEPARATOR = /^(?:\xEF\xBB\xBF)?From [^\n]{0,400}\d\d:\d\d[^\n]{0,60}\n(?=[!-9;-~]{1,200}:)/gm;

/** Each message of a mailbox, as a file of its own. */
export async function messagesOf(file: Found, reading: Reading): Promise<Found[]> {
  const { path, content, isNamed } = file;
  // Each message has its own encoding, so the bytes are kept as they are.
  const box = (content.kind === "held" ? Buffer.from(content.text) : await bytesOf(file, reading)).toString("latin1");
  const [before = "", ...messages] = box.split(SEPARATOR, LIMITS.files + 2);
  if (/\S/.test(before))
    refuse(
      "input/unreadable",
      `${path} is not a mailbox, since it does not start with a "From " line`,
      "for one message, give `--input-format eml`",
    );
  if (messages.length > LIMITS.files) throw tooLarge(path, LIMITS.files, "messages");
  return messages.map((message, at) => {
    const bytes = Buffer.from(message.replace(/^>(>*From )/gm, "$1"), "latin1");
    return { path: `${path}/${at + 1}.eml`, content: { kind: "bytes", bytes }, isNamed };
  });
}

/** For a mailbox that is itself attached to a message. */
export async function mboxText(file: Found, reading: Reading): Promise<Text> {
  const documents: Document[] = [];
  for (const message of await messagesOf(file, reading))
    documents.push({ path: message.path, text: await documentText(message, reading.within()) });
  return joined(documents);
}
