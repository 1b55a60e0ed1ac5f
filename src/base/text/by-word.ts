/** Each slot holds a word's length, its count and its characters, in one line of the processor's cache. */
const SLOT = 32;
const LONGEST_WORD = SLOT - 2;
const SLOT_BITS = 17;

const [OTHER, LETTER, DIGIT, SPACE, BLANK, APOSTROPHE, FOREIGN, FOREIGN_BLANK] = [0, 1, 2, 3, 4, 5, 6, 7];

const KINDS = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (character === " ") return SPACE;
  if (character === "'") return APOSTROPHE;
  return /[a-z]/i.test(character) ? LETTER : /\d/.test(character) ? DIGIT : /\s/.test(character) ? BLANK : OTHER;
});

/** For each kind of character, a bit for each kind before which a word ends. No o200k token crosses such a point. */
const ENDS = Uint8Array.from({ length: FOREIGN_BLANK + 1 }, (_, kind) => {
  const bits = (...kinds: number[]): number => kinds.reduce((all, one) => all | (1 << one), 0);
  if (kind === LETTER) return bits(OTHER, DIGIT, SPACE, BLANK);
  if (kind === DIGIT) return bits(OTHER, LETTER, DIGIT, SPACE, BLANK, APOSTROPHE);
  return kind === SPACE || kind === BLANK || kind === FOREIGN_BLANK ? 0 : bits(SPACE);
});

const OTHER_BLANKS = [0x85, 0xa0, 0x1680, 0x2028, 0x2029, 0x202f, 0x205f, 0x3000];

function foreignKind(code: number): number {
  if (code >= 0x2000 && code <= 0x200a) return FOREIGN_BLANK;
  return code > 0x3000 || !OTHER_BLANKS.includes(code) ? FOREIGN : FOREIGN_BLANK;
}

/**
 * Counts a text word by word, and remembers the counts. Most words come again, and looking one up in place is several
 * times quicker than tokenising it. A new word takes the slot of an old one, so the memory never grows.
 */
export function byWord(count: (text: string) => number): (text: string) => number {
  let slots: Uint16Array | undefined;

  const countWord = (table: Uint16Array, text: string, start: number, end: number, hash: number): number => {
    const length = end - start;
    if (length > LONGEST_WORD) return count(text.slice(start, end));
    const slot = (Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS)) * SLOT;
    let at = 0;
    if (table[slot] === length) while (at < length && table[slot + 2 + at] === text.charCodeAt(start + at)) at++;
    if (at === length) return table[slot + 1] ?? 0;
    const tokens = count(text.slice(start, end));
    table[slot] = length;
    table[slot + 1] = tokens;
    for (; at < length; at++) table[slot + 2 + at] = text.charCodeAt(start + at);
    return tokens;
  };

  return (text) => {
    const table = (slots ??= new Uint16Array(SLOT << SLOT_BITS));
    let tokens = 0;
    let start = 0;
    let hash = 0;
    let endsBefore = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      const kind = code < 128 ? (KINDS[code] ?? OTHER) : foreignKind(code);
      if ((endsBefore >> kind) & 1) {
        tokens += countWord(table, text, start, at, hash);
        start = at;
        hash = 0;
      }
      hash = Math.imul(hash ^ code, 0x01000193);
      endsBefore = ENDS[kind] ?? 0;
    }
    return start === text.length ? tokens : tokens + countWord(table, text, start, text.length, hash);
  };
}
