import { expect, test } from "vitest";
import { countSize, noMore, packSize, sameCount, takeSize } from "../../../src/language/termination/list-sizes.js";
import { floorSize, neverReturns } from "../../../src/language/termination/scalar-sizes.js";
import { chunksSize, lengthSize, linesSize, wordsSize } from "../../../src/language/termination/text-sizes.js";
import { SIZED, verdictOn } from "./size-rules.js";

const CASES = Number(process.env.SIZE_CASES ?? 80);

const verdicts = (primitive) => Array.from({ length: CASES }, (_, seed) => verdictOn(primitive, seed));

test.each(SIZED)("the size rule of $name holds of its real results", (primitive) => {
  const all = verdicts(primitive);
  expect(all.flatMap(({ reason }) => reason ?? []).slice(0, 3)).toEqual([]);
  const tried = all.filter(({ verdict }) => verdict === "right").length;
  if (primitive.size === neverReturns) expect(tried).toBe(0);
  else expect(tried).toBeGreaterThan(CASES / 20);
});

test.each([
  ["filter", "keeps every item", sameCount],
  ["drop", "takes", takeSize],
  ["batchByTokens", "halves the count", packSize],
  ["flatten", "gives no more items than lists", noMore],
  ["lines", "gives no empty line", wordsSize],
  ["split", "keeps each piece within its first argument", chunksSize],
  ["chunks", "drops a character between pieces", linesSize],
  ["charCount", "counts tokens", lengthSize],
  ["sqrt", "rounds down", floorSize],
  ["sum", "counts", countSize],
  ["trim", "never returns", neverReturns],
])("a rule by which %s %s is found to be wrong", (name, _, size) => {
  const planted = { ...SIZED.find((primitive) => primitive.name === name), size };
  expect(verdicts(planted).map(({ verdict }) => verdict)).toContain("wrong");
});
