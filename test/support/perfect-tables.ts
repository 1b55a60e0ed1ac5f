import { queryFor, taskFor } from "./perfect-questions.js";

/** The simulated perfect reader's reply to a prompt that routes, labels or counts. To any other it has none. */
export function perfectTableReply(prompt: string, labelOf?: (item: string) => string): string | undefined {
  const json = (value: unknown) => JSON.stringify({ value });
  const within = (tag: string) => new RegExp(`<${tag}>\\n([^]*)\\n</${tag}>`).exec(prompt)?.[1] ?? "";
  const asked = prompt.split("\n\nReply with JSON only")[0]!;
  const question = asked.slice(asked.lastIndexOf("\nQuestion: ") + "\nQuestion: ".length);
  const text = within("text");
  const opens = (words: string) => prompt.startsWith(words);

  if (opens("Choose the task")) return JSON.stringify({ task: taskFor(question) });
  if (opens("Write one SQLite SELECT")) return JSON.stringify({ sql: queryFor(question.split("\n")[0]!, asked) });
  if (opens("Below are the start and the end")) return json(/(?:What|How|Which) [^?\n]*\?/.exec(text)?.[0] ?? null);
  if (prompt.startsWith("Item: ")) return JSON.stringify({ label: labelOf!(prompt.split("\n")[0]!.slice(6)) });
  if (opens("Answer one question about each numbered item")) {
    const items = `\n${within("items")}`.split(/\n\d+\. /).slice(1);
    return json(items.map((item, at) => ({ n: at + 1, answer: labelOf!(item) })));
  }
  if (opens("Each table below")) return [...totalsIn(within("tables"))].map((row) => row.join(": ")).join("\n");
  if (opens("Answer a question from these counts")) return fromTotals(totalsIn(within("table")), question);
  return undefined;
}

function totalsIn(tables: string): Map<string, number> {
  const totals = new Map<string, number>();
  for (const [, name, amount] of tables.matchAll(/^(.+): (\d+)$/gm))
    totals.set(name!, (totals.get(name!) ?? 0) + Number(amount));
  return totals;
}

function fromTotals(totals: Map<string, number>, question: string): string {
  const rows = [...totals].sort((a, b) => b[1] - a[1]);
  const [one, other] = Array.from(question.matchAll(/label '([^']+)'/g), ([, name]) => totals.get(name!) ?? 0);
  if (other !== undefined)
    return one! > other ? "more common than" : one! < other ? "less common than" : "same frequency as";
  if (one !== undefined && /how many/i.test(question)) return String(one);
  if (/how many/i.test(question)) return String(rows.reduce((sum, [, amount]) => sum + amount, 0));
  return rows.at(/least/.test(question) ? -1 : /second/.test(question) ? 1 : 0)?.[0] ?? "none";
}
