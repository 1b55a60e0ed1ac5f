import { expect, it } from "vitest";
import { askDesk, writing } from "./desk.js";

const LOANS = {
  path: "loans.csv",
  text: `Member ID,Branch,Status,Due date,Return date,Fine,Qty
M1,North,closed,2025-01-10,2025-01-12,4,2
M1,North,closed,2025-01-20,2025-01-15,0,1
M2,South,closed,2025-02-05,2025-02-01,0,5
M3,North,lost,2025-04-07,,2,1
M3,South,closed,2025-04-09,2025-04-01,0,1
`,
};

const asked = (question, sql, name = "simulated-3b") =>
  askDesk(question, { files: [LOANS], model: { ...writing(sql), name } });

it.each([
  ["How many came back late?", "SELECT COUNT(*) FROM loans WHERE return_date < due_date", "1"],
  ["How many came back late?", "SELECT COUNT(*) FROM loans WHERE return_date > due_date", "1"],
  ["How many were not late?", "SELECT COUNT(*) FROM loans WHERE return_date < due_date", "3"],
  ["Of loans with a fine, what is the average?", "SELECT AVG(fine) FROM loans WHERE fine IS NOT NULL", "3"],
  ["How many have a fine of 2 or more?", "SELECT COUNT(*) FROM loans WHERE fine > 2", "2"],
  ["How many have a fine over $2?", "SELECT COUNT(*) FROM loans WHERE fine >= 2", "1"],
  ["How many have a fine of at most 2?", "SELECT COUNT(*) FROM loans WHERE fine < 2", "4"],
  ["How many have a fine of no less than 2?", "SELECT COUNT(*) FROM loans WHERE fine >= 2", "2"],
  ["What is the average fine?", "SELECT AVG(fine) FROM loans WHERE fine IS NOT NULL", "1.2"],
  ["How many units of stock went out?", "SELECT COUNT(branch) FROM loans", "10"],
  ["How many in South?", "SELECT COUNT(*) FROM loans WHERE branch = 'South' AND return_date IS NOT NULL", "2"],
  ["How many in North, lost ones included?", "SELECT COUNT(*) FROM loans WHERE branch = 'North'", "3"],
  ["How many members are in North?", "SELECT COUNT(DISTINCT member_id) FROM loans WHERE branch = 'North'", "2"],
])("answers %s from %s", async (question, sql, answer) => expect((await asked(question, sql)).answer).toBe(answer));

it.each([
  ["How many in North?", "SELECT COUNT(*) FROM loans WHERE branch = 'North' AND return_date IS NOT NULL", "not name"],
  ["How many in North, lost ones not included?", "SELECT COUNT(*) FROM loans WHERE branch = 'North'", "'lost'"],
  ["How many, lost ones included?", "SELECT COUNT(*) FROM loans WHERE status = 'lost'", "does not say"],
  ["Which branch has the top fine?", "SELECT AVG(fine) FROM loans WHERE branch IS NOT NULL", '"which branch"'],
  ["Median days until return", "SELECT median(julianday(return_date)) FROM loans", "takes one date"],
])("refuses %s from %s", (question, sql, cause) => expect(asked(question, sql, "simulated")).rejects.toThrow(cause));

const TOP = "SELECT branch FROM loans GROUP BY branch ORDER BY COUNT(*) DESC LIMIT 1";

it.each([
  ["What is the average fine?", "SELECT 100.0 * AVG(fine) FROM loans", "multiplies by 100"],
  ["Which branch has the highest borrowing rate?", TOP, '"borrowing rate"'],
  ["How many members are in North?", "SELECT COUNT(*) FROM loans WHERE branch = 'North'", "may have several"],
  ["What percent had a fine?", "SELECT 100.0 * AVG(fine > 0) FROM loans WHERE fine > 0", "same as its whole"],
  ["Who has 2 or more loans?", "SELECT member_id FROM loans WHERE qty >= 2", '"2 or more loans"'],
  ["Which librarian has the most loans?", TOP, "which librarian"],
])("doubts a modest model alone: %s", async (question, sql, cause) => {
  await expect(asked(question, sql)).rejects.toThrow(cause);
  expect((await asked(question, sql, "simulated")).answer).not.toBeNull();
});

it("does not take a table's name for a use of its column", () => {
  const [files, model] = [[{ ...LOANS, path: "branch_loans.csv" }], writing("SELECT SUM(fine) FROM branch_loans")];
  return expect(askDesk("Total fine by branch", { files, model })).rejects.toThrow("says `branch`");
});

it.each([["DATEDIFF(closed, opened)"], ["DATE_DIFF(closed, opened, 'days')"], ["DATEDIFF(day, opened, closed)"]])(
  "reads %s as days",
  async (gap) => expect((await askDesk("", { sql: `SELECT MAX(${gap}) FROM desk` })).answer).toBe("50"),
);

it("takes a list of the other values for the one that is negated", async () => {
  const files = [{ path: "jobs.csv", text: "Id,State\n1,open\n2,held\n3,done\n4,done\n5,open\n6,done\n" }];
  const model = writing("SELECT COUNT(*) FROM jobs WHERE state IN ('open', 'held')");
  expect((await askDesk("How many aren't done yet?", { files, model })).answer).toBe("3");
  await expect(askDesk("How many are done?", { files, model })).rejects.toThrow("does not say");
});

const BY_NOTE = "SELECT note, COUNT(*) AS n FROM desk GROUP BY note ORDER BY n DESC LIMIT 1";

it.each([
  ["What is the top complaint?", BY_NOTE, "billing\t3"],
  ["Which note is repeated most?", BY_NOTE, "I was billed twice and want $50 back\t2"],
  [
    "How many from Ames are about billing?",
    "SELECT COUNT(*) FROM desk WHERE client = 'Ames' AND one_of('What is it about?', 'billing', note)",
    "2",
  ],
])("reads sentences for their meaning: %s", async (question, sql, answer) =>
  expect((await askDesk(question, { model: writing(sql) })).answer).toBe(answer),
);

it("doubts a modest model's question to a reader that has none of the user's words", () => {
  const sql = "SELECT one_of('What does it praise?', 'other', note) AS topic, COUNT(*) FROM desk GROUP BY 1";
  const model = { ...writing(sql), name: "simulated-3b" };
  return expect(askDesk("What comes up most?", { model })).rejects.toThrow("What does it praise?");
});

it("doubts the highest id as the id of the dearest row", () => {
  const files = [{ path: "orders.csv", text: "Order no,Total\n7,90\n8,20\n" }];
  const model = { ...writing("SELECT MAX(order_no) FROM orders"), name: "simulated-3b" };
  return expect(askDesk("What is the number of the dearest order?", { files, model })).rejects.toThrow("itself");
});
