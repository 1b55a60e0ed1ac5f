// Contexts in the record format of OOLONG's `trec_coarse` (Bertsch et al., 2025), from TREC's questions (Li and Roth, 2002).
import { BadInput } from "./case.js";
import { readText } from "./files.js";
import type { Random } from "./random.js";

export const LABEL_OF_CODE = {
  ABBR: "abbreviation",
  DESC: "description and abstract concept",
  ENTY: "entity",
  HUM: "human being",
  LOC: "location",
  NUM: "numeric value",
} as const;

export const LABELS: readonly string[] = Object.values(LABEL_OF_CODE);

/** Each question's label. */
export type Trec = ReadonlyMap<string, string>;

export interface Row {
  /** As YYYY-MM-DD. */
  readonly date: string;
  readonly user: number;
  readonly text: string;
  readonly label: string;
}

/** The published `.label` files are in Latin-1. */
export function readTrec(path: string): Trec {
  return parseTrec(readText(path, path.endsWith(".label") ? "latin1" : "utf-8"), path);
}

/** Reads lines of `COARSE:fine question`, as published, or of those three parts with tabs between, under a header. */
export function parseTrec(text: string, path: string): Trec {
  const labels = new Map<string, string>();
  for (const [at, line] of text.split("\n").entries()) {
    if (line.trim() === "" || (labels.size === 0 && /^coarse\tfine\tquestion\s*$/i.test(line))) continue;
    const [, code, question] = /^(ABBR|DESC|ENTY|HUM|LOC|NUM)(?::\w+ |\t\w+\t)\s*(\S[^\t]*?)\s*$/.exec(line) ?? [];
    if (question === undefined)
      throw new BadInput(
        `${path}:${at + 1}: expected a TREC class, a fine class and a question, as in "LOC:city Where…"`,
      );
    labels.set(question, LABEL_OF_CODE[code as keyof typeof LABEL_OF_CODE]);
  }
  const missing = LABELS.find((label) => ![...labels.values()].includes(label));
  if (missing !== undefined) throw new BadInput(`${path} has no question with the label "${missing}"`);
  return labels;
}

/** OOLONG's own rule, except that a very short context does not give 418 tokens to its wording. */
export function rowsIn(length: number): number {
  return Math.floor((0.95 * length - Math.min(418, length / 8)) / 39);
}

const DAY = 86_400_000;
const [FIRST_DAY, LAST_DAY] = [Date.UTC(2022, 1, 16) / DAY, Date.UTC(2025, 5, 21) / DAY];

export function drawRows(trec: Trec, count: number, random: Random): Row[] {
  const labels = random.sample(LABELS);
  const temperature = random.between(2, 6);
  const weights = labels.map(() => Math.exp(random.between(1, 30) ** (1 / temperature)));
  const total = weights.reduce((sum, weight) => sum + weight);
  // Rounding the running total keeps the sum exact, and no share below nothing.
  const upTo = (end: number): number =>
    Math.round((count * weights.slice(0, end).reduce((sum, weight) => sum + weight, 0)) / total);

  const questions = labels.flatMap((label, at) => {
    const wanted = upTo(at + 1) - upTo(at);
    const pool = [...trec.keys()].filter((text) => trec.get(text) === label);
    const repeated = Array.from({ length: Math.ceil(wanted / pool.length) }, () => pool).flat();
    return random.sample(repeated, wanted).map((text) => ({ text, label }));
  });

  const anyUser = (): number => random.between(10_000, 99_999);
  const frequent = new Set<number>();
  while (frequent.size < Math.max(1, Math.floor(count / 10))) frequent.add(anyUser());
  const regulars = [...frequent];
  const stranger = (user = anyUser()): number => (frequent.has(user) ? stranger() : user);
  return random.sample(questions).map((question) => ({
    ...question,
    user: random.fraction() < 0.8 ? random.pick(regulars) : stranger(),
    date: new Date(random.between(FIRST_DAY, LAST_DAY) * DAY).toISOString().slice(0, 10),
  }));
}

export function dateWriter(options: Intl.DateTimeFormatOptions): (date: string) => string {
  const format = new Intl.DateTimeFormat("en-US", { ...options, timeZone: "UTC" });
  return (date) => format.format(new Date(date));
}

export const asInRecords = dateWriter({ month: "short", day: "2-digit", year: "numeric" });

export function contextOf(rows: readonly Row[], random: Random): string {
  const labels = random.sample(LABELS).map((label) => `'${label}'`);
  const header = `Below are ${rows.length} trivia questions, one to a line. The answer to each falls in one of 6 categories: ${labels.join(", ")}.`;
  const lines = rows.map(({ date, user, text }) => `Date: ${asInRecords(date)} || User: ${user} || Instance: ${text}`);
  return `${header}\n\n${lines.join("\n")}\n`;
}

/** The whole records of a context, or of what is left of one. */
export function rowsShown(text: string, trec: Trec): Row[] {
  const records = text.matchAll(/^Date: (\w+ \d\d, \d{4}) \|\| User: (\d+) \|\| Instance: (.*)$/gm);
  return [...records].flatMap(([, date, user, question = ""]) => {
    const label = trec.get(question.trim());
    if (label === undefined) return [];
    return { date: new Date(`${date} UTC`).toISOString().slice(0, 10), user: Number(user), text: question, label };
  });
}

export function groupRows<Key>(rows: readonly Row[], keyOf: (row: Row) => Key): Map<Key, Row[]> {
  const groups = new Map<Key, Row[]>();
  for (const row of rows) {
    const group = groups.get(keyOf(row));
    if (group) group.push(row);
    else groups.set(keyOf(row), [row]);
  }
  return groups;
}
