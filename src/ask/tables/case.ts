import { Printer } from "../../sql/print.js";
import type { Resolved } from "../../sql/resolve.js";
import type { Asked } from "./grounding.js";
import { columnAt, type InputColumn, type InputTable } from "./input.js";
import { Objection } from "./objection.js";
import { wordsOf } from "./words.js";

/** A query beside its question. */
export interface Case {
  readonly query: Resolved;
  /** Without the words that the query's comments account for. */
  readonly question: string;
  readonly words: readonly string[];
  readonly columns: readonly InputColumn[];
  readonly used: readonly InputColumn[];
  /** The query without its aliases, and the questions and labels of its added columns, in small letters. */
  readonly said: string;
}

export function caseOf(query: Resolved, { question: whole, glosses }: Asked): Case {
  const question = glosses.reduce(
    (rest, { words }) => rest.replace(new RegExp(words.replaceAll(" ", "[^\\p{L}\\p{N}]+"), "iu"), " "),
    whole,
  );
  const used = query.taken.flatMap(({ field }) => columnAt(query.tables, field.base) ?? []);
  const text = new Printer(query.parsed, (node) =>
    node.type === "AsAs" || node.type === "ElidedAs" ? "" : undefined,
  ).query();
  const added = used.flatMap((column) =>
    column.added ? [column.added.question, ...(column.choices ?? []), ...column.added.reads] : [],
  );
  const columns = (query.tables as readonly InputTable[]).flatMap((table) => table.columns.filter((one) => !one.added));
  return {
    query,
    question,
    words: wordsOf(question),
    columns,
    used,
    said: [text, ...added].join(" ").toLowerCase(),
  };
}

export const unused = (what: string, advice?: string): Objection =>
  new Objection(
    `the question says ${what}, which the query does not use`,
    advice === undefined ? { advice: "add it, in WHERE if it is a condition", mayGloss: true } : { advice },
  );
