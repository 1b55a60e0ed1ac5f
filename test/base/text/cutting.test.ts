import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { peek } from "../../../src/base/text/characters.js";
import { countO200k } from "../../../src/base/text/counter.js";
import { chunks, largestPiece, leastChunk, split } from "../../../src/base/text/cut.js";
import { locate } from "../../../src/base/text/locate.js";
import { Text } from "../../../src/base/text/text.js";
import { evaluateJob, jobOf, valueOf } from "../../support/language.js";
import { anyText, PROSE, SEEDED } from "./samples.js";

const graphemes = new Intl.Segmenter("en", { granularity: "grapheme" });
const chunked = (text, size) => chunks(Text.of(text), size, countO200k).map(String);

function expectCleanCuts(pieces: string[], text: string) {
  expect(pieces.join("")).toBe(text);
  const characters = graphemes.segment(text);
  let offset = 0;
  for (const piece of pieces) {
    expect(piece).not.toBe("");
    expect(characters.containing(offset).index).toBe(offset);
    offset += piece.length;
  }
}

describe("for any Unicode", () => {
  test("split loses nothing, cuts no character, and keeps to the size that plans count on", () => {
    const property = fc.property(anyText, fc.integer({ min: 2, max: 40 }), (text, count) => {
      const pieces = split(Text.of(text), count, countO200k).map(String);
      expectCleanCuts(pieces, text);
      expect(pieces.length).toBeLessThanOrEqual(count);
      if (text !== "" && graphemes.segment(text).containing(0).segment !== text)
        expect(pieces.length).toBeGreaterThan(1);
      expect(Math.max(...pieces.map(countO200k))).toBeLessThanOrEqual(largestPiece(countO200k(text), count));
    });
    fc.assert(property, SEEDED);
  }, 600_000);

  test("chunks loses nothing, cuts no character, and keeps to the size and the number that plans count on", () => {
    const property = fc.property(anyText, fc.integer({ min: 30, max: 400 }), (text, size) => {
      const pieces = chunked(text, size);
      expectCleanCuts(pieces, text);
      expect(Math.max(...pieces.map(countO200k))).toBeLessThanOrEqual(size);
      expect(pieces.length).toBeLessThanOrEqual(Math.floor(countO200k(text) / leastChunk(size)) + 1);
    });
    fc.assert(property, SEEDED);
  }, 600_000);

  test("peek counts code points, in a slice too", () => {
    const property = fc.property(anyText, fc.nat(50), fc.nat(50), fc.nat(200), (text, skip, from, to) => {
      const slice = peek(Text.of(text), skip, Infinity);
      expect(String(peek(slice, from, to))).toBe(Array.from(text).slice(skip).slice(from, to).join(""));
    });
    fc.assert(property, SEEDED);
  });
});

describe("the boundary", () => {
  test("is a paragraph where one is near, and otherwise a sentence", () => {
    for (const piece of chunked(PROSE, 2000)) expect(piece).toMatch(/\n\n$/);
    for (const piece of chunked(PROSE, 400)) expect(piece).toMatch(/\.\s*$/);
  });

  test("is a sentence in Chinese too", () => {
    for (const piece of chunked("天下大勢，分久必合。".repeat(300), 300)) expect(piece).toMatch(/。$/);
  });

  const RECORDS = Array.from({ length: 40 }, (_, at) => `id=${at} note=Paid. Sent, then filed by the clerk.`);

  test("leaves lines whole where twenty fit in a chunk", () => {
    for (let size = 340; size < 400; size++)
      expect(chunked(RECORDS.join("\n"), size).flatMap((piece) => piece.trimEnd().split("\n"))).toEqual(RECORDS);
  });

  test.each([20, 40, 100, 333])("never falls in one of 40 records that are batched by %i tokens", (size) => {
    const program = `let main doc = lines doc |> batchByTokens ${size} |> map unlines`;
    expect(valueOf(program, { input: RECORDS.join("\n") }).flatMap((piece) => piece.split("\n"))).toEqual(RECORDS);
  });
});

test.each(["chunks 0", "chunks (0 - 1)", "split 1"])("`%s` is a located error, with no call", (cut) => {
  const { left } = evaluateJob(
    jobOf(`let main doc = ${cut} doc |> map (λpiece. (M piece : Text))`, { input: "some text" }),
  );
  expect(left).toMatchObject({ code: "run/argument", span: { file: { path: "main.lam" } } });
});

test("a character too large for a chunk is an error, not a broken character", () => {
  expect(() => chunked("👩‍🔬", 1)).toThrow("so no piece of 1 can hold it");
});

describe("locate", () => {
  const TERMS = Text.of("The “Fee” is non-refundable: 1,000,000 for third-\nparty use. 天下大勢，分久\n必合");

  test.each([
    ['the "fee" IS', "The “Fee” is"],
    ["third-party use.", "third-\nparty use."],
    ["分久必合", "分久\n必合"],
    ["refundable", undefined],
    ["1,000", undefined],
    ["he", undefined],
    [" ", undefined],
  ])("%j is found as %j", (quote, found) => {
    expect(locate(Text.of(quote), TERMS)?.toString()).toBe(found);
  });

  test("an exact match comes before an earlier loose one, unless it is part of a word", () => {
    const found = (text) => locate(Text.of("stop(it)"), Text.of(text))?.toString();
    expect([found("function stop (it) {}\nstop(it)"), found("nonstop(it), stop (it)")]).toEqual([
      "stop(it)",
      "stop (it)",
    ]);
  });
});
