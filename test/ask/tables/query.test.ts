import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { compile, ModelError } from "../../../src/index.js";
import { folderWith, lamrun } from "../../support/command.js";
import { askDesk, DESK, rowsOf, writing } from "./desk.js";

const NO_MODEL = "/no/such/model.gguf";
const bySql = (sql: string, files = [DESK]) => askDesk("", { sql, files, model: NO_MODEL });
const BILLING = "yes_no('Is it about billing?', note)";

describe("a query of the user's", () => {
  it.each([
    ["SELECT median(hours_spent) FROM desk", "30"],
    ["SELECT SUM(\"Hours spent\") FROM items WHERE site = 'lima'", "302"],
    [
      "SELECT month(closed), COUNT(*) FROM desk WHERE closed <> '' GROUP BY 1",
      "2025-01\t1\n2025-02\t1\n2025-03\t1\n2025-04\t1",
    ],
    ["SELECT COUNT(*) FROM desk WHERE closed = opened", "2"],
    ["SELECT MAX(closed - opened), MAX(DATEDIFF(closed, opened)) FROM desk", "50\t50"],
    ["SELECT COUNT(*) FROM desk WHERE strftime('%m', opened) = 4 AND escalated = 'yes'", "1"],
    ["SELECT case_id FROM desk ORDER BY hours_spent DESC LIMIT 1", "C3, C5"],
    ["SELECT case_id, MAX(hours_spent) FROM desk", "C3\t300\nC5\t300"],
    ["SELECT AVG(hours_spent) FROM desk WHERE hours_spent > 900", null],
  ])("opens no model: %s", async (sql, answer) => expect((await bySql(sql)).answer).toBe(answer));

  it("gives its rows as objects, and says how many tie with the last", async () => {
    const { value } = await bySql("SELECT client, COUNT(*) FROM desk GROUP BY 1 ORDER BY 2, 1 DESC LIMIT 2");
    expect(value).toMatchObject({
      rows: [
        { client: "Cruz", count: 1 },
        { client: "Boyd", count: 2 },
      ],
      groups: [
        ["Cruz", 1],
        ["Boyd", 2],
      ],
      counted: 5,
      tied: 0,
    });
    expect((await bySql("SELECT case_id FROM desk ORDER BY tier LIMIT 2")).value).toMatchObject({
      rows: { length: 2 },
      tied: 1,
    });
  });

  it.each([
    [
      "titled.csv",
      'Sales by region\n\nRegion;Net Sales;Note\nnorth;1.200,50;"two\nlines"\nsouth;900,00;\nsouth;400,00;\n',
    ],
    ["money.tsv", "Region\tNet Sales\nnorth\t$1,200.50\nsouth\t$900\nsouth\t$400\nsouth\tN/A"],
    ["rows.log", '{"Region":"north","netSales":1200.5}\n{"Region":"south","netSales":1300}\n'],
    ["table.md", "| Region | Net Sales |\n|---|--:|\n| north | 1200.5 |\n| south | 900 |\n| south | 400 |\n"],
    ["pairs.log", 'region=north net_sales=1200.5\nregion=south net_sales="900"\nregion=south net_sales=400\n'],
  ])("reads the cells of %s", async (path, text) => {
    expect((await bySql("SELECT region, SUM(net_sales) FROM items GROUP BY 1", [{ path, text }])).answer).toBe(
      "north\t1200.5\nsouth\t1300",
    );
  });

  it("joins files by name, and takes those with the same columns as one", async () => {
    const sites = { path: "Site list.csv", text: "Site,Order,tag,tag\nOslo,1,a,b\nLima,2,c,d\n" };
    const joined = await bySql("SELECT tag_2, SUM(order_) FROM desk JOIN site_list USING (site) GROUP BY 1", [
      DESK,
      sites,
    ]);
    const twice = await bySql("SELECT file, COUNT(*) FROM items GROUP BY 1", [DESK, { ...DESK, path: "more.csv" }]);
    expect([joined.answer, twice.answer]).toEqual(["b\t3\nd\t4", "desk.csv\t5\nmore.csv\t5"]);
  });

  it("orders times by the instant, and takes their days as written", async () => {
    const files = [{ path: "t.csv", text: "id,at\na,2025-01-31T23:30:00-05:00\nb,2025-02-01T01:00:00Z\n" }];
    const answers = [
      "SELECT id FROM t ORDER BY at LIMIT 1",
      "SELECT id FROM t WHERE at = '2025-01-31'",
      "SELECT MAX(at) FROM t",
    ];
    expect(await Promise.all(answers.map(async (sql) => (await bySql(sql, files)).answer))).toEqual([
      "b",
      "a",
      "2025-01-31T23:30:00-05:00",
    ]);
  });

  it.each([
    ["id;amount\n1;1.234\n2;500\n", "input/cell"],
    ["id,amount\n1,1\n2,2\n3,3\n4,about 2\n", "input/cell"],
    ["id,amount\n1,1\n2,2,3,4\n3,3\n", "input/row"],
    ["id,amounts\n1,1\n", "input/sql"],
  ])("refuses to add up %j", async (text, code) => {
    await expect(bySql("SELECT SUM(amount) FROM t", [{ path: "t.csv", text }])).rejects.toMatchObject({ code });
  });

  it("counts no rows in a table that has only its header, and warns of a value that no row has", async () => {
    expect((await bySql("SELECT COUNT(*) FROM t", [{ path: "t.csv", text: "kind,n\n" }])).answer).toBe("0");
    expect((await bySql("SELECT COUNT(*) FROM desk WHERE site = 'Rome'")).diagnostics).toMatchObject([
      { code: "input/no-such-value" },
    ]);
  });
});

describe("a column that the model adds", () => {
  it("may be of any type, and sees the fields that it names", async () => {
    const columns = [
      "bill(note) : Bool = Is it about billing?",
      "topic(note) : billing|login|other = What?",
      "all topics(note) : [billing|login] = Which?",
      "refund(note) : Num = How much?",
      "day : Date = When?",
      "sum(note) : Text = How much?",
    ];
    const model = writing();
    const { value, task } = await askDesk("", { columns, model });
    expect([task, ...(value as { rows: object[] }).rows.slice(2, 4)]).toMatchObject([
      "classify",
      {
        case_id: "C3",
        bill: true,
        topic: "billing",
        all_topics: ["billing", "login"],
        refund: null,
        day: "2025-02-05",
        sum: null,
      },
      { closed: null, refund: 50, sum: "$50" },
    ]);
    expect(model.sent).toContain(
      "Opened: 2025-04-07; Client: Cruz; Tier: Basic; Site: Oslo; Hours spent: 30; Escalated: no; Note: I was billed twice and want $50 back",
    );
  });

  it.each([
    [`SELECT COUNT(*) FROM desk WHERE site = 'Lima' AND ${BILLING}`, "1", 2],
    [
      `SELECT COUNT(*) FROM desk d WHERE (d.tier = 'Gold' AND ${BILLING}) OR (hours_spent = 2 AND NOT ${BILLING})`,
      "3",
      3,
    ],
    [`SELECT COUNT(*) FROM desk WHERE site = 'Lima' OR ${BILLING}`, "4", 4],
    [`WITH c AS (SELECT site AS place, ${BILLING} AS b FROM desk) SELECT SUM(b) FROM c WHERE place = 'Lima'`, "1", 2],
    [
      `WITH c AS (SELECT site, SUM(${BILLING}) OVER () AS b FROM desk) SELECT MAX(b) FROM c WHERE site = 'Lima'`,
      "3",
      4,
    ],
    [`SELECT SUM(${BILLING}) / (SELECT SUM(${BILLING}) FROM desk) FROM desk WHERE site = 'Lima'`, "0.333333", 4],
    [`SELECT SUM(${BILLING}) FROM desk WHERE hours_spent > (SELECT AVG(hours_spent) FROM desk)`, "1", 2],
    ["SELECT SUM(number_in('How much?', note)) FROM desk", "120", 4],
    ["SELECT COUNT(*) FROM desk WHERE any_of('Which?', 'billing|login', note) = 'login'", "2", 4],
  ])("is asked only of the rows that matter, and once of those that read alike: %s", async (sql, answer, sent) => {
    const model = writing();
    expect([(await askDesk("", { sql, model })).answer, model.sent.length]).toEqual([answer, sent]);
  });

  it("costs a follow-up nothing, whatever its other conditions", async () => {
    const cache = join(folderWith({}), "cache");
    const followUp = async (question: string, sql: string) => {
      const model = writing(sql);
      const { answer, usage } = await askDesk(question, { model, cache });
      return [answer, model.sent.length, usage.calls - usage.cached];
    };
    const first = [
      "How many Lima cases are about billing?",
      `SELECT COUNT(*) FROM desk WHERE site = 'Lima' AND ${BILLING}`,
    ] as const;
    expect(await followUp(...first)).toEqual(["1", 2, 2]);
    expect(await followUp("How many are about billing?", "SELECT SUM(about_billing) FROM desk")).toEqual(["3", 2, 2]);
    expect(
      await followUp("How many Gold cases are about billing?", `SELECT SUM(${BILLING}) FROM desk WHERE tier = 'Gold'`),
    ).toEqual(["2", 0, 1]);
    expect(await followUp(...first)).toEqual(["1", 0, 0]);
    await expect(followUp("How many are rude?", "SELECT SUM(about_billing) FROM desk")).rejects.toThrow("not name");
    const model = { ...writing("SELECT SUM(about_billing) FROM desk"), name: "simulated-3b" };
    await expect(askDesk("How many notes are about rudeness?", { model, cache })).rejects.toThrow("about_billing");
    expect(model.prompts[0]).not.toContain("about_billing");
  });

  it.each([
    ["Bool = Is it about billing?", "yes", [true, true, true, true, true]],
    ["billing|login = Which?", { label: "login" }, Array(5).fill("login")],
    ["Num = How much?", null, Array(5).fill(null)],
  ])("is asked of one item at a time, when the model is modest: %s", async (column, reply, cells) => {
    const prompts: string[] = [];
    const complete = async ({ prompt }) => {
      prompts.push(prompt);
      return JSON.stringify(reply instanceof Object ? reply : { value: reply });
    };
    const model = { name: "simulated-3b", window: 4096, complete };
    const { value } = await askDesk("", { columns: [`x(note) : ${column}`], model });
    expect(value.rows.map(({ x }) => x)).toEqual(cells);
    expect(prompts).toContainEqual(expect.stringMatching(/^(Item: )?I cannot log in to my account today\n\n/));
    expect(prompts).toHaveLength(4);
  });

  it("is tried on a few rows, with an estimate for all of them in full batches", async () => {
    const model = writing();
    const { trial } = await askDesk("", { columns: ["bill(note) : Bool = Is it about billing?"], model, trial: 2 });
    expect([model.sent.length, trial!.bound.calls.max]).toEqual([2, 1]);
  });

  it("has its labels found in the data when the question gives none", async () => {
    const model = writing(
      "SELECT one_of('What is wrong?', 'price|speed|staff', note) AS fault, COUNT(*) AS n FROM desk GROUP BY 1 ORDER BY n DESC, 1 LIMIT 5",
    );
    expect(rowsOf(await askDesk("What are the top five complaints?", { model }))).toEqual([
      ["billing", 3],
      ["login", 1],
      ["other", 1],
    ]);
  });

  it("is finished for the other rows when the model refuses some, which are listed", async () => {
    const reader = writing();
    const complete = async (request) => {
      if (request.prompt.includes("twice")) throw new ModelError("refused", "not this one");
      return reader.complete(request);
    };
    await expect(
      askDesk("", { sql: `SELECT SUM(${BILLING}) FROM desk`, model: { ...reader, complete } }),
    ).rejects.toMatchObject({
      code: "model/missing",
      missing: [
        { file: "desk.csv", line: 2 },
        { file: "desk.csv", line: 5 },
      ],
      partial: { answer: "1" },
    });
  });

  it.each([
    ["topic = What?", "must have the form"],
    ["topic : Colour = What?", "its type must be"],
    ["site : Bool = What?", "already a column"],
    ["topic(notes) : Bool = What?", "`notes`"],
    ["idle : Bool = What?", "does not use the column `idle`"],
  ])("is refused before any call: %s", async (column, message) => {
    const failure = askDesk("", { columns: [column], sql: "SELECT COUNT(*) FROM desk", model: writing() });
    await expect(failure).rejects.toMatchObject({ message: expect.stringContaining(message), usage: { calls: 0 } });
  });

  it("is emitted in one program, in which nothing that was asked is code", async () => {
    const sql = `SELECT COUNT(*), '""" {{fail "x"}} \\ \n y ' AS odd FROM desk WHERE yes_no('billing """ {{K}}?', note) AND site <> 'nowhere at all'`;
    const { program, value } = await askDesk("", { sql, model: writing() });
    expect(value).toMatchObject({ rows: [{ count: 3, odd: '""" {{fail "x"}} \\ \n y ' }] });
    expect((await compile(program).run({ files: [DESK], model: writing(), cache: false })).value).toEqual(value);
  });
});

describe("a file as an item", () => {
  it("is yes if any of its pieces is, and is cited", async () => {
    const clause = "Neither party may solicit staff.";
    const files = [
      { path: "a.txt", text: `${"The goods are sent by road.\n\n".repeat(400)}${clause}\n` },
      { path: "b.txt", text: "The goods are sent by sea." },
    ];
    const complete = async ({ prompt }) => (prompt.includes(clause) ? `Yes. ${clause}` : "No.");
    const sql = "SELECT file FROM items WHERE yes_no('May neither party solicit staff?', text)";
    const { answer, evidence } = await askDesk("", {
      files,
      sql,
      model: { name: "tiny-135M", window: 2048, complete },
    });
    expect([answer, evidence]).toMatchObject(["a.txt", [{ file: "a.txt", quote: clause, verified: true }]]);
  });
});

describe("the command", () => {
  const run = (...args: string[]) =>
    lamrun(["ask", "-i", "desk.csv", ...args], { cwd: folderWith({ "desk.csv": DESK.text }) });

  it("gives the answer with its reading", async () => {
    const { stdout } = await run(
      "--sql",
      "select site, sum(hours_spent) as hours from items where tier = 'basic' group by 1",
    );
    expect(stdout.split("\n")).toEqual([
      "Site  hours",
      "Lima      2",
      "Oslo    330",
      "",
      "query       SELECT site, sum(hours_spent) AS hours FROM desk WHERE tier = 'Basic' GROUP BY 1",
      "rows        5 read, of which 3 met the conditions",
      "",
    ]);
  });

  it("writes the rows under the input's own headers", async () => {
    const { stdout } = await run("--sql", "SELECT *, hours_spent / 8 AS days FROM desk", "--format", "csv");
    expect(stdout.replace("\uFEFF", "").split(/\r?\n/).slice(0, 2)).toEqual([
      `${DESK.text.split("\n")[0]},days`,
      `${DESK.text.split("\n")[1]},0.125`,
    ]);
  });
});
