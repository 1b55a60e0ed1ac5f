import { CELL_STATUS } from "../../session/report/cell-status.js";
import { counted, grouped, shortened } from "../../base/diagnostics/wording.js";
import type { Answer, Citation } from "../answer.js";

// How the command prints each task's result. The shapes are those of the programs' results.

interface Finding {
  readonly answer: string;
  readonly citation: Citation;
}

interface Found {
  readonly overruled?: readonly Finding[];
  readonly why?: string;
  readonly unsupported: readonly string[];
  readonly read: number;
}

interface Listed {
  readonly items: readonly string[];
  readonly unsupported: readonly string[];
  readonly ranking: { by: string; scores: readonly number[]; among: number; tied: number } | null;
}

/** One cell of a review table. */
export interface Cell {
  readonly column: string;
  readonly value: string | null;
  readonly status: "found" | "absent" | "conflicting" | "unverified" | "unread";
  readonly citations: readonly Citation[];
  readonly overruled: readonly Finding[];
  readonly note: string;
}

interface Change {
  readonly kind: string;
  readonly explanation: string;
  readonly before: Citation | null;
  readonly after: Citation | null;
}

const MOST_SHOWN = 10;
const LONGEST_QUOTE = 200;

const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

const printed = (...blocks: (readonly string[])[]): string =>
  `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n")}\n`;

const under = (heading: string, lines: readonly string[]): string[] => (lines.length === 0 ? [] : [heading, ...lines]);

export function showPlace({ verified, file, line, page, ocr }: Citation): string {
  const place = page === null ? (line === null ? file : `${file}:${line}`) : `${file}, page ${page}`;
  return verified ? `${place ?? "the input"}${ocr ? " (OCR)" : ""}` : "unverified";
}

export function showCitation(citation: Citation, longest = LONGEST_QUOTE): string {
  return `${showPlace(citation)}: "${shortened(oneLine(citation.quote), longest)}"`;
}

/** The first few, indented. */
export function showCitations(citations: readonly Citation[]): string[] {
  const more = citations.length - MOST_SHOWN;
  const lines = citations.slice(0, MOST_SHOWN).map((citation) => `  ${showCitation(citation)}`);
  return more > 0 ? [...lines, `  and ${grouped(more)} more, which --json gives`] : lines;
}

export function showFound({ answer, evidence, value }: Answer): string {
  const { overruled = [], why = "", unsupported, read } = value as unknown as Found;
  const guesses = unsupported.map((guess) => `  ${oneLine(guess)}`);
  const share = read < 0.01 ? "under 1%" : `${Math.floor(read * 100)}%`;
  const hint = answer === null ? "" : " Give --read-all to read the rest.";
  return printed(
    [answer?.trimEnd() ?? "Not found."],
    answer === null ? [] : under("Evidence:", showCitations(evidence)),
    under("The model offered this, but no quotation from the input bears it out:", guesses),
    under("Passages that say otherwise:", showCitations(overruled.map(({ citation }) => citation))),
    why === "" ? [] : [`Why: ${oneLine(why)}`],
    [read >= 1 ? "The whole input was read." : `${share.replace(/^u/, "U")} of the input was read.${hint}`],
  );
}

export function showList({ evidence, value }: Answer): string {
  const { items, unsupported, ranking } = value as unknown as Listed;
  const lines = evidence.map((citation, at) =>
    [oneLine(items[at] ?? ""), ...(ranking ? [ranking.scores[at]] : []), showPlace(citation)].join("\t"),
  );
  const ties = ranking?.tied ? ` ${counted(ranking.tied, "other")} scored the same as the last.` : "";
  return printed(
    lines.length > 0 ? lines : ["Not found."],
    ranking && lines.length > 0
      ? [`Ranked among ${grouped(ranking.among)}, each by ${oneLine(ranking.by)}.${ties}`]
      : [],
    under(
      "The model also listed these, but no quotation from the input bears them out:",
      unsupported.map((item) => `  ${oneLine(item)}`),
    ),
  );
}

export function showReview({ value }: Answer): string {
  const { cells: files } = value as unknown as { cells: readonly { file: string; cells: readonly Cell[] }[] };
  const showCell = ({ column, value: held, status, citations, overruled, note }: Cell, width: number): string[] => {
    const why = CELL_STATUS[status];
    const said =
      held === null
        ? `(${why})`
        : (held === "true" ? "yes" : held === "false" ? "no" : oneLine(held)) + (why && ` (${why})`);
    const below = [
      ...citations.map((citation) => showCitation(citation)),
      ...overruled.map(({ citation }) => `not taken, ${showCitation(citation)}`),
      ...(note === "" ? [] : [oneLine(note)]),
    ];
    return [`  ${column.padEnd(width)}  ${said}`, ...below.map((line) => `${" ".repeat(width + 4)}${line}`)];
  };
  const width = Math.max(...(files[0]?.cells ?? []).map(({ column }) => column.length));
  return printed(...files.map(({ file, cells }) => [file, ...cells.flatMap((cell) => showCell(cell, width))]));
}

export function showChanges({ answer, value }: Answer): string {
  const { changes } = value as unknown as { changes: readonly Change[] };
  const numberOf = (side: Change["before"]): string => side?.quote.replace(/^#+ /, "").split(/\s/)[0] ?? "";
  const renumbered = changes.filter(({ kind }) => kind === "renumbered");
  // A changed passage is shown whole, since the change may be at its end.
  const showChange = ({ kind, explanation, before, after }: Change): string[] => [
    `${kind.replace(/^./, (letter) => letter.toUpperCase())}${explanation === "" ? "" : `: ${oneLine(explanation)}`}`,
    ...(before ? [`  - ${showCitation(before, kind === "moved" ? LONGEST_QUOTE : Infinity)}`] : []),
    ...(after ? [`  + ${showCitation(after, kind === "moved" ? LONGEST_QUOTE : Infinity)}`] : []),
  ];
  const numbers = renumbered.map(({ before, after }) => `${numberOf(before)} → ${numberOf(after)}`);
  if (changes.length === 0) return `${answer}\n`;
  return printed(
    ...changes.filter(({ kind }) => kind !== "renumbered").map(showChange),
    numbers.length === 0 ? [] : [`Renumbered: ${numbers.join(", ")}`],
  );
}
