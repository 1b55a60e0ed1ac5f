import * as E from "fp-ts/lib/Either.js";
import { warning, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { caught } from "../base/diagnostics/fault.js";
import { counted, shortened } from "../base/diagnostics/wording.js";
import { describeOrigin, originOf } from "../base/text/place.js";
import type { Entry } from "../base/text/record-lines.js";
import { filesIn, firstRecords, recordsIn, tableOf } from "../base/text/records.js";
import type { Text } from "../base/text/text.js";
import { parseDate } from "../machine/values/date.js";
import type { Unit } from "./tasks.js";
import { mentions } from "./wording-parts.js";

/** Each field's name, with its different values. */
export type Fields = ReadonlyMap<string, ReadonlySet<string>>;

export interface Survey {
  readonly unit: Unit;
  readonly fields: Fields;
  readonly warnings: readonly Diagnostic[];
}

const PREVIEW = 500;
const MOST_FIELDS_SHOWN = 30;

/** A field with no more values than this is shown with them all, so that a condition can be worded to match. */
const FEW_VALUES = 8;

const hasFields = ({ fields }: Entry): boolean => fields.length > 0;

/** A broken table can still be searched or summarised. A task that counts its rows reports what is wrong with it. */
function sampleOf(doc: Text): readonly Entry[] {
  return E.getOrElse((): readonly Entry[] => [])(caught(() => firstRecords(doc)));
}

/** What code can tell of an input at a glance. */
export interface Preview {
  readonly hasFields: boolean;
  readonly paths: readonly string[];
  /** The prose before its first record. */
  readonly preamble: string;
}

export function preview(doc: Text): Preview {
  const sample = sampleOf(doc);
  const before = sample.slice(0, Math.max(0, sample.findIndex(hasFields)));
  const paths = filesIn(doc).map((file) => originOf(file)?.path ?? "");
  return {
    hasFields: sample.some(hasFields),
    paths,
    preamble: before.map(({ text }) => text.toString()).join("\n"),
  };
}

/** The lines above the first record that name a label. They may say what it means, which the label alone does not. */
export function legendOf({ preamble }: Preview, labels: readonly string[]): string {
  const namesOne = (line: string): boolean => labels.some((label) => label !== "other" && mentions(line, label) >= 0);
  return preamble.split("\n").filter(namesOne).join("\n");
}

/** What the call that picks the task is told of the input. */
export function describeInput(doc: Text, tokens: number): string {
  const fields = [...fieldsOf(sampleOf(doc))].slice(0, MOST_FIELDS_SHOWN).map(([name, values]) => {
    const shown = [...values].slice(0, values.size <= FEW_VALUES ? FEW_VALUES : 1);
    const examples = shown.map((value) => JSON.stringify(shortened(value, 40))).join(", ");
    return `${JSON.stringify(shortened(name, 60))}: ${examples}${shown.length < values.size ? ", …" : ""}`;
  });
  return [
    `It has ${counted(tokens, "token")}, in ${counted(filesIn(doc).length, "file")}.`,
    "It starts:",
    shortened(doc.slice(0, Math.min(doc.size, PREVIEW + 1)).toString(), PREVIEW),
    "",
    ...(fields.length > 0 ? ["Its items have these fields:", ...fields] : ["Its items have no fields."]),
  ].join("\n");
}

export function survey(doc: Text, question: string, given: Unit | undefined): E.Either<Diagnostic, Survey> {
  return caught(() => surveyed(doc, question, given));
}

function surveyed(doc: Text, question: string, given: Unit | undefined): Survey {
  const entries = given === undefined || given === "records" ? recordsIn(doc) : [];
  const others = entries.filter((entry) => !hasFields(entry));
  const unit = given ?? (others.length <= (entries.length * 2) / 3 ? "records" : plainUnit(doc, question));
  if (unit !== "records") return { unit, fields: new Map(), warnings: [] };
  const place = others[0] && originOf(others[0].text);
  const skipped = warning(
    "input/not-records",
    `${counted(others.length, "line")} ${others.length === 1 ? "is not a record, and is" : "are not records, and are"} not counted`,
    {
      notes: place ? [`the first is at ${describeOrigin(place)}`] : [],
      hint: "to count every line, give `--items lines`",
    },
  );
  const unread = filesIn(doc).flatMap((file) => tableOf(file)?.warnings ?? []);
  return { unit, fields: fieldsOf(entries), warnings: others.length > 0 ? [...unread, skipped] : unread };
}

/** A block of more lines than this is a list, not a paragraph. */
const LONGEST_PARAGRAPH = 12;

function plainUnit(doc: Text, question: string): Unit {
  const named = /\b(line|paragraph|file)s?\b/i.exec(question.replace(/\b(this|the) file\b/gi, ""))?.[1];
  if (named !== undefined) return `${named.toLowerCase()}s` as Unit;
  const files = filesIn(doc);
  if (files.length > 1) return files.every((file) => originOf(file)?.path.endsWith(".log")) ? "lines" : "files";
  const blocks = doc
    .toString()
    .trim()
    .split(/\n\s*\n/);
  const lines = blocks.reduce((all, block) => all + block.split("\n").length, 0);
  return blocks.length > 1 && lines <= blocks.length * LONGEST_PARAGRAPH ? "paragraphs" : "lines";
}

function fieldsOf(entries: readonly Entry[]): Fields {
  const fields = new Map<string, Set<string>>();
  for (const [written, value] of entries.flatMap((entry) => entry.fields)) {
    const name = written.toString();
    fields.set(name, (fields.get(name) ?? new Set<string>()).add(value.toString()));
  }
  return fields;
}

/** Dates and ids say nothing of what an item means, and they may be half of its tokens. */
export function meaningfulFields(fields: Fields): string[] {
  const isBookkeeping = (name: string, values: readonly string[]): boolean =>
    /(^|[\s_-])id$/i.test(name) ||
    values.every((value) => parseDate(value) !== undefined) ||
    values.every((value) => /^\d{5,}$/.test(value) && value.length === values[0]?.length);
  const kept = [...fields].filter(([name, values]) => !isBookkeeping(name, [...values].filter(Boolean)));
  return kept.map(([name]) => name);
}

/** The fields that hold sentences. A very small model is put off by anything more. */
export function proseFields(fields: Fields): string[] {
  const isProse = (values: readonly string[]): boolean =>
    values.filter((value) => value.split(" ").length > 3).length > values.length / 2;
  return [...fields].filter(([, values]) => isProse([...values])).map(([name]) => name);
}
