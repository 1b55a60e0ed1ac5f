import fc from "fast-check";
import { expect, test } from "vitest";
import { parseProgram } from "../../../grammar/parse.js";
import { format } from "../../../src/language/format/format.js";
import { parseModule, sourceFile } from "../../../src/language/syntax/parse.js";
import { right } from "../../support/language.js";
import { programs } from "./programs.js";

const formatted = (source) => right(format(sourceFile("a.lam", source)));
const forAllPrograms = (seed, check) => fc.assert(fc.property(programs, check), { seed, numRuns: 400 });

function withoutSpans(node) {
  if (typeof node !== "object") return node;
  return Object.entries(node).flatMap(([key, value]) => (key === "span" ? [] : [[key, withoutSpans(value)]]));
}

test("formatting keeps the tree, with its docs and the text of its prompts", () => {
  const treeOf = (source) => withoutSpans(right(parseModule(sourceFile("a.lam", source))).declarations);
  forAllPrograms(1, (source) => {
    expect(treeOf(formatted(source))).toEqual(treeOf(source));
  });
});

test("formatting keeps every comment, between the same two tokens", () => {
  const placesOf = (source) => {
    const { tokens, comments } = parseProgram(source);
    const fixed = tokens.filter(({ tokenType }) => !["Comma", "Bar", "LongRun"].includes(tokenType.name));
    return comments.map(({ image, startOffset }) => [
      image.trimEnd(),
      fixed.findLastIndex((token) => token.startOffset < startOffset),
    ]);
  };
  forAllPrograms(2, (source) => {
    expect(placesOf(formatted(source))).toEqual(placesOf(source));
  });
});

test("a second pass changes nothing", () => {
  forAllPrograms(3, (source) => {
    const once = formatted(source);
    expect(formatted(once)).toBe(once);
  });
});
