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

  test.each([
    ["<style>.old{text-decoration:line-through}</style><span class=old>30 <b>full</b></span>60", "~~30 full~~60"],
    [
      "<style>p>i{vertical-align:super}</style><p>10<i>6</i> and H<span style='vertical-align:sub'>2</span>O",
      "10^6 and H_2O",
    ],
    ["x<sup>n+<i>1</i></sup>, 2<sup>nd</sup>, 5<sup>1</sup>0", "x^(n+1), 2nd, 5^1 0"],
    ["<del><p>one<p>two</del>", "~~one~~\n\n~~two~~"],
    ["<style>#a{display:block} p{display:none} @media print{b{display:none}}</style><p id=a><b>kept</b>", "kept"],
    ["<style>b{display:inline!important}</style><b style=display:none>kept</b>", "kept"],
    ["<div style=font-size:0><p style=font-size:9pt>kept</div>", "kept"],
    ["<input type=checkbox>Yes <input type=radio checked>No <input type=hidden value=x>", "☐ Yes ☒ No"],
    ["Term: <select><option>6<option selected>12</select> <input value=months>", "Term: 12 months"],
    ["<ruby>漢字<rp>[<rt>かんじ<rp>]</ruby>", "漢字(かんじ)"],
    ["5 <font face=Symbol>m</font>g <span style='font-family:Wingdings'>þ</span>", "5 μg ☒"],
    ["<ol style=list-style-type:lower-alpha><li>x<li value=5>y<li>z</ol>", "a. x\n\n e. y\n f. z"],
  ])("%s reads as it is shown", async (html, text) => {
    expect(await read(TEXT, { "a.html": html })).toMatchObject({ value: `${text}\n`, warnings: [] });
  });

  test.each([
    "<p hidden>700",
    "<p style='color:red; DISPLAY: none'>700",
    "<style>@media screen{.a.b{visibility:hidden}}</style><p class='b a'><b>700</b>",
    "<p style=font-size:0px>700",
  ])("%s is left out, and named", async (html) => {
    expect(await read(TEXT, { "a.html": `<p>900</p>${html}` })).toMatchObject({
      value: "900\n",
      warnings: ["not read: hidden text in a.html"],
    });
  });

  test.each([
    "<tr><th rowspan=2>Port<th colspan=2>Tons<tr><th>in<th>out",
    "<tr><td rowspan=2>Port<td colspan=2>Tons<tr><td>in<td>out",
    "<thead><tr><td>Port<td>Tons<td>Tons<tr><td><td>in<td>out<tbody>",
  ])("a header of two rows is one: %s", async (header) => {
    expect(await markdownOf(`<table>${header}<tr><td>Leith<td>5<td>6</table>`)).toBe(
      "| Port | Tons in | Tons out |\n| --- | --- | --- |\n| Leith | 5 | 6 |\n",
    );
  });

  test("cells that span rows may not multiply a small page into a vast text", async () => {
    const html = `<table><tr><td>a<td>b<tr><td rowspan=0>${"x".repeat(30_000)}${"<tr><td>1".repeat(1000)}</table>`;
    expect(await errorsFrom(TEXT, { "a.html": html })).toEqual([
      "what merged and missing cells add to a.html is over the limit of 20,000,000 characters",
    ]);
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
    const parts = { "media/a.png": "x" };
    expect(await read(TEXT, { "a.docx": docxOf(changed, parts) })).toMatchObject({
      value: "new <b>\n",
      warnings: ["not read: 1 picture in a.docx"],
    });
  });

  const run = (text, properties = "") =>
    `<w:r><w:rPr>${properties}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
  const style = (id, properties, base = "") =>
    `<w:style w:styleId="${id}"><w:name w:val="${id}"/><w:basedOn w:val="${base}"/><w:rPr>${properties}</w:rPr></w:style>`;
  const STYLES = {
    "styles.xml": wordXml(
      "styles",
      style("Cut", "<w:strike/>") +
        style("Old", "", "Cut") +
        style("Up", '<w:vertAlign w:val="superscript"/>') +
        style("Note", "<w:vanish/>"),
    ),
  };
  const field = (code, data) =>
    `<w:r><w:fldChar w:fldCharType="begin"><w:ffData>${data}</w:ffData></w:fldChar></w:r>` +
    `<w:r><w:instrText>${code}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>`;

  test.each([
    [run("14", '<w:rStyle w:val="Old"/>') + run("28 days"), "~~14~~28 days"],
    [run("a", "<w:dstrike/>") + run("b", "<w:strike/>") + run("c", '<w:strike w:val="0"/>'), "~~ab~~c"],
    [
      `<w:pPr><w:pStyle w:val="Cut"/></w:pPr>${run("gone ") + run("kept", '<w:strike w:val="false"/>')}`,
      "~~gone~~ kept",
    ],
    [run("10") + run("3", '<w:rStyle w:val="Up"/>') + run(" CO") + run("2", '<w:position w:val="-6"/>'), "10^3 CO_2"],
    [field("FORMCHECKBOX", "<w:checkBox><w:checked/></w:checkBox>") + run(" Paid"), "☒ Paid"],
    [
      field(
        "FORMDROPDOWN",
        '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Ayr"/><w:listEntry w:val="Oban"/></w:ddList>',
      ),
      "Oban",
    ],
    [`${run("See ")}<w:fldSimple w:instr="REF a">${run("4.2")}</w:fldSimple>`, "See 4.2"],
    [`<w:r><w:ruby><w:rt>${run("かん")}</w:rt><w:rubyBase>${run("漢")}</w:rubyBase></w:ruby></w:r>`, "漢(かん)"],
    [
      `${run("5") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g ")}<w:r><w:sym w:font="Wingdings" w:char="F0A8"/></w:r>`,
      "5μg ☐",
    ],
    ['<w:r><w:t>1</w:t><w:br w:type="page"/><w:t>2</w:t><w:cr/><w:t>3</w:t></w:r>', "1\n2\n3"],
  ])("a paragraph reads as Word shows it (%#)", async (content, text) => {
    expect(await read(TEXT, { "a.docx": docxOf(`<w:p>${content}</w:p>`, STYLES) })).toMatchObject({
      value: `${text}\n`,
      warnings: [],
    });
  });

  test.each(["<w:vanish/>", '<w:rStyle w:val="Note"/>'])("text with %s is left out, and named", async (hiding) => {
    expect(
      await read(TEXT, { "a.docx": docxOf(`<w:p>${run("900") + run(" or 700", hiding)}</w:p>`, STYLES) }),
    ).toMatchObject({
      value: "900\n",
      warnings: ["not read: hidden text in a.docx"],
    });
  });

  test.each([
    ["decimalZero", 7, "07"],
    ["ordinal", 22, "22nd"],
    ["cardinalText", 41, "Forty-one"],
    ["ordinalText", 12, "Twelfth"],
    ["ordinalText", 20, "Twentieth"],
    ["ordinalText", 23, "Twenty-third"],
    ["japaneseCounting", 21, "二十一"],
    ["decimalEnclosedCircle", 3, "③"],
  ])("%s spells %i as %s", async (format, start, label) => {
    const levels = level(0, format, "%1", format === "decimalZero" ? "<w:isLgl/>" : "").replace('"1"', `"${start}"`);
    const lists = `<w:abstractNum w:abstractNumId="0">${levels}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`;
    const file = docxOf(paragraph("Fees", item(0)), { "numbering.xml": wordXml("numbering", lists) });
    expect(await valueFrom(TEXT, { "a.docx": file })).toBe(`${label} Fees\n`);
  });

  test("a row that starts late keeps its cells under their headers", async () => {
    const row = (cells, properties = "") =>
      `<w:tr><w:trPr>${properties}</w:trPr>${cells.map((text) => `<w:tc>${paragraph(text)}</w:tc>`).join("")}</w:tr>`;
    const table = `<w:tbl>${row(["Out", "In"]) + row(["9"], '<w:gridBefore w:val="1"/>')}</w:tbl>`;
    expect(await valueFrom(TEXT, { "a.docx": docxOf(table) })).toBe("| Out | In |\n| --- | --- |\n|  | 9 |\n");
  });

  test("the headers and footers that pages show are read once, without their page numbers", async () => {
    const uses = [
      ["header", "default"],
      ["header", "first"],
      ["footer", "default"],
    ];
    const references = uses.map(([kind, type], n) => `<w:${kind}Reference w:type="${type}" r:id="r${n}" xmlns:r="r"/>`);
    const links = uses.map((_, n) => `<Relationship Id="r${n}" Type="" Target="margin${n}.xml"/>`);
    const parts = {
      "_rels/document.xml.rels": `<Relationships>${links.join("")}</Relationships>`,
      "margin0.xml": wordXml("hdr", paragraph("Draft")),
      "margin1.xml": wordXml("hdr", paragraph("Never shown")),
      "margin2.xml": wordXml("ftr", paragraph("Void after May") + paragraph("Page 1 of 9")),
    };
    const file = docxOf(`${paragraph("Terms")}<w:sectPr>${references.join("")}</w:sectPr>`, parts);
    expect(await valueFrom(TEXT, { "a.docx": file })).toBe(
      "Page header: Draft\n\nTerms\n\nPage footer: Void after May\n",
    );
  });

  test("a damaged file is an error, and one that unpacks to too much is refused unopened", async () => {
    expect((await errorsFrom(TEXT, { "a.docx": "plain" }))[0]).toMatch(/^a.docx is damaged, locked/);
    const archive = docxOf(" ".repeat(51e6));
    expect(await errorsFrom(TEXT, { "a.docx": archive })).toEqual(["the XML inside a.docx is over the limit of 50 MB"]);
  });
});
