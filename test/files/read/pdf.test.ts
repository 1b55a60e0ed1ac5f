import { describe, expect, test } from "vitest";
import { at, column, lattice, line, pdfOf, rows } from "./drawn.js";
import { errorsFrom, read, TEXT, valueFrom } from "./reading.js";

const textOf = async (...pages) => (await valueFrom(TEXT, { "a.pdf": pdfOf(pages) })).trim();
const table = (...cells) =>
  cells
    .toSpliced(
      1,
      0,
      cells[0].map(() => "---"),
    )
    .map((row) => `| ${row.join(" | ")} |`)
    .join("\n");

const LEFT = [
  "The crew shall scrub the deck each day and",
  "shall coil all the ropes before the night,",
  "and shall not leave the ship in a storm.",
];
const RIGHT = [
  "The master shall keep the log in ink and he",
  "shall pay the crew at the end of a month,",
  "and shall answer for the cargo in the hold.",
];

describe("reading order", () => {
  test("lines and paragraphs are kept, and each slice knows its page", async () => {
    const files = { "a.pdf": pdfOf([column(50, 600, ["One", "two.", "", "Three."]), at(50, 600, "Four.")]) };
    expect(await valueFrom(TEXT, files)).toBe("One\ntwo.\n\nThree.\n\nFour.\n\n");
    expect(await valueFrom("let main doc = sections doc |> filterMap origin |> map (λo. o.page)", files)).toEqual([
      1, 2,
    ]);
  });

  test("is by place, whatever was drawn first", async () => {
    expect(await textOf(at(50, 588, "below") + at(78, 600, "right") + at(50, 600, "Left,"))).toBe("Left, right\nbelow");
  });

  test.each([
    [
      "row by row",
      rows(
        [50, 300],
        600,
        LEFT.map((text, n) => [text, RIGHT[n]]),
        12,
      ),
    ],
    ["right first, on other baselines", column(300, 595, RIGHT) + column(50, 600, LEFT)],
  ])("columns drawn %s are read in turn, between their title and what follows", async (_, columns) => {
    const page = at(230, 640, "Articles of the ship") + columns + at(50, 520, "Signed.");
    expect(await textOf(page)).toBe(
      ["Articles of the ship", LEFT.join("\n"), RIGHT.join("\n"), "Signed."].join("\n\n"),
    );
  });

  test("a page that lies on its side is read along its lines, and a stamp across it comes last", async () => {
    const content = `q 0 1 -1 0 612 0 cm ${column(50, 500, LEFT)} Q ${at(100, 100, "DRAFT")}`;
    expect(await textOf({ content, entries: "/Rotate 90" })).toBe(`${LEFT.join("\n")}\n\nDRAFT`);
  });

  test("a font whose unit is a pixel has lines and words like any other", async () => {
    expect(await textOf("BT /B 0.1 Tf 50 600 Td [(a) -3000 (b) -35000 (ba)] TJ 0 -12 Td [(b) -35000 (a)] TJ ET")).toBe(
      "ab ba\nb a",
    );
  });

  test("a numbered list is no table", async () => {
    const items = [
      ["1.", "Rope"],
      ["2.", "Sail"],
      ["(a)", "Jib"],
    ];
    expect(await textOf(rows([50, 75], 600, items, 12))).toBe("1. Rope\n2. Sail\n(a) Jib");
  });

  test("Chinese and Japanese are read from fonts that are not embedded, across or down", async () => {
    expect(await textOf(at(50, 600, "Terms") + "BT /C 10 Tf 50 588 Td <5408540C> Tj ET")).toBe("Terms\n合同");
    expect(await textOf("BT /V 10 Tf 300 600 Td <59517D04306F> Tj -15 0 Td <7D424E863059> Tj ET")).toBe(
      "契約は\n終了す",
    );
  });
});

describe("tables", () => {
  const CELLS = [
    ["Day", "For", "Out", "In"],
    ["Mon", "Tar", "9.50", ""],
    ["Tue", "Tar", "", "9.50"],
    ["Wed", "Oars", "3.00", ""],
  ];
  const XS = [55, 155, 255, 355];
  const EDGES = [50, 150, 250, 350, 450];

  test.each([
    ["with no lines", rows(XS, 600, CELLS)],
    [
      "drawn a column at a time",
      XS.map((x, c) =>
        column(
          x,
          600,
          CELLS.map((row) => row[c]),
          14,
        ),
      )
        .reverse()
        .join(""),
    ],
    ["with a line around each cell", rows(XS, 600, CELLS) + lattice(EDGES, [611, 597, 583, 569, 555])],
    ["with lines between its columns only", rows(XS, 600, CELLS) + lattice(EDGES, [611, 597, 555])],
    ["with lines around its header only", rows(XS, 600, CELLS) + lattice(EDGES, [611, 597])],
  ])("one %s keeps its blank cells in place", async (_, content) => {
    expect(await textOf(at(50, 640, "Accounts") + content)).toBe(`Accounts\n\n${table(...CELLS)}`);
  });

  test("a wrapped cell is one cell", async () => {
    const cells = [
      ["Day", "For", "Out"],
      ["Mon", "Tar for the seams of", "9.50"],
      ["", "the jolly boat", ""],
      ["Tue", "Oars", "3.00"],
    ];
    const whole = table(cells[0], ["Mon", "Tar for the seams of the jolly boat", "9.50"], cells[3]);
    expect(await textOf(rows([55, 155, 275], 600, cells))).toBe(whole);
    expect(await textOf(rows([55, 155, 275], 600, cells) + lattice([50, 150, 270, 350], [611, 597, 569, 555]))).toBe(
      whole,
    );
  });

  test("a header of two rows names each column in full", async () => {
    const cells = rows(XS, 600, [
      ["Item", "Sales"],
      ["", "2023", "2024"],
      ["Rope", "5", "6"],
    ]);
    const lines = lattice([50, 150, 350], [611, 583, 569]) + line(150, 597, 350, 597) + line(250, 597, 250, 569);
    expect(await textOf(cells + lines)).toBe(table(["Item", "Sales 2023", "Sales 2024"], ["Rope", "5", "6"]));
  });

  test("one that goes on overleaf has its header again, and the column that is blank there", async () => {
    const more = [
      ["Thu", "Flax", "", "1.00"],
      ["Fri", "Hemp", "", "2.00"],
    ];
    expect(await textOf(rows(XS, 200, CELLS), rows(XS, 600, more))).toBe(
      `${table(...CELLS)}\n\n${table(CELLS[0], ...more)}`,
    );
  });

  test("dots that lead to a figure are a gap", async () => {
    const cells = [
      [`Rope ${".".repeat(40)}`, "5"],
      [`Sail ${". ".repeat(21)}`, "7"],
    ];
    expect(await textOf(rows([50, 195], 600, cells))).toBe(table(["Rope", "5"], ["Sail", "7"]));
  });
});

describe("marks", () => {
  const shown = (operators) => `BT /F 10 Tf 50 600 Td ${operators} ET`;

  test.each([
    ["(Pay $80) Tj /F 6 Tf 4 Ts (2) Tj 0 Ts /F 10 Tf ( now) Tj", "Pay $80^2 now"],
    ["(10) Tj 4 Ts (3) Tj 0 Ts ( tons) Tj", "10^3 tons"],
    ["(CO) Tj /F 7 Tf -2 Ts (2) Tj 0 Ts /F 10 Tf ( levels) Tj", "CO_2 levels"],
    ["(the 2) Tj /F 7 Tf 4 Ts (nd) Tj 0 Ts /F 10 Tf ( rule) Tj /F 7 Tf 4 Ts (3, 4) Tj", "the 2nd rule^(3, 4)"],
    ["(Pay 100 now) Tj 0.4 0 Td (Pay 100 now) Tj", "Pay 100 now"],
    ["(Pay 100 now) Tj 1 -1 Td (Pay ) Tj (100 now) Tj", "Pay 100 now"],
  ])("%s reads as %s", async (operators, text) => {
    expect(await textOf(shown(operators))).toBe(text);
  });

  test.each([
    ["a line", { content: line(74, 603, 86, 603) }, "Pay ~~30~~60 now"],
    ["a thin bar", { content: "74 602.5 12 0.6 re f" }, "Pay ~~30~~60 now"],
    [
      "an annotation",
      { entries: "/Annots[<</Subtype/StrikeOut/Rect[74 597 86 609]/QuadPoints[74 609 86 609 74 597 86 597]>>]" },
      "Pay ~~30~~60 now",
    ],
    ["an underline", { content: line(74, 598.5, 86, 598.5) }, "Pay 3060 now"],
    ["a chart's line", { content: line(10, 603, 600, 603) }, "Pay 3060 now"],
  ])("text under %s", async (_, { content = "", entries }, text) => {
    expect(await textOf({ content: at(50, 600, "Pay 3060 now", "/M 10") + content, entries })).toBe(text);
  });

  test.each([
    ["a cross", line(150, 599, 159, 608) + line(150, 608, 159, 599)],
    ["a tick", "151 603 m 154 600 l 160 609 l S"],
    ["a letter", at(151, 600, "X")],
    ["a block", "152 601 5 5 re f"],
  ])("a box with %s in it is ticked", async (_, tick) => {
    const boxes = `100 599 9 9 re S 150 599 9 9 re S ${tick}`;
    expect(await textOf(at(50, 600, "Insured:") + at(113, 600, "Yes") + at(163, 600, "No") + boxes)).toBe(
      "Insured: ☐ Yes ☒ No",
    );
  });

  test("a form's values stand beside their labels, and comments come last", async () => {
    const widget = (entries, rect) => `<</Subtype/Widget${entries}/Rect[${rect}]>>`;
    const annotations = [
      widget("/FT/Tx/T(f1)/V(900)", "80 597 180 610"),
      widget("/FT/Btn/T(f2)/V/Yes/AS/Yes", "50 587 59 596"),
      widget("/FT/Tx/T(Port)/V(Leith)", "50 400 180 412"),
      "<</Subtype/Text/Contents(Too high)/Rect[0 0 9 9]>>",
    ];
    const page = { content: at(50, 600, "Fee:") + at(63, 588, "Paid"), entries: `/Annots[${annotations.join("")}]` };
    expect(await textOf(page)).toBe("Fee: 900\n☒ Paid\n\nPort: Leith\n\nComment: Too high");
  });

  test.each([
    ["white", `1 g ${at(50, 500, "Accept 700.")}`],
    ["unpainted", `3 Tr ${at(50, 500, "Accept 700.")}`],
    ["off the page", at(700, 500, "Accept 700.")],
    ["under a black bar", `${at(50, 500, "Accept 700.")} 48 497 70 13 re f`],
  ])("text that is %s is left out, and named", async (_, hidden) => {
    const content = `40 590 200 30 re f q 1 g ${at(50, 600, "The fee is 900.")} Q ${hidden}`;
    expect(await read(TEXT, { "a.pdf": pdfOf([content]) })).toMatchObject({
      value: "The fee is 900.\n\n",
      warnings: ["not read: hidden text on page 1 of a.pdf"],
    });
  });
});

test("text on a dark shape that is clipped away is not taken for hidden", async () => {
  expect(await textOf(`q 0 0 1 1 re W n 40 595 200 16 re f Q ${at(50, 600, "The fee is 900.")}`)).toBe(
    "The fee is 900.",
  );
});

describe("running heads and feet", () => {
  const page = (number, body, head = "Charter party") => at(50, 760, head) + body + at(280, 40, `Page ${number} of 2`);

  test("are kept out of a sentence that runs over the page, and so is a footnote", async () => {
    const note = at(50, 80, "1 See the schedule.", "/F 7");
    const pages = [
      page(1, column(50, 130, ["The owner is not bound to make good", "any loss that is"]) + note),
      page(2, at(50, 720, "caused by ice.")),
    ];
    const program = 'let main doc = locate "any loss that is caused by ice" doc |> andThen origin';
    expect(await textOf(...pages)).toBe(
      "Charter party\n\n1 See the schedule.\n\nThe owner is not bound to make good\nany loss that is\ncaused by ice.\n\nCharter party",
    );
    expect(await valueFrom(program, { "a.pdf": pdfOf(pages) })).toMatchObject({ page: 1 });
  });

  test("lose nothing but the page's number", async () => {
    const pages = [1, 2].map((n) => page(n, at(50, 600, "Paid.") + at(50, 60, "Total 500"), `Invoice 100${n}`));
    expect(await textOf(...pages)).toBe("Invoice 1001\n\nPaid.\n\nTotal 500\n\nInvoice 1002\n\nPaid.\n\nTotal 500");
  });
});

describe("what cannot be read", () => {
  test("a blank page, and a figure on a page of text, are named", async () => {
    const figure = `${column(50, 700, [...LEFT, ...RIGHT])} q 400 0 0 300 50 100 cm /I Do Q`;
    expect((await read(TEXT, { "a.pdf": pdfOf([figure, "", ""]) })).warnings).toEqual([
      "not read: pictures on page 1 of a.pdf",
      "not read: pages 2–3 of a.pdf, with no text (a blank page, or a drawing)",
    ]);
  });

  test("a damaged file is an error", async () => {
    expect(await errorsFrom(TEXT, { "a.pdf": "<html>Sign in</html>" })).toEqual(["a.pdf is damaged, or is not a PDF"]);
  });

  test.each(["corrupt", "cut short"])("a page whose content is %s part of the way is named", async (harm) => {
    const whole = pdfOf([at(50, 600, "Cover."), column(50, 700, [...LEFT, ...RIGHT])]);
    const end = whole.indexOf("\nendstream", whole.indexOf("9 0 obj"));
    const kept = harm === "corrupt" ? Buffer.alloc(30, "x") : Buffer.of();
    const file = Buffer.concat([whole.subarray(0, end - 30), kept, whole.subarray(end)]);
    expect((await read(TEXT, { "a.pdf": file })).warnings).toContain(
      "not read: a damaged part of a.pdf, so some of its text may be missing or wrong",
    );
  });

  test("a small file that unpacks to a vast one is refused, and the next is still read", async () => {
    const files = { "a.pdf": pdfOf([{ content: Buffer.alloc(170e6, " ") }]), "b.pdf": "no" };
    expect(await errorsFrom(TEXT, files)).toEqual([
      "what a.pdf unpacks to is over the limit of 300 MB",
      "b.pdf is damaged, or is not a PDF",
    ]);
  });
});
