import { distance } from "fastest-levenshtein";

export function didYouMean(wrong: string, candidates: Iterable<string>): string | undefined {
  const meant = nearest(wrong, candidates);
  return meant === undefined ? undefined : `did you mean \`${meant}\`?`;
}

/** The candidate that is a slip or two away from a word, if there is one. */
export function nearest(wrong: string, candidates: Iterable<string>): string | undefined {
  const sorted = (word: string): string => Array.from(word).sort().join("");
  let best: string | undefined;
  let least = Math.max(1, Math.floor(wrong.length / 3)) + 1;
  for (const candidate of candidates) {
    if (Math.abs(wrong.length - candidate.length) > least) continue;
    const edits = distance(wrong.toLowerCase(), candidate.toLowerCase());
    // Two letters swapped are one slip of the hand, though two edits.
    const slips = edits === 2 && sorted(wrong) === sorted(candidate) ? 0.5 : edits;
    if (slips < least && slips < wrong.length) [best, least] = [candidate, slips];
  }
  return best;
}

export function grouped(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

export function ordinal(position: number): string {
  return (
    ["first", "second", "third", "fourth", "fifth", "sixth"][position - 1] ?? `${position}${ordinalEnding(position)}`
  );
}

function ordinalEnding(position: number): string {
  return (Math.floor(position / 10) % 10 === 1 ? undefined : ["th", "st", "nd", "rd"][position % 10]) ?? "th";
}

export function listed(items: readonly string[], conjunction: "and" | "or"): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

export function quoted(name: string): string {
  return `\`${name}\``;
}

export function shortened(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** Three digits of an amount under a dollar, since one call costs a fraction of a cent. */
export function money(dollars: number): string {
  const digits = dollars < 1 ? { maximumSignificantDigits: 3 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return `$${dollars.toLocaleString("en-US", digits)}`;
}
