import * as E from "fp-ts/lib/Either.js";
import { plainName } from "../../sql/names.js";

export type ColumnType =
  | { readonly kind: "bool" | "number" | "date" | "text" }
  /** With no labels, they are yet to be found in the data. */
  | { readonly kind: "oneOf" | "anyOf"; readonly labels: readonly string[] };

/** A column that the model fills, by answering one question about each item. */
export interface Column {
  readonly name: string;
  readonly type: ColumnType;
  readonly question: string;
  /** The fields that the model is shown. With none, `ask` chooses. */
  readonly reads: readonly string[];
  /** Set when a query has just made it up, so that its labels may not suit the data. */
  readonly isGuess?: boolean;
}

const NAMED = { Bool: "bool", Num: "number", Date: "date", Text: "text" } as const;

const FORM = /^([^:=()]+?)\s*(?:\(([^:]*)\))?\s*:([^=]+)=([^]+)$/;

/** Reads `topic : billing|bug = What is it about?`. `[a|b]` is any of the labels, and `topic(body)` names the fields. */
export function parseColumn(written: string): E.Either<string, Column> {
  const [, name = "", reads = "", type = "", question = ""] = (FORM.exec(written.trim()) ?? []).map(
    (part: string | undefined) => part?.trim(),
  );
  if (question === "") return E.left("it must have the form `name : type = question`");
  const fields = reads.split(",").filter((field) => field.trim() !== "");
  return E.map((read: ColumnType) => ({ name: plainName(name), type: read, question, reads: fields.map(plainName) }))(
    parseType(type),
  );
}

function parseType(written: string): E.Either<string, ColumnType> {
  const named = Object.entries(NAMED).find(([name]) => name.toLowerCase() === written.toLowerCase());
  if (named !== undefined) return E.right({ kind: named[1] });
  const listed = /^\[([^]*)\]$/.exec(written)?.[1];
  const labels = labelsIn(listed ?? written);
  return labels.length > 1
    ? E.right({ kind: listed === undefined ? "oneOf" : "anyOf", labels })
    : E.left("its type must be Bool, Num, Date, Text, one of some labels as `a|b`, or any of them as `[a|b]`");
}

export function labelsIn(written: string): string[] {
  return [...new Set(written.split("|").map((label) => label.trim()))].filter((label) => label !== "");
}

/** In the form that `parseColumn` reads. */
export function showColumn({ name, type, question, reads }: Column): string {
  const labels = "labels" in type ? type.labels.join("|") : "";
  const named = Object.entries(NAMED).find(([, kind]) => kind === type.kind)?.[0];
  const shown = named ?? (type.kind === "anyOf" ? `[${labels}]` : labels);
  return `${name}${reads.length > 0 ? `(${reads.join(", ")})` : ""} : ${shown} = ${question}`;
}
