import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { showPattern } from "./show-pattern.js";
import type { Pattern } from "./term.js";

type Row = readonly Pattern[];
type Head = Exclude<Pattern, { kind: "wildcard" | "bind" }>;

const ANY: Pattern = { kind: "wildcard" };
const MOST_STEPS = 5_000_000;
const DEEPEST_SEARCH = 500;

const isHead = (pattern: Pattern | undefined): pattern is Head =>
  pattern !== undefined && pattern.kind !== "wildcard" && pattern.kind !== "bind";
const itemsOf = (head: Head): Row => ("items" in head ? head.items : []);
const blanks = (count: number): Row => Array.from({ length: count }, () => ANY);
const keyOf = (head: Head): unknown =>
  head.kind === "literal" ? head.value : head.kind === "constructor" ? head.tag : head.kind;

/** Up to `most` kinds of value that no pattern matches, each written as a pattern. */
export function missingCases(patterns: readonly Pattern[], most: number): string[] {
  const missing: Pattern[] = [];
  while (missing.length < most) {
    const witness = uncovered([...patterns, ...missing], ANY, { steps: 0 });
    if (witness === undefined) break;
    missing.push(witness);
  }
  return missing.map((witness) => showPattern(witness));
}

/** Gives a test to put each arm to in turn: whether it matches anything that the arms before it do not. */
export function reachability(): (pattern: Pattern) => boolean {
  const earlier: Pattern[] = [];
  const work = { steps: 0 };
  return (pattern) => {
    const witness = uncovered(earlier, pattern, work);
    earlier.push(pattern);
    return witness !== undefined;
  };
}

/** A value that `candidate` matches and `earlier` do not. This is Maranget's usefulness check, with a witness. */
function uncovered(earlier: readonly Pattern[], candidate: Pattern, work: { steps: number }): Pattern | undefined {
  function search(rows: readonly Row[], [first, ...rest]: Row, depth: number): Row | undefined {
    work.steps += (rows.length + 1) * (rest.length + 1);
    if (work.steps > MOST_STEPS || depth > DEEPEST_SEARCH)
      throw new Fault(error("type/too-large", "these patterns are too intricate to check", { hint: "split them up" }));
    if (first === undefined) return rows.length === 0 ? [] : undefined;
    const heads = rows.map(([pattern]) => pattern).filter(isHead);
    const records = [first, ...heads].filter((pattern) => pattern.kind === "record");
    if (records.length > 0) {
      const names = [...new Set(records.flatMap((record) => record.names))];
      work.steps += names.length * rows.length;
      const widened = rows.map(([pattern = ANY, ...others]) => [withFields(names, pattern), ...others]);
      return searchUnder(withFields(names, first), widened, rest, depth);
    }
    if (isHead(first)) return searchUnder(first, rows, rest, depth);
    const all = heads[0] && siblingsOf(heads[0]);
    const keys = new Set(heads.map(keyOf));
    const absent = all?.find((sibling) => !keys.has(keyOf(sibling)));
    if (all === undefined || absent !== undefined) {
      const witness = search(
        rows.filter(([pattern]) => !isHead(pattern)).map((row) => row.slice(1)),
        rest,
        depth + 1,
      );
      return witness && [absent ?? ANY, ...witness];
    }
    for (const head of all) {
      const witness = searchUnder(head, rows, rest, depth);
      if (witness) return witness;
    }
    return undefined;
  }

  function searchUnder(head: Head, rows: readonly Row[], rest: Row, depth: number): Row | undefined {
    work.steps += rows.length;
    const arity = itemsOf(head).length;
    const specialised = rows.flatMap(([first, ...others]) => {
      if (!isHead(first)) return [[...blanks(arity), ...others]];
      return keyOf(first) === keyOf(head) ? [[...itemsOf(first), ...others]] : [];
    });
    const witness = search(specialised, [...itemsOf(head), ...rest], depth + 1);
    return witness && ["items" in head ? { ...head, items: witness.slice(0, arity) } : head, ...witness.slice(arity)];
  }

  return search(
    earlier.map((pattern) => [pattern]),
    [candidate],
    0,
  )?.[0];
}

/** Record patterns may each name other fields. To be compared, all are given the same ones. */
function withFields(names: readonly string[], pattern: Pattern): Head {
  const itemFor = (name: string): Pattern =>
    (pattern.kind === "record" ? pattern.items[pattern.names.indexOf(name)] : undefined) ?? ANY;
  return { kind: "record", names, items: names.map(itemFor) };
}

/** Every way to build a value of this pattern's type, or nothing when there are endlessly many. */
function siblingsOf(head: Head): Head[] | undefined {
  switch (head.kind) {
    case "literal":
      return typeof head.value === "boolean" ? [true, false].map((value) => ({ kind: "literal", value })) : undefined;
    case "constructor":
      return head.tag.owner.constructors.map((tag) => ({ kind: "constructor", tag, items: blanks(tag.items.length) }));
    case "tuple":
      return [{ kind: "tuple", items: blanks(head.items.length) }];
    default:
      return [
        { kind: "empty", items: [] },
        { kind: "cons", items: blanks(2) },
      ];
  }
}
