import { expect, test } from "vitest";
import { at, pdfOf } from "./drawn.js";
import { errorsFrom, PATHS, read, TEXT, valueFrom } from "./reading.js";

const HEAD = "From: Ann <ann@example.org>\r\nSubject: Fees\r\n";

const part = (type, content, name?) =>
  `--b\r\nContent-Type: ${type}\r\nContent-Transfer-Encoding: base64\r\n` +
  `${name ? `Content-Disposition: attachment; filename="${name}"\r\n` : ""}\r\n${Buffer.from(content).toString("base64")}\r\n`;

const multipart = (kind, ...parts) =>
  `${HEAD}Content-Type: multipart/${kind}; boundary=b\r\n\r\n${parts.join("")}--b--\r\n`;

test("a message is its main headers and its body, each decoded", async () => {
  const message =
    "Received: by a\r\nSubject: =?utf-8?q?Caf=C3=A9?=\r\n fees\r\nDate: Mon, 3 Jun 2024 23:30:00 -0700\r\nFrom: ann@example.org\r\n" +
    "Content-Type: text/plain; charset=windows-1252\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\nIt is =805 a=\r\n day.\r\n";
  expect(await valueFrom(TEXT, { "a.eml": message })).toBe(
    "From: ann@example.org\nDate: Mon, 3 Jun 2024 23:30:00 -0700\nSubject: Café fees\n\nIt is €5 a day.\n\n",
  );
});

test.each(["\n", "\r", "\r\n"])("a byte-order mark and line ends of %j make no difference", async (end) => {
  const message = ["\uFEFFFrom: ann@example.org", "Subject: Fees", "", "Paid.", ""].join(end);
  expect(await valueFrom(TEXT, { "a.eml": message })).toBe("From: ann@example.org\nSubject: Fees\n\nPaid.\n\n");
});

test("of two forms of the body, the one that a reader is shown is read", async () => {
  const message = multipart("alternative", part("text/plain", "Pay 3060."), part("text/html", "Pay <s>30</s>60."));
  expect(await valueFrom(TEXT, { "a.eml": message })).toMatch(/Fees\n\nPay ~~30~~60\.\n\n$/);
});

test("attachments are read in their own formats, and know their paths and pages", async () => {
  const pdf = pdfOf([at(50, 600, "Cover."), at(50, 600, "Notice is 45 days.")]);
  const forwarded = multipart("mixed", part("text/plain", "Below."), part("application/pdf", pdf, "../terms"));
  const message = multipart("mixed", part("text/plain", "See this."), part("message/rfc822", forwarded, "old.eml"));
  const program = 'let main doc = locate "45 days" doc |> andThen origin';
  expect(await read(program, { saved: message }, { format: "eml" })).toMatchObject({
    value: { file: "saved/old.eml/terms.pdf", page: 2 },
    warnings: [],
  });
});

test("an attachment that is secret, binary or damaged is listed, and the rest is read", async () => {
  const attachments = [
    part("text/plain", "TOKEN=1", "prod.env"),
    part("application/zip", new Uint8Array(99), "a.zip"),
    part("application/pdf", "no", "b.pdf"),
    part("text/plain", "one", "c.txt"),
    part("text/plain", "two", "c.txt"),
  ];
  const { value, warnings } = await read(TEXT, { "a.eml": multipart("mixed", ...attachments) });
  expect(value).toMatch(/5-c.txt\n\nAttachment: c.txt\n\none\nAttachment: 5-c.txt\n\ntwo$/);
  expect(warnings).toEqual([
    "not read (credentials): a.eml/prod.env",
    "not read (binary): a.eml/a.zip",
    "not read: a.eml/b.pdf is damaged, or is not a PDF",
  ]);
});

test("a mailbox is a File for each message, and a body's own lines do not split it", async () => {
  const start = "From ann@example.org Mon Jun  3 09:30:00 2024\n";
  const files = { "a.mbox": `${start}${HEAD}\n>From now.\n\nFrom here on\nNote: more\n\n${start}${HEAD}\nSecond.\n` };
  expect(await valueFrom(PATHS, files)).toEqual(["a.mbox/1.eml", "a.mbox/2.eml"]);
  expect(await valueFrom(TEXT, files)).toContain("\nFrom now.\n\nFrom here on\nNote: more\n\nFrom: Ann");
});

test("what is not mail, or is nested past the limit, is refused", async () => {
  const nested = `${HEAD}Content-Type: message/rfc822\r\n\r\n`.repeat(30) + HEAD;
  expect(await errorsFrom(TEXT, { "a.eml": "Dear Ann,\n\nHello.", "b.mbox": HEAD, "c.eml": nested })).toEqual([
    "a.eml is not a mail message, since it has no sender, date or subject",
    'b.mbox is not a mailbox, since it does not start with a "From " line',
    expect.stringMatching(/^c.eml.* is over the limit of 20 messages within one another$/),
  ]);
});
