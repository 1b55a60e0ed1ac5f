import fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { countO200k } from "../../../src/base/text/counter.js";
import { chunks, split } from "../../../src/base/text/cut.js";
import { Text } from "../../../src/base/text/text.js";
import { tokensOf } from "../../../src/base/text/tokens.js";
import { anyText, PROSE, SEEDED } from "./samples.js";

const wholePass = (text) => countTokens(text, { disallowedSpecial: new Set() });

function metered() {
  const meter = { characters: 0, counter: (text) => ((meter.characters += text.length), countO200k(text)) };
  return meter;
}

test("counting word by word agrees with one pass of the tokeniser, where no digits stand together", () => {
  const text = anyText.map((any) => any.replace(/\p{N}{2,}/gu, "1"));
  fc.assert(
    fc.property(text, (one) => countO200k(one) === wholePass(one)),
    SEEDED,
  );
});

test("each digit is a token", () => {
  expect(countO200k("in 123456")).toBe(8);
});

test("a slice, or a join of slices, has the count of its own characters", () => {
  const property = fc.property(anyText, fc.nat(), fc.nat(), (characters, a, b) => {
    const text = Text.of(characters);
    const [from, to] = [a, b].map((n) => n % (text.size + 1)).sort((x, y) => x - y);
    for (const one of [text.slice(from, to), Text.join([text.slice(to), Text.of("x"), text.slice(from)])])
      expect(tokensOf(one, countO200k)).toBe(countO200k(one.toString()));
  });
  fc.assert(property, SEEDED);
});

test("a recursion that halves a text tokenises it about once, not once a level", () => {
  const [meter, text] = [metered(), Text.of(PROSE.repeat(20))];
  const halved = (piece) =>
    tokensOf(piece, meter.counter) <= 2000 ? [piece] : split(piece, 2, meter.counter).flatMap(halved);
  const pieces = halved(text);
  expect(pieces.length).toBeGreaterThanOrEqual(64);
  expect(pieces.every(({ source }) => source === text.source)).toBe(true);
  expect(meter.characters / text.size).toBeLessThan(1.5);
});

test("a prompt built around a piece does not tokenise the piece again", () => {
  const [meter, text] = [metered(), Text.of(PROSE)];
  tokensOf(text, meter.counter);
  tokensOf(Text.join([Text.of("Summarise: "), text.slice(100), Text.of("\nBe brief.")]), meter.counter);
  expect(meter.characters / text.size).toBeLessThan(1.1);
});

test.each(["_", "a", " ", "國"])("a long run of %j is cut with work in proportion to its length", (unit) => {
  const work = (size) => {
    const meter = metered();
    expect(chunks(Text.of(unit.repeat(size)), 200, meter.counter).length).toBeGreaterThan(1);
    return meter.characters;
  };
  expect(work(120_000) / work(30_000)).toBeLessThan(6);
});

test("1 MB of underscores is counted", () => {
  expect(tokensOf(Text.of("_".repeat(2 ** 20)), countO200k)).toBe(wholePass("_".repeat(2 ** 10)) * 2 ** 10);
}, 60_000);
