import { describe, expect, it } from "vitest";
import { check, compile } from "../../src/index.js";
import { valueOf } from "../support/language.js";

const ORDERS = `
let order id shop price placed note = {id = id, shop = shop, price = price, placed = placed, note = note}
let on text = match parseDate text with | Some date -> date | None -> fail "no date" end
let orders = [
  order 1 "north" (Some 10) (on "2025-01-31") "7",
  order 2 "north" (Some 30) (on "2025-04-01") "1,200",
  order 3 "Süd" None (on "2025-04-06") "now",
  order 4 "Süd" (Some 5) (on "2025-04-07") "",
  order 5 "west" (Some 30) (on "2025-12-31") "",
]`;

const program = (query: string) => `${ORDERS}\nlet main = sql ${JSON.stringify(query)} {orders = orders}`;
const rows = (query: string) => (valueOf(program(query)) as object[]).map((row) => Object.values(row));

describe("sql", () => {
  it("gives records whose fields and types are the query's", () => {
    const source = program(
      "SELECT shop, COUNT(*), MAX(placed) AS latest, id > 1 AS isLate FROM orders GROUP BY id LIMIT 1",
    );
    expect(check(source).types!["main"]).toBe(
      "[{count : Num, isLate : Option Bool, latest : Option Date, shop : Text}]",
    );
    expect(valueOf(source)).toEqual([{ shop: "north", count: 1, latest: "2025-01-31", isLate: false }]);
  });

  it("reads its result at the type that the program needs", () => {
    const source = `type Kind = Bug | Bill
      let t = [{kind = Bug, tags = ["a", "b"]}, {kind = Bill, tags = ["b"]}]
      let query text = sql text {t = t}
      let main = (
        (query "SELECT kind, tags FROM t WHERE has(tags, 'a')" : [(Kind, [Text])]) == [(Bug, ["a", "b"])],
        sum (query "SELECT COUNT(*) FROM t, json_each(tags) GROUP BY value")
      )`;
    expect(valueOf(source)).toEqual([true, 3]);
  });

  it.each([
    ["SELECT COUNT(price) / COUNT(*) FROM orders", [[0.8]]],
    ["SELECT 7.5 % 2, 2 * 3 / 4, - -1", [[1.5, 1.5, 1]]],
    ["SELECT median(price) FROM orders", [[20]]],
    ["SELECT id FROM orders ORDER BY price LIMIT 1", [[4]]],
    ["SELECT id FROM orders ORDER BY price DESC LIMIT 1 WITH TIES", [[2], [5]]],
    ["SELECT id FROM orders ORDER BY price DESC LIMIT 1 OFFSET 2 WITH TIES;", [[1]]],
    [
      "SELECT shop, COUNT(*) n FROM orders GROUP BY 1 ORDER BY -n LIMIT 1 WITH TIES",
      [
        ["Süd", 2],
        ["north", 2],
      ],
    ],
    ["SELECT 1 AS a UNION ALL SELECT 1 UNION ALL SELECT 2 ORDER BY a LIMIT 1 WITH TIES", [[1], [1]]],
    ["WITH ties AS (SELECT 1 AS a) SELECT a FROM ties", [[1]]],
    ["SELECT COUNT(*) FROM orders WHERE id NOT IN (SELECT price FROM orders)", [[4]]],
    ["SELECT shop, SUM(price) FROM orders WHERE id < 3", [["north", 40]]],
    [
      "SELECT quarter(placed), month(placed), week(placed), year(placed) FROM orders WHERE id = 3",
      [["2025-Q2", "2025-04", "2025-03-31", 2025]],
    ],
    ["SELECT upper(shop) FROM orders WHERE rowid = 3", [["SÜD"]]],
    [
      "SELECT a.id, b.id FROM orders a LEFT JOIN orders b ON b.id = a.id + 4 WHERE a.id < 3",
      [
        [1, 5],
        [2, null],
      ],
    ],
    ["SELECT id FROM orders o WHERE price > (SELECT AVG(price) FROM orders WHERE shop = o.shop)", [[2]]],
    ["SELECT * FROM (SELECT id FROM orders) JOIN (SELECT id, shop FROM orders) USING (id) LIMIT 1", [[1, "north"]]],
    ["SELECT SUM(id) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM orders LIMIT 3", [[1], [3], [5]]],
    [
      "SELECT group_concat(DISTINCT shop ORDER BY shop DESC) FILTER (WHERE price IS NOT DISTINCT FROM 30) FROM orders",
      [["west,north"]],
    ],
  ])("runs %s", (query, expected) => expect(rows(query)).toEqual(expected));

  it.each([
    ["SELECT prise FROM orders", "no column `prise`", "prise"],
    ["SELECT 1 FROM order_", "no table `order_`", "order_"],
    ["SELECT id FROM orders WHERE note > 5", "is text, but it is compared with a number", "note"],
    ["SELECT id FROM orders WHERE strftime('%m', placed) = 4", "compared with a number"],
    ["SELECT id FROM orders WHERE month(placed) = 'April'", "has the form"],
    ["SELECT id FROM orders WHERE placed < '1/2/2025'", "no date in the form"],
    ["SELECT SUM(note) FROM orders", "is text, not a number", "note"],
    ["SELECT placed - placed FROM orders", "is a date, not a number"],
    ["SELECT (strftime('%m', placed) + 2) / 3 FROM orders", "would keep its fraction"],
    ["SELECT strftime('%B', placed) FROM orders", "%B"],
    ["SELECT date(placed, 'start of week') FROM orders", "no modifier"],
    ["SELECT id FROM orders WHERE shop = 'a' OR 'b'", "not a condition"],
    ["SELECT *, MAX(price) FROM orders", "beside an aggregate"],
    ["SELECT random()", "no function `random`"],
    ["SELECT load_extension('x')", "no function"],
    ["SELECT date('now')", "clock"],
    ["SELECT date()", "clock"],
    ["SELECT CURRENT_DATE", "clock"],
    ["SELECT name FROM sqlite_master", "no table"],
    ["SELECT 1 FROM pragma_table_info('orders')", "no table"],
    ["WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n", "recursive"],
    ["WITH orders AS (SELECT 1 AS id UNION ALL SELECT id + 1 FROM orders) SELECT id FROM orders", "SQLite cannot run"],
    ["DELETE FROM orders", "one SELECT"],
    ["SELECT 1; SELECT 2", "one SELECT"],
    ["SELECT FROM", "not valid SQL"],
  ])("has `check` refuse %s", (query, message, at?: string) => {
    const source = program(query);
    const [problem] = check(source).diagnostics;
    expect(problem).toMatchObject({ code: "type/sql", message: expect.stringContaining(message) });
    if (at) expect(source.split("\n")[problem!.line! - 1]!.slice(problem!.column! - 1)).toMatch(new RegExp(`^${at}`));
  });

  it.each([
    ["SELECT shop, MAX(price) FROM orders", "has several values in a group"],
    ["SELECT (SELECT id FROM orders)", "gives several"],
    ["SELECT CAST(note AS REAL) FROM orders", '"1,200", which is not a number'],
    ["SELECT date(note) FROM orders WHERE id = 3", '"now" is not a date'],
  ])("stops where SQLite would pick a value: %s", (query, message) => expect(() => rows(query)).toThrow(message));

  it("asks for the type of rows that have none", () => {
    const [problem] = check('let main rows = sql "SELECT price FROM t" {t = rows}').diagnostics;
    expect(problem!.hint).toContain("the rows' type");
  });

  it("keeps a text as it is", () => {
    const source = String.raw`let main : [Text] = sql "SELECT a FROM t" {t = [{a = "007"}, {a = "ab'; --😀"}]}`;
    expect(valueOf(source)).toEqual(["007", "ab'; --😀"]);
    expect(() => valueOf(source.replace("ab", "a\\u0000b"))).toThrow("NUL");
  });

  it.each([
    "SELECT COUNT(*) FROM t a, t b, t c",
    "WITH u AS (SELECT DISTINCT n FROM t) SELECT COUNT(*) FROM u a, u b WHERE a.n + b.n < 0",
    "SELECT COUNT(*) FROM t a LEFT JOIN t b ON a.n + b.n < 0",
    "SELECT (SELECT COUNT(*) FROM t b WHERE a.n + b.n < 0) FROM t a",
  ])("counts its work against the limit on steps: %s", (query) => {
    const source = `let main = sql "${query}" {t = map (λn. {n = n}) (range 0 300)}`;
    expect(() => valueOf(source, { maxSteps: 30_000 })).toThrow("the query needs more than");
  });

  it("is planned exactly on known rows, and within bounds on replies", async () => {
    const model = { name: "unused", window: 4096, complete: async () => "" };
    const calls = async (body: string) =>
      (
        await compile(
          `let t = map (λn. {n = n, name = "item {{n}}"}) (range 0 30)\nlet main : [Text] = ${body} |> map (λrow. M "Say {{row.name}}")`,
        ).plan({ model })
      ).calls;
    const labelled = '{t = map (λrow. {name = row.name, isOdd = (M "{{row.n}}?" : Bool)}) t}';
    expect(await calls('sql "SELECT name FROM t WHERE n < 4" {t = t}')).toMatchObject({ min: 4, max: 4 });
    expect(await calls(`sql "SELECT name FROM t WHERE isOdd" ${labelled}`)).toMatchObject({ min: 30, max: 60 });
    expect(await calls(`sql "SELECT name FROM t WHERE isOdd LIMIT 5" ${labelled}`)).toMatchObject({ max: 35 });
  });
});
