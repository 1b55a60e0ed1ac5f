import { RE2JS } from "re2js";
import { expect, test } from "vitest";
import { allMatches } from "../../src/base/text/all-matches.js";
import { seeded } from "../plan/planning.js";
import { valueOf } from "../support/language.js";

function oneByOne(pattern, text) {
  const groups = Array.from({ length: pattern.groupCount() + 1 }, (_, at) => at);
  const found = [];
  for (const matcher = pattern.matcher(text); matcher.find();)
    found.push(groups.flatMap((group) => [matcher.start(group), matcher.end(group)]));
  return found;
}

const ATOMS = String.raw`a a b ab ; . (?s:.) \w \s [^a] 😀 (?i:A) ^ $ (?m:^) (?m:$) \b \B (?:)`.split(" ");

test("the matches and their groups are those that RE2 finds one by one", () => {
  const random = seeded(1);
  const pick = (options) => options[Math.floor(random() * options.length)];
  const written = (depth) => {
    const inner = () => written(depth - 1);
    if (depth === 0) return pick(ATOMS);
    return pick([
      inner,
      () => inner() + inner(),
      () => inner() + inner(),
      () => `(?:${inner()}|${inner()})`,
      () => `(${inner()})${pick(["", "?", "*", "+", "??", "*?", "+?", "{2}", "{1,3}"])}`,
    ])();
  };
  for (let round = 0; round < Number(process.env.REGEX_CASES ?? 1500); round++) {
    const pattern = RE2JS.compile(written(pick([1, 2, 3, 4])));
    const text = Array.from({ length: pick([0, 3, 8, 20]) }, () => pick(Array.from("aaabb; \nA😀"))).join("");
    expect([...allMatches(pattern, text)], JSON.stringify([pattern.pattern(), text])).toEqual(oneByOne(pattern, text));
  }
});

test.each(["[ab]([^x]*;)?", "[ab][^x]*;|[ab]", "(?:[ab][^x]*;)?", "[ab](?:(?:[ab][ab][ab])*;)?"])(
  "%s does twice the work on twice the text",
  (source) => {
    const pattern = RE2JS.compile(source);
    let reads = 0;
    for (const instruction of pattern.re2().prog.inst) {
      const matchRune = instruction.matchRune.bind(instruction);
      instruction.matchRune = (rune) => (reads++, matchRune(rune));
    }
    const work = (length) => {
      reads = 0;
      expect([...allMatches(pattern, "a".repeat(length))].length).toBeGreaterThanOrEqual(length);
      return reads;
    };
    expect(work(2000) / work(1000)).toBeCloseTo(2, 1);
  },
);

test("each primitive that finds every match takes a pattern that reads far ahead", () => {
  const source = `let pattern = orFail (regex "a(.*;)?")
    let main text = [count (findAll pattern text), count (captures pattern text), count (splitBy pattern text)]`;
  expect(valueOf(source, { input: "ab".repeat(20_000) })).toEqual([20_000, 20_000, 20_001]);
});
