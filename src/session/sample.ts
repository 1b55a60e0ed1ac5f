import * as E from "fp-ts/lib/Either.js";
import type { Entry } from "../machine/program/entry.js";
import { error, warning, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { Fault, present } from "../base/diagnostics/fault.js";
import { counted, grouped } from "../base/diagnostics/wording.js";
import { characterAround } from "../base/text/characters.js";
import { filesIn, offerTable, recordsIn, tableOf } from "../base/text/records.js";
import { Text } from "../base/text/text.js";
import { termsWithin } from "../language/types/term.js";
import { List } from "../machine/values/list.js";
import type { Value } from "../machine/values/value.js";

/** In characters. */
const PASSAGE = 2_000;

export interface Sample {
  readonly value: Value;
  readonly warnings: readonly Diagnostic[];
}

/** Such a program needs whole rows with their fields, which a passage of a table does not have. */
export function takesRecords({ needed }: Entry): boolean {
  return needed
    .flatMap(({ term }) => termsWithin(term))
    .some(
      (term) =>
        term.kind === "global" && term.global.kind === "primitive" && ["records", "table"].includes(term.global.name),
    );
}

/** So many rows, files or passages, spread evenly over the input, and a warning that says what was left out. */
export function sampleOf(input: Value, count: number, isTable: boolean): E.Either<Diagnostic, Sample> {
  if (typeof input === "object" && !(input instanceof Text) && !(input instanceof List)) {
    const hint = "give a small input of your own, without `--trial`";
    return E.left(error("input/trial", "a trial samples a text or a list, and this input is neither", { hint }));
  }
  try {
    const rows = isTable && input instanceof Text ? rowsOf(input, count) : undefined;
    return E.right(rows ?? partsOf(input, count, isTable));
  } catch (thrown) {
    if (thrown instanceof Fault) return E.left(thrown.diagnostic);
    throw thrown;
  }
}

function sampled(value: Value, what: string, earlier: readonly Diagnostic[] = []): Sample {
  const message = `this is a trial on ${what}, so its result is not the answer for the input`;
  return { value, warnings: [...earlier, warning("input/trial", message)] };
}

function rowsOf(input: Text, count: number): Sample | undefined {
  const rows = recordsIn(input).filter(({ fields }) => fields.length > 0);
  if (rows.length === 0) return undefined;
  if (rows.length <= count) return { value: input, warnings: [] };
  const entries = spread(count, rows.length).map((at) => present(rows[at]));
  const sample = Text.join(entries.flatMap(({ text }) => [text, Text.of("\n")]));
  offerTable(sample.source, () => ({ entries, warnings: [] }));
  const unread = filesIn(input).flatMap((file) => tableOf(file)?.warnings ?? []);
  return sampled(sample, `${grouped(count)} of ${grouped(rows.length)} rows`, unread);
}

function partsOf(input: Value, count: number, isTable: boolean): Sample {
  if (input instanceof Text && input.size > count * PASSAGE) {
    const passages = spread(count, input.size).flatMap((start) => [Text.of("\n\n"), passageAt(input, start)]);
    const sample = Text.join(passages.slice(1));
    return sampled(sample, `${grouped(sample.size)} of ${counted(input.size, "character")}`);
  }
  if (!(input instanceof List)) return { value: input, warnings: [] };
  const { items } = input;
  const chosen = spread(Math.min(count, items.length), items.length).map((at) => present(items[at]));
  const cut = chosen.map((item) => withShortText(item, count, isTable));
  const of = `${grouped(cut.length)} of ${grouped(items.length)}`;
  if (cut.some((item, at) => item !== chosen[at]))
    return sampled(List.of(cut), `${isTable ? "parts" : "the starts"} of ${of} files`);
  return cut.length < items.length ? sampled(List.of(cut), `${of} items`) : { value: input, warnings: [] };
}

function spread(count: number, total: number): number[] {
  return Array.from({ length: count }, (_, at) => Math.floor((at * total) / count));
}

function withShortText(item: Value, count: number, isTable: boolean): Value {
  if (typeof item !== "object" || item.kind !== "file") return item;
  const [path, text] = item.items as [Text, Text];
  const rows = isTable ? rowsOf(text, count) : undefined;
  if (rows) return rows.value === text ? item : { ...item, items: [path, rows.value] };
  return text.size > PASSAGE ? { ...item, items: [path, passageAt(text, 0)] } : item;
}

/** Whole lines where that leaves at least half of it, and whole characters in any case. */
function passageAt(text: Text, start: number): Text {
  const edge = (offset: number): number => (offset < text.size ? characterAround(text, offset).start : text.size);
  const stretch = text.slice(edge(start), edge(start + PASSAGE));
  const characters = stretch.toString();
  const [from, to] = [start === 0 ? 0 : characters.indexOf("\n") + 1, characters.lastIndexOf("\n")];
  return to - from >= PASSAGE / 2 ? stretch.slice(from, to) : stretch;
}
