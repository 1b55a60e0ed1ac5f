const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

const UNITS =
  "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen Seventeen Eighteen Nineteen".split(
    " ",
  );
const TENS = "Twenty Thirty Forty Fifty Sixty Seventy Eighty Ninety".split(" ");
const ORDINALS: Readonly<Record<string, string>> = {
  one: "first",
  two: "second",
  three: "third",
  five: "fifth",
  eight: "eighth",
  nine: "ninth",
  twelve: "twelfth",
};

type Spelling = (count: number) => string;

function roman(count: number): string {
  let [letters, rest] = ["", count];
  for (const [numeral, worth] of ROMAN) for (; rest >= worth; rest -= worth) letters += numeral;
  return letters;
}

/** After the last letter comes the first twice. */
const lettered =
  (alphabet: string): Spelling =>
  (count) =>
    alphabet.charAt((count - 1) % alphabet.length).repeat(Math.ceil(count / alphabet.length));

/** For signs that run out. */
const signed =
  (first: number, length: number): Spelling =>
  (count) =>
    count > length ? String(count) : String.fromCharCode(first + count - 1);

const inDigits =
  (digits: string): Spelling =>
  (count) =>
    String(count).replace(/\d/g, (digit) => digits.charAt(Number(digit)));

const upper =
  (spelling: Spelling): Spelling =>
  (count) =>
    spelling(count).toUpperCase();

function cardinal(count: number): string {
  if (count > 99) return String(count);
  return (
    UNITS[count - 1] ??
    [TENS[Math.floor(count / 10) - 2], UNITS[(count % 10) - 1]?.toLowerCase()].filter(Boolean).join("-")
  );
}

function ordinal(count: number): string {
  return count + (count % 100 > 10 && count % 100 < 14 ? "th" : (["th", "st", "nd", "rd"][count % 10] ?? "th"));
}

function ordinalWord(count: number): string {
  if (count > 99) return ordinal(count);
  const words = cardinal(count)
    .toLowerCase()
    .replace(/\w+$/, (word) => ORDINALS[word] ?? `${word.replace(/y$/, "ie")}th`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

const HAN = "〇一二三四五六七八九";

function counting(count: number): string {
  if (count > 99) return inDigits(HAN)(count);
  const [tens, units] = [Math.floor(count / 10), count % 10];
  return (tens > 1 ? HAN.charAt(tens) : "") + (tens > 0 ? "十" : "") + (units > 0 ? HAN.charAt(units) : "");
}

const [LATIN, RUSSIAN] = [lettered("abcdefghijklmnopqrstuvwxyz"), lettered("абвгдежзиклмнопрстуфхцчшщыэюя")];

/** By the names that Word's files give them. */
const SPELLINGS = new Map<string, Spelling>(
  Object.entries({
    decimal: String,
    decimalHalfWidth: String,
    lowerLetter: LATIN,
    upperLetter: upper(LATIN),
    lowerRoman: roman,
    upperRoman: upper(roman),
    russianLower: RUSSIAN,
    russianUpper: upper(RUSSIAN),
    ordinal,
    cardinalText: cardinal,
    ordinalText: ordinalWord,
    chicago: lettered("*†‡§"),
    numberInDash: (count) => `- ${count} -`,
    decimalEnclosedCircle: signed(0x2460, 20),
    decimalEnclosedCircleChinese: signed(0x2460, 20),
    decimalEnclosedParen: signed(0x2474, 20),
    decimalEnclosedFullstop: signed(0x2488, 20),
    decimalFullWidth: inDigits("０１２３４５６７８９"),
    ideographDigital: inDigits(HAN),
    chineseCounting: counting,
    chineseCountingThousand: counting,
    japaneseCounting: counting,
    taiwaneseCountingThousand: counting,
    ideographTraditional: lettered("甲乙丙丁戊己庚辛壬癸"),
    aiueoFullWidth: lettered(
      "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン",
    ),
    ganada: lettered("가나다라마바사아자차카타파하"),
  } satisfies Record<string, Spelling>),
);

/** Nothing, for a format that is not known. A format may also be a sample, such as `001, 002, 003, ...`. */
export function spelled(count: number, format: string): string | undefined {
  if (format === "none") return "";
  const digits = format === "decimalZero" ? 2 : /^0{1,8}1\b/.exec(format)?.[0].length;
  if (digits !== undefined) return String(count).padStart(digits, "0");
  return count < 1 || count > 4000 ? String(count) : SPELLINGS.get(format)?.(count);
}
