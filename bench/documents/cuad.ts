// A review table of CUAD's contracts, scored against the labels of The Atticus Project's lawyers (CC BY 4.0).
// FOLDER has contracts/ and labels.csv: a `file` column, and for each field its answer and "FIELD passages" as JSON.
// With no --model the reader is SIMULATED: it gives the lawyers' answer when it is shown one of their sentences.
//   npx tsx bench/documents/cuad.ts FOLDER [--model M] [--contracts N] [--fields a,b] [--max-piece N] [--cache DIR]
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { parse } from "csv-parse/sync";
import type { Cell } from "../../src/ask/documents/show.js";
import { ask } from "../../src/index.js";
import type { Fact } from "../../test/support/perfect-documents.js";
import { perfectReader } from "../../test/support/perfect-reader.js";

/** Each column's heading in the labels, its type and its question. */
const FIELDS = {
  date: ["Agreement Date", "Date", "What is the date of the agreement?"],
  law: ["Governing Law", "Text", "Which state's or country's law governs it?"],
  non_compete: ["Non-Compete", "Bool", "Is a party barred from competing with the other?"],
  exclusive: ["Exclusivity", "Bool", "Does it give a party an exclusive right?"],
  convenience: ["Termination for Convenience", "Bool", "May a party end it without cause?"],
  assignment: ["Anti-Assignment", "Bool", "Does it restrict assigning the agreement to someone else?"],
  cap: ["Cap on Liability", "Bool", "Does it cap or limit a party's liability?"],
  audit: ["Audit Rights", "Bool", "May a party audit the other's records?"],
} as const;

type Field = keyof typeof FIELDS;
type Labels = Record<string, string>;

const text = { type: "string" } as const;
const { values: flags, positionals } = parseArgs({
  options: { model: text, contracts: text, fields: text, "max-piece": text, cache: text },
  allowPositionals: true,
});
const [folder] = positionals;
if (folder === undefined) throw new Error("give the folder that has labels.csv");
const fields = (flags.fields?.split(",") ?? Object.keys(FIELDS)) as Field[];
const labels = parse<Labels>(readFileSync(join(folder, "labels.csv")), { columns: true }).slice(
  0,
  Number(flags.contracts ?? Infinity),
);

/** In the form of a cell. A date that the lawyers left partly blank is no date. */
function gold(row: Labels, field: Field): string | null {
  const [heading, type] = FIELDS[field];
  const written = row[heading]!;
  if (type === "Bool") return String(written === "Yes");
  if (type === "Text") return written || null;
  const [, month, day, year] = /^(\d+)\/(\d+)\/(\d{4})$/.exec(written) ?? [];
  return year === undefined ? null : `${year}-${month!.padStart(2, "0")}-${day!.padStart(2, "0")}`;
}

/** A passage may have gaps, and may be longer than a reply should be. Its longest sentence stands for it. */
function sentenceOf(passage: string): string {
  const sentences = passage
    .split(/<omitted>|(?<=[a-z]{2}[.;])\s+(?=[A-Z(])/)
    .map((one) => one.replace(/\s+/g, " ").trim());
  return sentences
    .reduce((longest, one) => (one.length > longest.length ? one : longest))
    .replace(/^(.{300}\S*) .*/, "$1");
}

const pathOf = (row: Labels): string => join(folder, "contracts", row["file"]!);

const facts: Fact[] = labels.flatMap((row) =>
  fields.flatMap((field) => {
    const answer = gold(row, field);
    const passages = JSON.parse(row[`${FIELDS[field][0]} passages`]!) as string[];
    return answer === null
      ? []
      : passages.map((passage) => ({
          asked: FIELDS[field][2],
          file: row["file"]!,
          answer,
          sentence: sentenceOf(passage),
        }));
  }),
);

const { value, usage } = await ask("Review the contracts.", {
  task: "review",
  columns: fields.map((field) => `${field} : ${FIELDS[field][1]} = ${FIELDS[field][2]}`),
  files: labels.map((row) => ({ path: basename(pathOf(row)), text: readFileSync(pathOf(row), "utf8") })),
  model: flags.model ?? perfectReader({ facts, window: 4096 }),
  window: 4096,
  maxPiece: flags["max-piece"] === undefined ? undefined : Number(flags["max-piece"]),
  cache: flags.cache ?? true,
});

/** Words are right when they name each place that the lawyers do, with or without "State of" and the like. */
function isRight(field: Field, got: string | null, wanted: string | null): boolean {
  if (FIELDS[field][1] !== "Text" || got === null || wanted === null) return got === wanted;
  return wanted.split("; ").every((place) => got.toLowerCase().includes(place.toLowerCase()));
}

const files = (value as unknown as { cells: { file: string; cells: Cell[] }[] }).cells;
const tally = { right: 0, wrong: 0, "left open": 0, citations: 0, verified: 0, "in the right file": 0 };
for (const { file, cells } of files) {
  const row = labels.find((one) => one["file"] === file)!;
  for (const { column, value: got, status, citations } of cells) {
    const wanted = gold(row, column as Field);
    const isOpen = status !== "found" && status !== "absent";
    const verdict = isOpen ? "left open" : isRight(column as Field, got, wanted) ? "right" : "wrong";
    if (verdict !== "right")
      console.log(`${verdict}: ${file} ${column} is ${got} (${status}), and the lawyers have ${wanted}`);
    tally[verdict]++;
    tally.citations += citations.length;
    tally.verified += citations.filter(({ verified }) => verified).length;
    tally["in the right file"] += citations.filter((citation) => citation.file === file).length;
  }
}
console.log(flags.model ?? "simulated reader", `${files.length} contracts, ${usage.calls} calls`, tally);
