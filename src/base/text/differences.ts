import { diffArrays } from "diff";
import { error } from "../diagnostics/diagnostic.js";
import { Fault, present } from "../diagnostics/fault.js";
import { grouped } from "../diagnostics/wording.js";
import { Text } from "./text.js";

export interface Difference {
  readonly kind: "changed" | "added" | "removed" | "moved" | "renumbered";
  /** A side that has nothing is empty. */
  readonly before: Text;
  readonly after: Text;
}

/** A sentence, a row of a table or the like, with the number of its clause if it starts one. */
interface Unit {
  readonly start: number;
  readonly end: number;
  readonly number: string;
  /** The rest, with its spacing made plain. */
  readonly words: string;
}

/** The ends do not depend on where lines were wrapped. */
const END = /[.!?;:]["'”’)\]]*\s+|[。！？；]\s*|\n[ \t\r]*\n\s*|\|[ \t\r]*\n/g;

const CLAUSE_NUMBER =
  /(?:#+ )?(?:(?:\d{1,3}(?:\.\d{1,3})+\.?(?=\s+\p{Lu})|\d{1,3}[.)]|\((?:[a-z]|[ivx]{1,5}|\d{1,2})\))\s+)/uy;

/** In characters. A longer stretch with no stop in it is a list or a log, and is taken line by line. */
const LONGEST_UNIT = 2_000;

/** The work grows with the square of this. */
const MOST_EDITS = 5_000;

/** A shorter unit, such as "None.", may stand in both texts by chance. */
const LEAST_MOVED = 3;

/** Of their words. Units with less in common are not one that was moved and then edited. */
const LEAST_SHARED = 0.6;
const MOST_PAIRS = 250_000;

const spaced = (text: string): string => text.trim().replace(/\s+/g, " ");

function unitsOf(text: string): Unit[] {
  const units: Unit[] = [];
  for (let start = Math.max(0, text.search(/\S/)); start < text.length;) {
    CLAUSE_NUMBER.lastIndex = start;
    const startsLine = /(^|\n)[ \t]*$/.test(text.slice(Math.max(0, start - 80), start));
    const number = (startsLine && CLAUSE_NUMBER.exec(text)?.[0]) || "";
    const ahead = text.slice(start + number.length, start + number.length + LONGEST_UNIT);
    END.lastIndex = 0;
    const isCut = start + number.length + ahead.length < text.length;
    const size = END.test(ahead) ? END.lastIndex : isCut ? ahead.indexOf("\n") + 1 || ahead.length : ahead.length;
    const end = start + number.length + size;
    const unit = { start, end, number: spaced(number), words: spaced(ahead.slice(0, size)) };
    if (unit.number + unit.words !== "") units.push(unit);
    start = end;
  }
  return units;
}

/** Neighbouring units of each text, by their positions. */
interface Hunk {
  readonly kind: Difference["kind"];
  readonly before: number[];
  readonly after: number[];
}

/** Where two texts differ in more than their spacing, in order. */
export function differences(before: Text, after: Text): Difference[] {
  const [old, fresh] = [unitsOf(before.toString()), unitsOf(after.toString())];
  const cut = (text: Text, units: readonly Unit[], at: readonly number[]): Text =>
    at.length === 0
      ? Text.of("")
      : text.slice(present(units[present(at[0])]).start, present(units[present(at.at(-1))]).end);
  return withMoves(aligned(old, fresh), old, fresh)
    .map((hunk) => ({ kind: hunk.kind, before: cut(before, old, hunk.before), after: cut(after, fresh, hunk.after) }))
    .filter((one) => one.kind === "moved" || spaced(one.before.toString()) !== spaced(one.after.toString()));
}

function aligned(old: readonly Unit[], fresh: readonly Unit[]): Hunk[] {
  const wordsOf = (units: readonly Unit[]): string[] => units.map(({ words }) => words);
  const edits = diffArrays(wordsOf(old), wordsOf(fresh), { maxEditLength: MOST_EDITS });
  if (edits === undefined) {
    const message = `the two texts differ in more than ${grouped(MOST_EDITS)} sentences, which is too many to align`;
    throw new Fault(error("limit/size", message, { hint: "compare them a chapter at a time" }));
  }
  const hunks: Hunk[] = [];
  let [a, b] = [0, 0];
  let open: Hunk | undefined;
  for (const { added, removed, count } of edits) {
    for (let left = count; left > 0; left--) {
      if (added || removed) {
        if (open === undefined) hunks.push((open = { kind: "changed", before: [], after: [] }));
        if (added) open.after.push(b++);
        else open.before.push(a++);
        continue;
      }
      open = undefined;
      if (old[a]?.number !== fresh[b]?.number) hunks.push({ kind: "renumbered", before: [a], after: [b] });
      [a, b] = [a + 1, b + 1];
    }
  }
  return hunks;
}

/** Pairs each unit that was taken out with one like it that was put in, wherever that is. */
function partners(hunks: readonly Hunk[], old: readonly Unit[], fresh: readonly Unit[]): Map<number, number> {
  const edited = hunks.filter(({ kind }) => kind === "changed");
  const withWords = (units: readonly Unit[], positions: readonly number[]): { at: number; words: Set<string> }[] =>
    positions
      .map((at) => ({ at, words: new Set(present(units[at]).words.split(" ")) }))
      .filter(({ words }) => words.size >= LEAST_MOVED);
  const taken = withWords(
    old,
    edited.flatMap((hunk) => hunk.before),
  );
  const put = withWords(
    fresh,
    edited.flatMap((hunk) => hunk.after),
  );
  if (taken.length * put.length > MOST_PAIRS) return new Map();
  const candidates = taken.flatMap((a) =>
    put.flatMap((b) => {
      const shared = (2 * [...a.words].filter((word) => b.words.has(word)).length) / (a.words.size + b.words.size);
      return shared >= LEAST_SHARED ? [{ from: a.at, to: b.at, shared }] : [];
    }),
  );
  const [found, used] = [new Map<number, number>(), new Set<number>()];
  for (const { from, to } of candidates.sort((a, b) => b.shared - a.shared)) {
    if (found.has(from) || used.has(to)) continue;
    found.set(from, to);
    used.add(to);
  }
  return found;
}

function withMoves(hunks: readonly Hunk[], old: readonly Unit[], fresh: readonly Unit[]): Hunk[] {
  const partner = partners(hunks, old, fresh);
  const paired = new Set(partner.values());
  const written = (units: readonly Unit[], positions: readonly number[]): string =>
    positions.map((at) => `${units[at]?.number} ${units[at]?.words}`).join(" ");
  return hunks.flatMap((hunk): Hunk[] => {
    if (hunk.kind === "renumbered") return [hunk];
    // A page break may cut a sentence in one text and not in the other.
    if (spaced(written(old, hunk.before)) === spaced(written(fresh, hunk.after))) return [];
    const pairs = hunk.before.flatMap((from): Hunk[] => {
      const to = partner.get(from);
      if (to === undefined) return [];
      return [{ kind: old[from]?.words === fresh[to]?.words ? "moved" : "changed", before: [from], after: [to] }];
    });
    const [gone, come] = [
      runs(hunk.before.filter((at) => !partner.has(at))),
      runs(hunk.after.filter((at) => !paired.has(at))),
    ];
    const rest = Array.from({ length: Math.max(gone.length, come.length) }, (_, at): Hunk => {
      const [before = [], after = []] = [gone[at], come[at]];
      return { kind: before.length === 0 ? "added" : after.length === 0 ? "removed" : "changed", before, after };
    });
    return [...joinedMoves(pairs), ...rest];
  });
}

function runs(positions: readonly number[]): number[][] {
  const found: number[][] = [];
  for (const at of positions) {
    if (found.at(-1)?.at(-1) === at - 1) found.at(-1)?.push(at);
    else found.push([at]);
  }
  return found;
}

function joinedMoves(pairs: readonly Hunk[]): Hunk[] {
  const joined: Hunk[] = [];
  for (const pair of pairs) {
    const last = joined.at(-1);
    const follows = (side: "before" | "after"): boolean => last?.[side].at(-1) === present(pair[side][0]) - 1;
    if (last?.kind === "moved" && pair.kind === "moved" && follows("before") && follows("after")) {
      last.before.push(...pair.before);
      last.after.push(...pair.after);
    } else joined.push(pair);
  }
  return joined;
}
