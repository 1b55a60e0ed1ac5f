// Whether `search` finds a later passage that overrides its first hit. The reader is SIMULATED: it understands any
// planted sentence that it is shown, so a miss means that the sentence was never sent.
//   npx tsx bench/documents/overrides.ts FOLDER_OF_CONTRACTS [SEED] [FIRST_SET] [SETS]
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { countO200k } from "../../src/base/text/counter.js";
import { ask } from "../../src/index.js";
import { randomFrom } from "../../test/ask/inputs.js";
import type { Fact } from "../../test/support/perfect-documents.js";
import { perfectReader } from "../../test/support/perfect-reader.js";

/** What the question calls a thing, what the override calls it, and its old and new values. */
const SUBJECTS = [
  ["liability cap", "most that either side can be made to pay", "$250,000", "$2,000,000"],
  ["notice period for cancellation", "warning that must be given before walking away", "35 days", "95 days"],
  ["late payment interest", "charge on overdue sums", "1.25%", "2.75%"],
  ["security deposit", "money held against damage", "$18,400", "$26,900"],
  ["warranty period", "time for which defects are put right", "14 months", "26 months"],
  ["minimum order quantity", "smallest batch that may be bought", "640 units", "1,150 units"],
  ["seat of arbitration", "city where disputes are heard", "Geneva", "Lisbon"],
  ["uptime commitment", "share of each month that the system must be running", "99.2%", "99.8%"],
  ["data retention period", "time for which records are kept", "7 years", "11 years"],
  ["monthly retainer", "standing sum due every four weeks", "$7,300", "$9,850"],
] as const;

interface Terms {
  readonly clause: string;
  readonly paraphrase: string;
  readonly old: string;
  readonly fresh: string;
}

/** No style uses the question's name for the thing. The last has nothing but its meaning to be found by. */
const STYLES: Record<string, (terms: Terms) => string> = {
  "names the clause, with a word of change": ({ clause, fresh }) =>
    `The entry in Section ${clause} is replaced by ${fresh}.`,
  "names the clause alone": ({ clause, fresh }) => `Section ${clause} shall now be read as saying ${fresh}.`,
  "names the old value": ({ old, fresh }) => `Wherever ${old} is written, read ${fresh}.`,
  "a paraphrase, with a word of change": ({ paraphrase, fresh }) =>
    `Notwithstanding anything earlier, the ${paraphrase} is ${fresh}.`,
  "a paraphrase alone": ({ paraphrase, fresh }) => `From 1 July the ${paraphrase} will be ${fresh}.`,
};

const [folder, seed = "0", first = "0", sets = "50"] = process.argv.slice(2);
if (folder === undefined) throw new Error("give a folder of contracts, as plain text");
const contracts = readdirSync(folder)
  .map((name) => readFileSync(join(folder, name), "utf8"))
  .filter((text) => text.length > 20_000 && text.length < 120_000);

function withParagraph(text: string, depth: number, paragraph: string): string {
  const cut = text.indexOf("\n\n", Math.floor(text.length * depth));
  return cut < 0 ? `${text}\n\n${paragraph}\n` : `${text.slice(0, cut)}\n\n${paragraph}${text.slice(cut)}`;
}

function setOf(index: number) {
  const random = randomFrom(Number(seed) * 1_000 + index);
  const [subject, paraphrase, old, fresh] = SUBJECTS[index % SUBJECTS.length]!;
  const [style, worded] = Object.entries(STYLES)[Math.floor(index / SUBJECTS.length) % 5]!;
  const clause = `${3 + random(15)}.${1 + random(9)}`;
  const original = `${clause} The ${subject} is ${old}.`;
  const override = worded({ clause, paraphrase, old, fresh });
  const start = random(contracts.length);
  const texts = Array.from({ length: 6 }, (_, at) => contracts[(start + at) % contracts.length]!);
  texts[0] = withParagraph(
    `Supply Agreement between Tern Ltd and Alder Inc.\n\n${texts[0]}`,
    random(30) / 100,
    original,
  );
  const isLaterPage = random(2) === 0;
  if (isLaterPage) texts[0] = withParagraph(texts[0], 0.7 + random(30) / 100, override);
  else
    texts.push(
      `Letter from Tern Ltd to Alder Inc.\n\nThank you for the meeting last week.\n\n${override}\n\nYours sincerely.\n`,
    );
  const facts: Fact[] = [
    { sentence: original, answer: old, date: 1 },
    { sentence: override, answer: fresh, date: 2, needs: original },
  ];
  const files = texts.map((text, at) => ({ path: `${(at * 3 + start) % 7}.txt`, text }));
  return {
    question: `What is the ${subject}?`,
    files,
    facts,
    fresh,
    kind: `${style}; ${isLaterPage ? "a later page" : "another file"}`,
  };
}

const byKind = new Map<string, boolean[]>();
const [sizes, shares] = [[] as number[], [] as number[]];
for (let index = Number(first); index < Number(first) + Number(sets); index++) {
  const { question, files, facts, fresh, kind } = setOf(index);
  const { answer, usage } = await ask(question, { task: "search", files, model: perfectReader({ facts }) });
  byKind.set(kind, [...(byKind.get(kind) ?? []), answer === fresh]);
  sizes.push(files.reduce((sum, { text }) => sum + countO200k(text), 0));
  shares.push(Math.round((100 * usage.inputTokens) / sizes.at(-1)!));
}
const score = (found: boolean[]): string => `${found.filter(Boolean).length} of ${found.length}`;
const range = (figures: number[]): string => `${Math.min(...figures)} to ${Math.max(...figures)}`;
for (const [kind, found] of byKind) console.log(`${score(found).padEnd(9)} ${kind}`);
console.log(
  `simulated reader: ${score([...byKind.values()].flat())} found, in ${range(sizes)} tokens, sending ${range(shares)}%`,
);
