import { warning, type Diagnostic } from "../diagnostics/diagnostic.js";
import { present } from "../diagnostics/fault.js";
import { counted, grouped } from "../diagnostics/wording.js";
import { characterAround } from "../text/characters.js";
import { Text } from "../text/text.js";
import { List } from "../values/list.js";
import type { Value } from "../values/value.js";

/** In characters. */
const PASSAGE = 2_000;

/** So many rows, files or passages, spread evenly over the input, and a warning that says what was left out. */
export function sampleOf(input: Value, count: number): { readonly value: Value; readonly warnings: Diagnostic[] } {
  const sampled = (value: Value, what: string): ReturnType<typeof sampleOf> => ({
    value,
    warnings: [warning("input/trial", `this is a trial on ${what}, so its result is not the answer for the input`)],
  });
  if (input instanceof Text && input.size > count * PASSAGE) {
    const passages = spread(count, input.size).flatMap((start) => [Text.of("\n\n"), passageAt(input, start)]);
    const sample = Text.join(passages.slice(1));
    return sampled(sample, `${grouped(sample.size)} of ${counted(input.size, "character")}`);
  }
  if (!(input instanceof List)) return { value: input, warnings: [] };
  const { items } = input;
  const chosen = spread(Math.min(count, items.length), items.length).map((at) => present(items[at]));
  const cut = chosen.map(withShortText);
  const of = `${grouped(cut.length)} of ${grouped(items.length)}`;
  if (cut.some((item, at) => item !== chosen[at])) return sampled(List.of(cut), `the starts of ${of} files`);
  return cut.length < items.length ? sampled(List.of(cut), `${of} items`) : { value: input, warnings: [] };
}

function spread(count: number, total: number): number[] {
  return Array.from({ length: count }, (_, at) => Math.floor((at * total) / count));
}

function withShortText(item: Value): Value {
  if (typeof item !== "object" || item.kind !== "file") return item;
  const [path, text] = item.items as [Text, Text];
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
