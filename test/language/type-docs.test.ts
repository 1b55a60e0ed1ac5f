import { expect, test } from "vitest";
import { termsWithin } from "../../src/language/types/term.js";
import { docOf } from "../../src/language/types/type.js";
import { closed } from "../../src/machine/step/environment.js";
import { compileSource, right } from "../support/language.js";

const TYPES = `
--| From 1 to 5.
type Score = Num
--| A review.
type Review = {
  --| One sentence.
  reason : Text
  --| How good it is.
  , score : Score
}
`;

function replyOf(main) {
  const { own } = right(compileSource(`${TYPES}let main = ${main}`));
  return closed(termsWithin(own.at(-1).term).find(({ kind }) => kind === "M").reply);
}

test.each([
  '(M "?" : Review)',
  'let review = M "?" in (review.reason, (review : Review))',
  '(if true then {reason = "", score = 1} else M "?" : Review)',
  '{(M "?" : Review) with score = "high"}',
])("the reply in %s has the docs of its type and fields", (main) => {
  const reply = replyOf(main);
  expect(docOf(reply)).toBe("A review.");
  expect(Object.fromEntries(reply.fieldDocs)).toEqual({ reason: "One sentence.", score: "How good it is." });
});

test("a field has the doc of the alias that it was written by", () => {
  const { fields } = replyOf('(M "?" : Review)');
  expect([...fields.values()].map(docOf)).toEqual(["", "From 1 to 5."]);
});

test("a record of the same shape, written apart, has no docs", () => {
  const reply = replyOf('(({reason = "", score = 1} : Review), (M "?" : {reason : Text, score : Num}))');
  expect([docOf(reply), reply.fieldDocs]).toEqual(["", undefined]);
});
