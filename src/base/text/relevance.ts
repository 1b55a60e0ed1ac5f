/** These scripts put no space between words, or join particles to them, so each character is a unit. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;

const UNIT = new RegExp(String.raw`(?=\p{L})[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+`, "gu");

/** Accents, and the vowel points of Hebrew and Arabic, which a question often leaves out. */
const OPTIONAL_MARKS = /[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\p{Cf}]/gu;

/** So that `parseDate` is found by "parse date", and by `parse_date`. */
const HUMP = /(?<=\p{Ll})(?=\p{Lu})/gu;

/** Words that start alike count for something, which stands in for a stemmer in any language that adds endings. */
const STEM = 5;

// BM25's usual constants: how soon repeats stop counting, and how much a text's length counts against it.
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;

function unitsOf(text: string): string[] {
  const plain = text.normalize("NFKD").replace(OPTIONAL_MARKS, "").normalize("NFC");
  return plain.replace(HUMP, " ").toLowerCase().match(UNIT) ?? [];
}

/** Each unit, its stem, and the pair that it makes with the unit before. Pairs find phrases, and words in unspaced scripts. */
function forEachTerm(
  units: readonly string[],
  startsPair: (unit: string) => boolean,
  visit: (term: string) => void,
): void {
  let previous: string | undefined;
  for (const unit of units) {
    visit(unit);
    if (unit.length >= STEM) visit(`${unit.slice(0, STEM)}*`);
    if (previous !== undefined && startsPair(previous)) visit(`${previous} ${unit}`);
    previous = unit;
  }
}

/** The BM25 score of each text for a query. Only the query's own terms are counted, so no index is built. */
export function relevance(query: string, texts: readonly string[]): number[] {
  const textsWith = new Map<string, number>();
  forEachTerm(
    unitsOf(query),
    () => true,
    (term) => textsWith.set(term, 0),
  );
  const isWanted = (term: string): boolean => textsWith.has(term);
  const tallies = texts.map((text) => {
    const units = unitsOf(text);
    const found = new Map<string, number>();
    forEachTerm(units, isWanted, (term) => {
      if (isWanted(term)) found.set(term, (found.get(term) ?? 0) + 1);
    });
    for (const term of found.keys()) textsWith.set(term, (textsWith.get(term) ?? 0) + 1);
    return { found, length: units.length };
  });
  const meanLength = tallies.reduce((sum, { length }) => sum + length, 0) / texts.length;
  return tallies.map(({ found, length }) => {
    const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * length) / meanLength);
    let score = 0;
    for (const [term, times] of found) {
      const having = textsWith.get(term) ?? 0;
      const rarity = Math.log(1 + (texts.length - having + 0.5) / (having + 0.5));
      score += (rarity * times * (SATURATION + 1)) / (times + damping);
    }
    return score;
  });
}
