import { expect, test } from "vitest";
import { evaluateJob, jobOf, valueOf } from "../../support/language.js";

test.each([
  ["pairs", "count (pairs (range 0 10000))"],
  ["cross", "count (cross (range 0 10000) (range 0 10000))"],
  ["flatten", "count (flatten (repeat 10000 (range 0 10000)))"],
  ["append", "count (fold (λall _. append all all) [1] (range 0 40))"],
  ["replace", 'let text = concat (repeat 30000 "a") in charCount (replace "a" text text)'],
  ["a template", 'charCount "{{repeat 30000 (range 0 30000)}}"'],
  ["a batch's weight", "count (batchByTokens 9 [repeat 30000 (range 0 30000)])"],
  ["a key", "count (unique [repeat 30000 (range 0 30000)])"],
])("%s refuses to multiply its input past the limit", (_, body) => {
  expect(evaluateJob(jobOf(`let main = ${body}`)).left.code).toBe("limit/size");
});

test("a fold that appends at either end keeps the order, however deep it goes", () => {
  const source = `let all = fold (λall n. if n % 3 == 0 then 0 - n :: all else if n % 3 == 1 then append [0 - n] all else append all [n]) [] (range 0 150000)
    let main = (count all, take 3 all, last all, get 100000 all)`;
  expect(valueOf(source)).toEqual([150_000, [-149_998, -149_997, -149_995], 149_999, 2]);
});
