// Runs `ask` at full size on a SIMULATED model that reads perfectly, so it measures the programs and no real model.
//   npx tsx bench/ask-scaffold.ts [FOLDER_OF_OOLONG_JSON TREC_TSV]
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ask, type AskOptions } from "../src/index.js";
import { countO200k } from "../src/base/text/counter.js";
import { filler, haystack, marked } from "../test/ask/inputs.js";
import { marksIn, perfectReader } from "../test/support/perfect-reader.js";

const [folder, trecPath] = process.argv.slice(2);

function report(job: string, isRight: boolean, figures: string): void {
  console.log(`${isRight ? "ok    " : "FAILED"} ${job}: ${figures}`);
  if (!isRight) process.exitCode = 1;
}

async function needles(): Promise<void> {
  const sentences = filler(131_072);
  const runs: { isRight: boolean; share: number }[] = [];
  for (let at = 0; at < 20; at++) {
    const { input, question, answer } = haystack(sentences, at / 19, at);
    const result = await ask(question, { input, model: perfectReader() });
    runs.push({ isRight: result.answer === answer, share: result.usage.inputTokens / countO200k(input) });
  }
  const [right, most] = [runs.filter(({ isRight }) => isRight).length, Math.max(...runs.map(({ share }) => share))];
  report(
    "one fact in 131K tokens",
    right === 20 && most < 0.25,
    `${right} of 20, at most ${(most * 100).toFixed(1)}% sent`,
  );
}

async function summary(): Promise<void> {
  const { input, marks } = marked(filler(1_000_000));
  const model = perfectReader({ summaryTokens: 300 });
  const { answer, usage } = await ask("Summarise this.", { input, model, maxReply: 400 });
  const kept = marksIn(answer ?? "");
  const figures = `${usage.calls} calls, ${kept.length} of ${marks.length} paragraphs reach the answer`;
  report(`summarise ${countO200k(input)} tokens`, usage.calls <= 190 && kept.join() === marks.join(), figures);
}

const NAMES: Record<string, string> = {
  ABBR: "abbreviation",
  DESC: "description and abstract concept",
  ENTY: "entity",
  HUM: "human being",
  LOC: "location",
  NUM: "numeric value",
};

// The conditions of OOLONG-Pairs (Zhang, Kraska and Khattab, arXiv 2512.24601, Appendix D.1; CC BY 4.0).
const SAME = [
  "NUM LOC",
  "ENTY HUM",
  "DESC ABBR",
  "HUM LOC HUM after 2023-01-06",
  "ENTY NUM ENTY before 2023-03-15",
  "LOC ABBR",
  "DESC NUM NUM after 2023-02-01",
  "HUM DESC",
  "ENTY LOC LOC after 2023-04-10",
  "NUM ABBR ABBR before 2023-05-20",
];
const ROLES = [
  "ENTY≥1 ABBR≥1 | ENTY=1",
  "NUM≥2 | LOC≥1 HUM≥1",
  "DESC=1 | ABBR≥1 ENTY≥1",
  "HUM≥1 NUM≥1 | LOC=2",
  "ENTY≥1 LOC≥1 ABBR≥1 | NUM=1",
  "DESC≥1 HUM≥1 | ENTY≥2 ABBR=1",
  "NUM=1 | LOC≥1 DESC≥1",
  "ABBR≥1 HUM=1 | ENTY≥1 NUM≥1",
  "LOC≥2 ENTY≥1 | DESC=1 ABBR=1",
  "NUM≥1 HUM≥1 | LOC≥1 ENTY≥1 ABBR=1",
];

interface Row {
  readonly date: string;
  readonly label: string;
}

type Test = (rows: readonly Row[]) => boolean;

/** Each question in words, and as two tests in plain code, which give the right answer without lamrun. */
function pairQuestions(): { words: string; one: Test; other: Test }[] {
  const same = SAME.map((task) => {
    const [x = "", y = "", z, side, date = ""] = task.split(" ");
    const inWords = new Date(date).toLocaleDateString("en-US", { dateStyle: "long", timeZone: "UTC" });
    const dated = z ? `, and all instances that are a ${NAMES[z]} for both users must be ${side} ${inWords}` : "";
    const one: Test = (rows) =>
      rows.some(({ label }) => label === x || label === y) &&
      rows.every((row) => row.label !== z || (side === "after" ? row.date > date : row.date < date));
    return {
      words: `where both users have at least one instance with a ${NAMES[x]} or ${NAMES[y]}${dated}`,
      one,
      other: one,
    };
  });
  const role = (written = ""): { words: string; test: Test } => {
    const clauses = Array.from(written.matchAll(/(\w+)([≥=])(\d)/g), ([, label = "", sign, times]) => ({
      label,
      sign,
      times: Number(times),
    }));
    const words = clauses.map(
      ({ label, sign, times }) =>
        `${sign === "=" ? "exactly" : "at least"} ${times === 1 ? "one instance" : "two instances"} with ${NAMES[label]}`,
    );
    const test: Test = (rows) =>
      clauses.every(({ label, sign, times }) => {
        const count = rows.filter((row) => row.label === label).length;
        return sign === "=" ? count === times : count >= times;
      });
    return { words: words.join(" and "), test };
  };
  const roles = ROLES.map((task) => {
    const [one, other] = [role(task.split("|")[0]), role(task.split("|")[1])];
    return {
      words: `such that one user has ${one.words}, and the other user has ${other.words}`,
      one: one.test,
      other: other.test,
    };
  });
  return [...same, ...roles];
}

async function oolong(path: string, codes: ReadonlyMap<string, string>): Promise<void> {
  const {
    question,
    answer,
    context_window_text: input,
  } = JSON.parse(readFileSync(path, "utf8")) as Record<"question" | "answer" | "context_window_text", string>;
  const options: AskOptions = {
    input,
    model: perfectReader({ labelOf: (item) => NAMES[codes.get(item) ?? ""] ?? "" }),
  };
  const counted = await ask(question, options);
  report(
    path,
    counted.answer === answer.replace(/[[\]']/g, ""),
    `"${counted.answer}", in ${counted.usage.calls} calls`,
  );

  const users = new Map<string, Row[]>();
  for (const [, date, user = "", text = ""] of input.matchAll(/^Date: (.*?) \|\| User: (\d+) \|\| Instance: (.*)$/gm)) {
    const row = { date: new Date(`${date} UTC`).toISOString().slice(0, 10), label: codes.get(text.trim()) ?? "" };
    users.set(user, [...(users.get(user) ?? []), row]);
  }
  const all = [...users].sort(([a], [b]) => Number(a) - Number(b));
  const results: { isRight: boolean; count: number }[] = [];
  for (const { words, one, other } of pairQuestions()) {
    const gold = all.flatMap(([a, own], at) =>
      all
        .slice(at + 1)
        .flatMap(([b, theirs]) => ((one(own) && other(theirs)) || (other(own) && one(theirs)) ? [[a, b]] : [])),
    );
    const { pairs } = (await ask(`List all pairs of user IDs ${words}.`, options)).value as { pairs: string[][] };
    results.push({ isRight: JSON.stringify(pairs) === JSON.stringify(gold), count: pairs.length });
  }
  const right = results.filter(({ isRight }) => isRight).length;
  report(
    "  its pairs",
    right === results.length,
    `${right} of 20 exact: ${results.map(({ count }) => count).join(" ")}`,
  );
}

await needles();
await summary();
if (folder !== undefined && trecPath !== undefined) {
  const rows = readFileSync(trecPath, "utf8")
    .split("\n")
    .map((line) => line.split("\t"));
  const codes = new Map(rows.map(([code = "", , text = ""]) => [text.trim(), code]));
  for (const name of readdirSync(folder).filter((one) => one.endsWith(".json")))
    await oolong(join(folder, name), codes);
}
