import { describe, expect, test } from "vitest";
import { docxOf, paragraph, wordXml } from "./office.js";
import { errorsFrom, read, TEXT, valueFrom } from "./reading.js";

describe("text with form feeds", () => {
  test("has pages", async () => {
    const program = 'let main doc = locate "clause" doc |> andThen origin';
    expect(await valueFrom(program, { "a.txt": "one\n\f\fthe\nclause" })).toMatchObject({ page: 3, line: 3 });
  });

  test("of page numbers alone is not usable, but a list of numbers is", async () => {
    expect(await errorsFrom(TEXT, { "a.txt": "\f\n 1\n\f- 2 -\fPage 3 of 4\n\f\f" })).toEqual([
      "no usable text in a.txt",
    ]);
    expect(await valueFrom(TEXT, { "a.txt": "1\n2\n" })).toBe("1\n2\n");
  });
});

describe("HTML", () => {
  const markdownOf = (html) => valueFrom(TEXT, { "a.html": html });

  test("becomes Markdown, without its scripts and styles", async () => {
    const html =
      "<head><title>t</title><style>p{}</style></head><body><h2>Fees &amp; <b>dues</b></h2><script>x()</script>" +
      "<p>Pay <a href=u>$10</a><sup>2</sup>, not <del>$9</del>.<ul><li>one<li>two</ul><pre># a\n ```</pre></body>after";
    expect(await markdownOf(html)).toBe(
      "## Fees & dues\n\nPay $10^2, not ~~$9~~.\n\n- one\n- two\n\n````\n# a\n ```\n````\n\nafter\n",
    );
  });

  test("a table keeps each cell under its header", async () => {
    const html = "<table><tr><th>a<th>b<th>c<tr><td rowspan=2>x|y<td colspan=2><p>p<p>q<tr><td>1<td>2</table>";
    expect(await markdownOf(html)).toBe("| a | b | c |\n| --- | --- | --- |\n| x\\|y | p q |  |\n| x\\|y | 1 | 2 |\n");
  });

  test.each(["<div>", "<table><tr><td>"])("nesting of %s past the limit is refused, not cut short", async (tags) => {
    expect(await errorsFrom(TEXT, { "a.html": `${tags.repeat(3000)}x` })).toEqual([
      "a.html is over the limit of 500 levels of nesting",
    ]);
  });
});

describe("Word", () => {
  const level = (at, format, text, more = "") =>
    `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="${format}"/>${more}<w:lvlText w:val="${text}"/></w:lvl>`;
  const item = (at, id = 1) => `<w:numPr><w:ilvl w:val="${at}"/><w:numId w:val="${id}"/></w:numPr>`;
  const PARTS = {
    "numbering.xml": wordXml(
      "numbering",
      `<w:abstractNum w:abstractNumId="0">${level(0, "upperRoman", "Article %1", '<w:pStyle w:val="Article"/>')}` +
        `${level(1, "decimal", "%1.%2", "<w:isLgl/>")}${level(2, "lowerLetter", "(%3)")}</w:abstractNum>` +
        `<w:abstractNum w:abstractNumId="1">${level(0, "bullet", "o")}</w:abstractNum>` +
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="1"/></w:num>' +
        '<w:num w:numId="3"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride></w:num>',
    ),
    "styles.xml": wordXml(
      "styles",
      '<w:style w:type="paragraph" w:styleId="Article"><w:name w:val="Article"/>' +
        '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr><w:outlineLvl w:val="0"/></w:pPr></w:style>',
    ),
  };

  test("clauses have the numbers that Word shows", async () => {
    const article = '<w:pStyle w:val="Article"/>';
    const body = [
      ["Fees", article],
      ["Due", item(1)],
      ["monthly", item(2)],
      ["An aside."],
      ["in euros", item(2)],
      ["a bullet", item(0, 2)],
      ["Term", article],
      ["Notice", item(1)],
      ["written", item(2)],
      ["Annex", item(0, 3)],
      ["Last", item(0, 3)],
    ].map(([text, properties]) => paragraph(text, properties));
    expect((await valueFrom(TEXT, { "a.docx": docxOf(body.join(""), PARTS) })).trim().split("\n\n")).toEqual([
      "# Article I Fees",
      "1.1 Due",
      "(a) monthly",
      "An aside.",
      "(b) in euros",
      "- a bullet",
      "# Article II Term",
      "2.1 Notice",
      "(a) written",
      "Article IX Annex",
      "Article X Last",
    ]);
  });

  test("tracked changes count as accepted, and what is not text is listed", async () => {
    const changed =
      "<w:p><w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:ins><w:r><w:t>new &lt;b&gt;</w:t></w:r></w:ins></w:p>";
    const parts = { "media/a.png": "x", "footer1.xml": wordXml("ftr", paragraph("Draft")) };
    expect(await read(TEXT, { "a.docx": docxOf(changed, parts) })).toMatchObject({
      value: "new <b>\n",
      warnings: ["not read: 1 picture and page headers or footers in a.docx"],
    });
  });

  test("a damaged file is an error, and one that unpacks to too much is refused unopened", async () => {
    expect((await errorsFrom(TEXT, { "a.docx": "plain" }))[0]).toMatch(/^a.docx is damaged, locked/);
    const archive = docxOf(" ".repeat(51e6));
    expect(await errorsFrom(TEXT, { "a.docx": archive })).toEqual(["the XML inside a.docx is over the limit of 50 MB"]);
  });
});
