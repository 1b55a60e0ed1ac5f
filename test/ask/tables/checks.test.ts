import { describe, expect, it } from "vitest";
import { askDesk, rowsOf, writing } from "./desk.js";

describe("a query that the model writes", () => {
  it.each([
    ["How many cases are in Oslo?", "SELECT COUNT(*) FROM desk WHERE site = 'Oslo' AND tier = 'Gold'", "does not say"],
    ["How many cases are in Oslo?", "SELECT COUNT(*) FROM desk WHERE site = 'Oslo' AND NOT escalated", "does not name"],
    ["How many took long?", "SELECT COUNT(*) FROM desk WHERE hours_spent > 24", "does not say"],
    ["How many cases are there?", "SELECT COUNT(*) FROM desk WHERE opened > '2025-02-01'", "does not say"],
    ["How many cases are open? Only count Lima.", "SELECT COUNT(*) FROM desk WHERE closed IS NULL", "'Lima'"],
    ["How many took over 24 hours?", "SELECT COUNT(*) FROM desk", "says 24"],
    ["How many were opened after Feb 1, 2025?", "SELECT COUNT(*) FROM desk", "2025-02-01"],
    [
      "How many cases are in Rome?",
      "SELECT COUNT(*) FROM desk WHERE site = 'Rome'",
      "its values are 'Oslo' and 'Lima'",
    ],
    ["What is the median of hours spent?", "SELECT AVG(hours_spent) AS median FROM desk", '"median"'],
    ["What percent took over 24 hours?", "SELECT COUNT(*) FROM desk WHERE hours_spent > 24", '"percent"'],
    ["How many were closed each month?", "SELECT month(opened), COUNT(*) FROM desk GROUP BY 1", "`closed`"],
    ["Cases by tier and site", "SELECT tier, COUNT(*) FROM desk GROUP BY 1", "`site`"],
    ["Cases per quarter", "SELECT month(opened), COUNT(*) FROM desk GROUP BY 1", '"per quarter"'],
    ["How many are about billing?", "SELECT COUNT(*) FROM desk WHERE note LIKE '%invoice%'", "looks for the letters"],
    ["How many sick days were taken?", "SELECT COUNT(*) FROM desk WHERE closed IS NULL", "counts rows"],
    ["How many sick days were taken?", "SELECT SUM(closed - opened) AS sick_days FROM desk", '"sick days"'],
    ["How much was spent on billing?", "SELECT hours_spent FROM desk WHERE yes_no('Billing?', note)", '"How much was"'],
    ["How many Oslo cases are about billing?", "SELECT COUNT(*) FROM desk WHERE site = 'Oslo'", '"billing"'],
    ["Which cases rank highest?", "SELECT case_id FROM desk ORDER BY tier DESC LIMIT 1", "by its letters"],
    [
      "Who spent what at each site?",
      "SELECT client, SUM(hours_spent) FROM desk GROUP BY site",
      "several values in a group",
    ],
    [
      "Who has each topic?",
      "SELECT client, COUNT(*) FROM desk GROUP BY yes_no('Is it odd?', note)",
      "several values in a group",
    ],
    ["Who took longest?", "SELECT MAX(hours_spent) FROM desk", '"who"'],
    ["What percent were escalated?", "SELECT COUNT(escalated) / COUNT(*) FROM desk", "counts the noes"],
    ["What are the total hours spent?", "SELECT SUM(hours_spent * (1 - escalated)) FROM desk", "does not name"],
    ["Show the 2 most urgent.", "SELECT hours_spent AS urgency FROM desk ORDER BY 1 LIMIT 2", "for `urgency`"],
    ["What is the total refund?", "SELECT number_in('How much?', note) FROM desk", '"total"'],
    ["Which clients had both?", "SELECT client FROM desk WHERE yes_no('A?', note) AND yes_no('B?', note)", "one row"],
    ["Which took longest?", "SELECT MAX(hours_spent) FROM desk", '"which"'],
    [
      "What percent of cases are Gold?",
      "SELECT 100 * (SELECT COUNT(*) FROM desk) / COUNT(*) FROM desk WHERE tier = 'Gold'",
      "more than 100%",
    ],
    [
      "What percent of Gold cases are in Oslo?",
      "SELECT 100 * COUNT(*) / COUNT(*) FROM desk WHERE tier = 'Gold' AND site = 'Oslo'",
      "by itself",
    ],
    [
      "What percent of the Gold cases are in Oslo?",
      "SELECT 100 * COUNT(*) / (SELECT COUNT(*) FROM desk) FROM desk WHERE tier = 'Gold' AND site = 'Oslo'",
      "a share of the 'Gold' rows",
    ],
    [
      "What percent of Gold cases are in Oslo?",
      "SELECT 100 * AVG(tier = 'Gold' AND site = 'Oslo') FROM desk",
      "a share of the 'Gold' rows",
    ],
    ["How many cases are unescalated?", "SELECT COUNT(*) FROM desk WHERE escalated", '"unescalated"'],
    ["Hours spent in April 2025", "SELECT SUM(hours_spent) FROM desk WHERE opened = '2025-04-07'", "does not say"],
    ["What was our profit?", "SELECT SUM(hours_spent * hours_spent) AS profit FROM desk", "or a cost"],
    ["Which street in Oslo has most cases?", "SELECT DISTINCT site FROM desk WHERE site = 'Oslo'", "gives back"],
    ["How many took over 30 days?", "SELECT SUM(julianday(closed) - julianday('1970-01-01') > 30) FROM desk", "1970"],
    [
      "Name the three longest cases",
      "SELECT case_id FROM desk WHERE hours_spent = (SELECT MAX(hours_spent) FROM desk)",
      '"three"',
    ],
    ["How many took over 2 days?", "SELECT COUNT(*) FROM desk WHERE hours_spent > 2", "another unit"],
    [
      "What is the main reason for cases?",
      "SELECT tier FROM desk GROUP BY 1 ORDER BY COUNT(*) DESC LIMIT 1",
      "a reason",
    ],
    ["Overall time spent, in days", "SELECT hours_spent / 24 FROM desk", "one figure"],
    ["List the billing problems in Lima.", "SELECT case_id FROM desk WHERE site = 'Lima'", '"billing"'],
    ["How many cases?", "DROP TABLE desk", "one SELECT"],
  ])("is refused before a row is sent: %s %s", async (question, sql, cause) => {
    const model = writing(sql);
    await expect(askDesk(question, { model })).rejects.toMatchObject({
      code: "model/unclear-question",
      message: expect.stringContaining(cause),
    });
    expect(model.sent).toEqual([]);
  });

  it.each([
    ["How many took over two days?", "SELECT COUNT(*) FROM desk WHERE hours_spent > 48", "2"],
    ["What percent of cases are Gold?", "SELECT 100 * COUNT(*) / SUM(tier = 'Gold') FROM desk", "40"],
    ["What percent of cases are Gold?", "SELECT 100 * AVG(CASE WHEN tier = 'Gold' THEN 1 END) FROM desk", "40"],
    ["What percent of cases are Gold?", "SELECT 100 * COUNT(*) / COUNT(*) FROM desk WHERE tier = 'Gold'", "40"],
    [
      "What percent of cases are Gold?",
      "SELECT 100 * COUNT(*) / COUNT(DISTINCT tier) FROM desk WHERE tier = 'Gold'",
      "40",
    ],
    ["What percent of Gold cases are in Oslo?", "SELECT 100 * AVG(site = 'Oslo') FROM desk WHERE tier = 'Gold'", "50"],
    [
      "What percent of the Oslo cases are closed?",
      "SELECT round(100 * COUNT(closed) / COUNT(*)) FROM desk WHERE site = 'Oslo'",
      "67",
    ],
    ["Each tier's share of cases", "SELECT tier, COUNT(*) / COUNT(*) FROM desk GROUP BY 1", "Basic\t0.6\nGold\t0.4"],
    ["How many cases are unescalated?", "SELECT COUNT(*) FROM desk WHERE escalated = 0", "3"],
    ["What percent of cases are Gold?", "SELECT 100 * AVG(tier = 'Gold')", "40"],
    ["Hours spent on 7 April 2025", "SELECT SUM(hours_spent) FROM desk WHERE opened = '2025-04-07'", "30"],
    ["Hours spent for Cruz", "SELECT SUM(hours_spent) FROM desk WHERE case_id = 'Cruz'", "30"],
    ["Average days between opened and closed", "SELECT AVG(opened - closed) FROM desk", "13"],
    ["How many took longer from opened to closed than 1 day?", "SELECT SUM(opened - closed > 1) FROM desk", "2"],
    ["How many took no time, or were opened after they closed?", "SELECT SUM(opened - closed >= 0) FROM desk", "2"],
    ["How many are about billing?", "SELECT COUNT(*) FROM desk WHERE note LIKE '%billing%'", "3"],
    ["How many are about billing?", "SELECT SUM(number_in('Is it about billing?', note)) FROM desk", "3"],
    ["How many cases?", "SELECT COUNT(*) FROM desk WHERE closed BETWEEN '2025-01-20' AND '2025-04-11'", "5"],
    ["How many are in Norway?", "SELECT COUNT(*) FROM desk WHERE site = 'Oslo' /* Norway */", "3"],
    [
      "How many were opened in January?",
      "SELECT COUNT(*) FROM desk WHERE opened >= '2025-01-01' AND opened < '2025-02-01'",
      "2",
    ],
    ['How many notes have the word "slow"?', "SELECT COUNT(*) FROM desk WHERE note LIKE '%slow%'", "1"],
    [
      "Which clients have Basic cases?",
      "SELECT DISTINCT client FROM desk WHERE tier = 'Basic' ORDER BY 1 LIMIT 1",
      "Boyd\nCruz",
    ],
  ])("is run when it is true to the question: %s", async (question, sql, answer) => {
    expect((await askDesk(question, { model: writing(sql) })).answer).toBe(answer);
  });

  const lines = Array.from({ length: 40 }, (_, at) => `${at},${at % 4 ? "Lamp" : "Oak Desk"},2,${1 + (at % 5)},${at}`);
  const files = [{ path: "orders.csv", text: `Id,Product,Quantity,Rating,Price\n${lines.join("\n")}\n` }];

  it.each([
    ["How many oak desks were sold?", "SELECT COUNT(*) FROM orders WHERE product = 'Oak Desk'", "`quantity`"],
    ["Which product has the lowest rating?", "SELECT product FROM orders ORDER BY rating LIMIT 1", "many rows"],
    [
      "Which product has the lowest rating?",
      "SELECT product, MIN(rating) AS r FROM orders GROUP BY 1 ORDER BY r LIMIT 1",
      "many rows",
    ],
    ["How many oak desks were sold?", "SELECT SUM(quantity) FROM orders", "'Oak Desk'"],
    [
      "What share of the price is for lamps?",
      "SELECT SUM(price) / SUM(rating) FROM orders WHERE product = 'Lamp'",
      "`rating`",
    ],
    ["What is the most expensive order?", "SELECT MAX(price) FROM orders", '"order"'],
  ])("is refused when it measures the wrong thing: %s %s", async (question, sql, cause) => {
    await expect(askDesk(question, { files, model: writing(sql) })).rejects.toThrow(cause);
  });

  it.each([
    ["How many lamp orders were there?", "SELECT COUNT(*) FROM orders WHERE product = 'Lamp'", [[30]]],
    ["Which product has the highest price?", "SELECT MAX(price) FROM orders", [["Lamp", 39]]],
    [
      "What percent of the quantity is for lamps?",
      "SELECT 100 * SUM(rating * quantity) / SUM(quantity) FROM orders WHERE product = 'Lamp'",
      [[75]],
    ],
    ["What is the highest price?", "SELECT MAX(price) FROM orders", [[39]]],
    [
      "Quantity by product",
      "SELECT SUM(quantity) FROM orders GROUP BY product",
      [
        ["Lamp", 60],
        ["Oak Desk", 20],
      ],
    ],
  ])("gives the thing that was asked for: %s", async (question, sql, rows) => {
    expect(rowsOf(await askDesk(question, { files, model: writing(sql) }))).toEqual(rows);
  });

  it.each([
    ["Who has the most guests?", "SELECT host_id FROM hosts ORDER BY guests DESC LIMIT 1", [["Boyd", "H2"]]],
    ["Which host id has the most guests?", "SELECT host_id FROM hosts ORDER BY guests DESC LIMIT 1", [["H2"]]],
    ["How many guests are there?", "SELECT COUNT(guests) FROM hosts", [[11]]],
    ["How many hosts have guests?", "SELECT COUNT(guests) FROM hosts", [[2]]],
  ])("gives a name for a person, and a total for a quantity: %s", async (question, sql, rows) => {
    const files = [{ path: "hosts.csv", text: "Host ID,Name,Guests\nH1,Ames,4\nH2,Boyd,7\n" }];
    expect(rowsOf(await askDesk(question, { files, model: writing(sql) }))).toEqual(rows);
  });

  it("is refused when it takes the last of many names for the top of a list", async () => {
    const names = Array.from("abcdefghijklmnopqrstuvwxyz", (letter) => `${letter}ee,1\n${letter}oo,2`);
    const files = [{ path: "list.csv", text: `Name,Size\n${names.join("\n")}\n` }];
    const model = writing("SELECT name FROM list ORDER BY name DESC LIMIT 1");
    await expect(askDesk("Which name is at the top?", { files, model })).rejects.toThrow("by its letters");
  });

  it.each([
    ["How many have no hours spent?", "SELECT COUNT(*) FROM desk WHERE hours_spent IS NULL", "no row has", "0"],
    [
      "Hours spent in May 2025",
      "SELECT SUM(hours_spent) FROM desk WHERE month(opened) = '2025-05'",
      "no row meets",
      null,
    ],
  ])("is doubted when it finds nothing, if the model is modest: %s", async (question, sql, cause, answer) => {
    expect((await askDesk(question, { model: writing(sql) })).answer).toBe(answer);
    await expect(askDesk(question, { model: { ...writing(sql), name: "simulated-3b" } })).rejects.toThrow(cause);
  });

  it.each([
    ["How many notes are angry?", "angry", "Is it angry?"],
    ["How many complained that we billed twice?", "billed twice", "Does it complain that we billed twice?"],
    ["How many are about a late refund?", "late refund", "Is it about a late refund?"],
    ["Count the billing cases", "billing", "Is it about billing?"],
  ])("reads each row in place of a pattern, in the user's words: %s", async (question, topic, asked) => {
    const model = writing(`SELECT COUNT(*) FROM desk WHERE note LIKE '%${topic}%'`);
    await askDesk(question, { model });
    expect(model.prompts.at(-1)).toContain(`Question: ${asked}\n`);
  });

  it("gives way to the error of a table that cannot be read, and so does a search", async () => {
    const files = [{ path: "goals.csv", text: "Name,Goals\nAmes,4\nBoyd,7\nCruz,2\nTotal,0\n" }];
    const model = { ...writing(), complete: async () => '{"task": "search"}' };
    await expect(askDesk("Who scored most?", { files, model })).rejects.toMatchObject({
      code: "input/row",
      usage: { calls: 0 },
    });
  });

  it("is doubted when a modest model compares two columns so that every row passes", async () => {
    const files = [{ path: "rooms.csv", text: "Seats,Taken\n4,4\n6,2\n" }];
    const model = { ...writing("SELECT COUNT(*) FROM rooms WHERE seats >= taken"), name: "simulated-3b" };
    await expect(askDesk("How many are full?", { files, model })).rejects.toThrow("every row has");
  });

  describe("if the model is modest, needs a second with the same answer", () => {
    const [sum, mean, most] = ["SUM", "AVG", "MAX"].map((name) => `SELECT ${name}(hours_spent) FROM desk`);
    const asked = (...queries) =>
      askDesk("What are the hours spent?", { model: { ...writing(...queries), name: "simulated-3b" } });

    it.each([
      ["at once", [sum, "SELECT COUNT(*), TOTAL(hours_spent) FROM desk"], 2],
      ["past one that fails a check", [sum, "SELECT nothing FROM desk", sum], 3],
      ["unless no other passes the checks", [sum, "SELECT nothing FROM desk"], 4],
      ["in place of the first", [most, sum, mean, sum], 4],
    ])("%s", async (_, queries, calls) =>
      expect(await asked(...queries)).toMatchObject({ answer: "633", usage: { calls } }),
    );

    it("or is refused", () => expect(asked(sum, mean, most, "SELECT")).rejects.toThrow("no two give the same answer"));
  });

  it("is shown the columns with their values or ranges, and today's date", async () => {
    const model = writing("SELECT COUNT(*) FROM desk");
    await askDesk("How many?", { model });
    for (const part of [
      "tier TEXT, -- 'Gold', 'Basic'",
      "closed DATE, -- 2025-01-20 to 2025-04-11, or NULL",
      "hours_spent REAL, -- 1 to 300",
      "Today is 2",
    ])
      expect(model.prompts[0]).toContain(part);
  });

  it("goes back with its reason, twice at most", async () => {
    const wrong = ["SELECT 1 FROM desks", "SELECT COUNT(*) FROM desk", "SELECT 2 FROM desks"];
    const right = "SELECT COUNT(*) FROM desk WHERE site = 'Lima'";
    const model = writing(...wrong.slice(0, 2), right);
    expect((await askDesk("How many in Lima?", { model })).answer).toBe("2");
    expect(model.prompts.at(-1)).toContain("'Lima', a value of `site`");
    await expect(askDesk("How many in Lima?", { model: writing(...wrong, right) })).rejects.toMatchObject({
      usage: { calls: 3 },
    });
  });

  it("is not steered to another column when the question's is not there", async () => {
    const model = writing(
      ...["agent", "client"].map((name) => `SELECT ${name} FROM desk GROUP BY 1 ORDER BY COUNT(*) DESC LIMIT 1`),
    );
    await expect(askDesk("Which agent has the most cases?", { model })).rejects.toThrow("there is no column `agent`");
    expect(model.prompts.at(-1)!.split("turned down")[1]).not.toContain("client");
  });

  it.each([
    ["SELECT cannot('no column gives the cost')", "no column gives the cost"],
    ["SELECT unclear('most cases', 'most hours')", '"most cases" or "most hours"'],
  ])("may decline: %s", async (sql, cause) => {
    await expect(askDesk("Which client costs most?", { model: writing(sql) })).rejects.toMatchObject({
      message: expect.stringContaining(cause),
      usage: { calls: 1 },
    });
  });
});

describe("the rules that stand in for a small model", () => {
  const model = {
    name: "tiny-135M",
    window: 2048,
    complete: async ({ prompt }) => (/billed/.test(prompt) ? "Yes." : "No."),
  };

  it.each([
    ["How many cases are Basic? Only count Oslo.", "2"],
    ["How many rows are from Ames or Cruz?", "3"],
    ["How many cases have hours spent over 24?", "3"],
    ["How many cases were opened in April 2025?", "2"],
    ["What is the median hours spent?", "30"],
    ["What is the total hours spent by tier?", "Basic\t332\nGold\t301"],
    ["Which site has the highest total hours spent?", "Oslo"],
    ["Which client has the most cases?", "Ames, Boyd"],
    ["How many different clients are there?", "3"],
    ["How many cases are about billing?", "3"],
  ])("write the query for: %s", async (question, answer) =>
    expect((await askDesk(question, { model })).answer).toBe(answer),
  );

  it.each([
    "How many cases are Gold or in Lima?",
    "How many cases are not Gold?",
    "How many cases are Gold and Basic?",
    "How many cases are Gold? Only count Paris.",
    "How many cases were there in April?",
    "How many clients are there?",
    "Which client has the highest hours spent?",
    "What percent are Gold?",
    "How many cases by tier and site?",
    "Who opened C3?",
  ])("refuse, with a hint of --sql: %s", async (question) => {
    await expect(askDesk(question, { model })).rejects.toMatchObject({
      code: "model/unclear-question",
      diagnostics: [{ hint: expect.stringContaining("sql") }],
      usage: { calls: 0 },
    });
  });
});
