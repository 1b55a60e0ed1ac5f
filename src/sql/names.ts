/** The words that SQLite does not take as a bare name, or takes for something else. */
const RESERVED = new Set(
  `add all alter and as autoincrement between case cast check collate commit constraint create cross current_date
  current_time current_timestamp default deferrable delete distinct drop else escape except exists false filter foreign
  from full glob group having in index indexed inner insert intersect into is isnull join left like limit match natural
  not nothing notnull null on or order outer over primary raise references regexp returning right rowid select set table
  then to transaction true union unique update using values when where window with`.split(/\s+/),
);

/** A name that needs no quoting, in SQL or as a field of a record: `Hours to resolve` is `hours_to_resolve`. */
export function plainName(written: string): string {
  const name = written
    .normalize("NFC")
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1_$2")
    .toLowerCase()
    .replaceAll("%", " percent ")
    .replaceAll("#", " number ")
    .replace(/[^\p{Ll}\p{Lo}\p{M}0-9]+|λ/gu, "_")
    .replace(/^_+|_+$/g, "");
  if (name === "") return "unnamed";
  return /^[\d\p{M}]/u.test(name) ? `_${name}` : RESERVED.has(name) ? `${name}_` : name;
}

/** The name, or else the first of `name_2`, `name_3`… that is free. */
export function freeName(name: string, taken: readonly string[]): string {
  let free = name;
  for (let number = 2; taken.includes(free); number++) free = `${name}_${number}`;
  return free;
}

export function plainNames(headers: readonly string[]): string[] {
  const names: string[] = [];
  for (const header of headers) names.push(freeName(plainName(header), names));
  return names;
}

export function sqlName(name: string): string {
  const isBare = /^[\p{L}_][\p{L}\p{M}\p{N}_]*$/u.test(name) && !RESERVED.has(name.toLowerCase());
  return isBare || name.toLowerCase() === "rowid" ? name : `"${name.replaceAll('"', '""')}"`;
}

export function sqlText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** SQL's names ignore capitals. */
export function isSameName(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}
