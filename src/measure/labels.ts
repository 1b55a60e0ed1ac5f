import type { Json } from "../base/model.js";

const YES = /^(yes|true|y)$/;
const NO = /^(no|false|n)$/;

/** What spellings that differ only in capitals or in the width of their spaces have in common. */
export function spellingKey(label: string): string {
  return label.normalize("NFC").trim().replace(/\s+/g, " ").toLowerCase();
}

/** `card_arrival`, `Card arrival` and `CardArrival` have one. `A-` and `A`, or `1-2` and `12`, do not. */
function wordsKey(label: string): string {
  const key = spellingKey(label).replace(/(?<=\p{L})[ _-]+(?=[\p{L}\p{N}])|(?<=\p{N})[ _-]+(?=\p{L})/gu, "");
  return /^(yes|true)$/.test(key) ? "yes" : /^(no|false)$/.test(key) ? "no" : key;
}

export function truthOf(label: string): boolean | undefined {
  const key = spellingKey(label);
  return YES.test(key) || key === "1" ? true : NO.test(key) || key === "0" ? false : undefined;
}

const NUMBER = /^[-+]?(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$|^[-+]?\.\d+$/;

/** A program's label, as it is shown. */
export function labelText(label: Json): string {
  if (typeof label === "boolean") return label ? "yes" : "no";
  if (Array.isArray(label)) return label.map(labelText).sort().join("; ") || "none";
  return typeof label === "object" ? (label === null ? "none" : JSON.stringify(label)) : String(label).trim();
}

/** The different known answers, each under its first spelling. */
export class Labels {
  private readonly byKey = new Map<string, string>();
  private readonly byWords = new Map<string, string[]>();
  private readonly keyOf: (label: string) => string;

  /** The type of what a program gave says how the known answers are to be read. */
  constructor(known: readonly string[], given: readonly Json[] = []) {
    this.keyOf = keyFor(
      new Set(known),
      given.filter((label) => label !== null),
    );
    for (const label of new Set(known)) {
      if (this.byKey.has(this.keyOf(label))) continue;
      this.byKey.set(this.keyOf(label), label);
      this.byWords.set(wordsKey(label), [...(this.byWords.get(wordsKey(label)) ?? []), label]);
    }
  }

  get all(): string[] {
    return [...this.byKey.values()];
  }

  /** The known answer that a label means. A loose match counts only if there is no other. */
  find(label: string): string | undefined {
    const [loose, other] = this.byWords.get(wordsKey(label)) ?? [];
    return this.byKey.get(this.keyOf(label)) ?? (other === undefined ? loose : undefined);
  }
}

function keyFor(known: ReadonlySet<string>, given: readonly Json[]): (label: string) => string {
  const isEach = (test: (label: Json) => boolean): boolean => given.length > 0 && given.every(test);
  if (isEach((label) => typeof label === "boolean")) return (label) => String(truthOf(label) ?? spellingKey(label));
  if (isEach((label) => typeof label === "number"))
    return (label) => (NUMBER.test(label) ? String(Number(label.replaceAll(",", ""))) : spellingKey(label));
  if (isEach(Array.isArray))
    return (label) =>
      [...new Set(label.split(/[;,|]/).map((one) => wordsKey(one.replace(/[[\]"]/g, ""))))].sort().join();
  // Where both the known answers and the program tell `mW` from `MW`, so must the score.
  const spellings = new Map<string, number>();
  for (const label of new Set(given.map(labelText)))
    if (known.has(label)) spellings.set(spellingKey(label), (spellings.get(spellingKey(label)) ?? 0) + 1);
  return (label) => ((spellings.get(spellingKey(label)) ?? 0) > 1 ? label : spellingKey(label));
}
