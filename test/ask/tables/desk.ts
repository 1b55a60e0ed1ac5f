import { ask } from "../../../src/index.js";

export const DESK = {
  path: "desk.csv",
  text: `Case ID,Opened,Closed,Client,Tier,Site,Hours spent,Escalated,Note
C1,2025-01-10,2025-03-01,Ames,Gold,Oslo,1,no,I was billed twice and want $50 back
C2,2025-01-20,2025-01-20,Boyd,Basic,Lima,2,yes,I cannot log in to my account today
C3,2025-02-05,2025-02-05,Ames,Gold,Lima,300,no,I was billed wrongly and cannot log in either
C4,2025-04-07,,Cruz,Basic,Oslo,30,no,I was billed twice and want $50 back
C5,2025-04-09,2025-04-11,Boyd,Basic,Oslo,300,yes,The app is slow and I want $20 back
`,
};

const topicsOf = (item: string) => [/billed/.test(item) && "billing", /log in/.test(item) && "login"].filter(Boolean);

function cellFor(question: string, form: string, item: string) {
  if (form.includes("true or false")) return topicsOf(item).some((topic) => question.includes(topic as string));
  if (form.includes("one label")) return topicsOf(item)[0] ?? "other";
  if (form.includes("all the labels")) return topicsOf(item);
  if (form.includes("a date")) return /Opened: ([\d-]+)/.exec(item)?.[1] ?? null;
  const amount = /\$(\d+)/.exec(item)?.[1];
  return amount === undefined ? null : form.includes("a number") ? Number(amount) : `$${amount}`;
}

/** A simulated model that writes these queries, one after another, and reads a note by its keywords. */
export function writing(...queries: string[]) {
  const [prompts, sent] = [[] as string[], [] as string[]];
  const complete = async ({ prompt }) => {
    prompts.push(prompt);
    if (prompt.startsWith("Choose the task")) return '{"task": "aggregate"}';
    if (prompt.startsWith("Write one"))
      return JSON.stringify({ sql: queries.length > 1 ? queries.shift() : queries[0] });
    if (prompt.includes("Name the topics")) return '{"value": ["Billing", "login"]}';
    if (prompt.includes("If no topic fits"))
      return JSON.stringify({ value: topicsOf(prompt.split("\n")[0])[0] ?? "other" });
    const [, question, form, list] = /Question: (.*)\n(.*)[^]*<items>\n([^]*)\n<\/items>/.exec(prompt)!;
    const items = list!.split("\n").map((line) => line.replace(/^\d+\. /, ""));
    sent.push(...items);
    return JSON.stringify({ value: items.map((item, at) => ({ n: at + 1, answer: cellFor(question!, form!, item) })) });
  };
  return { name: "simulated", identity: "simulated", window: 8192, complete, prompts, sent };
}

export const askDesk = (question: string, options: object) =>
  ask(question, { files: [DESK], cache: false, ...options });

export const rowsOf = ({ value }) => value.rows.map((row) => Object.values(row));
