import * as E from "fp-ts/lib/Either.js";
import { describe, expect, test } from "vitest";
import { compile } from "../../../src/language/compile/compile.js";
import { declared } from "../../../src/language/compile/library.js";
import { sourceFile } from "../../../src/language/syntax/parse.js";
import { proveTermination } from "../../../src/language/termination/prove.js";
import { Scope } from "../../../src/language/types/scope.js";
import { termsWithin } from "../../../src/language/types/term.js";
import { compileSource, evaluateJob, jobOf, rendered, right, valueOf } from "../../support/language.js";
import { standardLibrary } from "../../../src/session/standard-library.js";

const verdictOf = (compiled) => (E.isRight(compiled) ? "accepted" : compiled.left.diagnostics[0].code);
const failureOf = (source, options) => evaluateJob(jobOf(source, options), options?.reply).left;
const many = (count, line) => Array.from({ length: count }, (_, at) => line(at + 1)).join("");

const HALVING = "Y (λrec t. if length t <= K then 1 else sum (map rec (split 2 t)))";

describe("the library", () => {
  test("has a proved measure for each of its recursions", () => {
    const { definitions, primitives } = standardLibrary();
    const { measures, partial, diagnostics } = proveTermination(definitions, primitives);
    const fixes = definitions.flatMap(({ term }) => termsWithin(term)).filter(({ kind }) => kind === "fix");
    expect([rendered(diagnostics), partial.size]).toEqual(["", 0]);
    expect(fixes.length).toBeGreaterThan(0);
    expect([...measures.values()].filter(({ quantities }) => quantities.length > 0)).toHaveLength(fixes.length);
  });
});

describe("a primitive that the proof has never heard of", () => {
  function withPrimitive(type, source) {
    const scope = new Scope(standardLibrary().scope);
    scope.values.own.set("host", right(declared({ name: "host", doc: "", type, data: [] }, scope)));
    const entry = { identity: "main.lam", file: sourceFile("main.lam", source) };
    return verdictOf(compile(entry, () => E.left("no imports"), { ...standardLibrary(), scope }));
  }
  const visiting = "let main = Y (λrec t. if length t <= K then t else concat (host rec (split 2 t)))";

  test("can call back only with what it was given, if its type is general", () => {
    expect(withPrimitive("(a -> b) -> [a] -> [b]", visiting)).toBe("accepted");
  });

  test("can call back with anything, if its type is not", () => {
    expect(withPrimitive("(Text -> b) -> [Text] -> [b]", visiting)).toBe("termination/not-shrinking");
  });

  test("can feed a result back in, if its type allows", () => {
    expect(withPrimitive("(a -> a) -> [a] -> [a]", visiting)).toBe("termination/not-shrinking");
  });

  test("need not give the same limit twice", () => {
    const rising = "let main = Y (λrec i. if i >= host 1 then 0 else rec (i + 1))";
    expect(withPrimitive("Num -> Num", rising)).toBe("termination/not-shrinking");
  });
});

describe("partial", () => {
  const partialIn = (source, files) => [...right(compileSource(source, files)).partial].map(({ name }) => name);

  test("spreads to callers, through imports, and to nothing else", () => {
    const files = { "loop.lam": "partial let loop = Y (λrec n. rec n)" };
    const source = 'import "loop.lam"\nlet near n = loop n\nlet apart = 1\nlet main = near apart';
    expect(partialIn(source, files)).toEqual(["loop", "near", "main"]);
  });

  test("inside a definition marks that definition", () => {
    expect(partialIn("let main = partial let loop = Y (λrec n. rec n) in 1")).toEqual(["main"]);
  });

  test("lets `Y` be passed on, and marks whoever uses it", () => {
    expect(partialIn("partial let fix = identity Y\nlet main = fix (λrec n. rec n)")).toEqual(["fix", "main"]);
  });

  test("is not held to a measure, even where one could be found", () => {
    expect(failureOf(`partial let main = ${HALVING}`, { input: "🦜", room: 1, maxSteps: 5_000 }).code).toBe(
      "limit/steps",
    );
  });
});

describe("the machine reports what the proof left to the run", () => {
  test("a character with more tokens than the threshold, at the call", () => {
    expect(rendered(failureOf(`let main = ${HALVING}`, { input: "a 🦜", room: 1 }))).toMatchInlineSnapshot(`
      "error[run/not-shrinking]: this recursion would never end: \`t\` still has 1 character
        ┌─ main.lam:1:56
      1 │ let main = Y (λrec t. if length t <= K then 1 else sum (map rec (split 2 t)))
        │                                                        ^^^^^^^^^^^^^^^^^^^^^
        = hint: the guard must let through any text that cannot be cut smaller: raise its threshold, or cut smaller pieces"
    `);
  });

  test.each([
    [
      "a chunk size above the threshold",
      'param size : Num = 9\nlet main = Y (λrec t. if length t <= K then 1 else sum (map rec (chunks size t))) "a b c"',
      "`t` still has 5 characters",
    ],
    [
      "batches of one",
      "param k : Num = 1\nlet main = Y (λrec xs. if count xs <= 1 then xs else rec (map sum (batch k xs))) [1, 2]",
      "`xs` still has 2 items",
    ],
    [
      "a threshold below what the cut can reach",
      "param n : Num = -1\nlet main = Y (λrec xs. if count xs <= n then 0 else rec (drop (count xs - 1) xs)) [2, 2]",
      "`xs` still has 1 item",
    ],
    [
      "a number too large to fall",
      "let main = Y (λrec n. if n <= 0 then 0 else rec (n - 1)) 1e17",
      "`n` is still 100000000000000000",
    ],
    [
      "a number too small to rise",
      "let main = Y (λrec n. if n >= 0 then 0 else rec (n + 1)) (-1e17)",
      "`n` is still -100000000000000000",
    ],
    [
      "a limit that only rounding moves",
      `let main = Y (λrec i n. if i <= n then 0 else if i > 9 then rec i (floor n + 1)
         else rec (i - 1) (if i + 0.1 - 0.1 == i then n else n - 1)) 4 0`,
      "its limit `n` moves away",
    ],
  ])("%s", (_, source, state) => {
    expect(failureOf(source, { room: 2 })).toMatchObject({
      code: "run/not-shrinking",
      message: `this recursion would never end: ${state}`,
    });
  });

  test("`attempt` does not catch it", () => {
    expect(failureOf(`let main t = attempt (${HALVING}) t`, { input: "🦜", room: 1 }).code).toBe("run/not-shrinking");
  });
});

describe("the machine lets a proved recursion run", () => {
  test.each([
    ["Y (λrec m n. if m <= 0 then n + 1 else if n <= 0 then rec (m - 1) 1 else rec (m - 1) (rec m (n - 1))) 2 3", 9],
    ["Y (λrec a b. match a with | [] -> b | x :: xs -> x :: rec b xs end) [1, 3] [2, 4, 5]", [1, 2, 3, 4, 5]],
    ["Y (λrec xs. if count xs >= 3 then xs else rec (0 :: xs)) []", [0, 0, 0]],
    ["Y (λrec lo hi. if hi - lo <= 1 then lo else let mid = floor ((lo + hi) / 2) in rec lo mid + rec mid hi) 0 5", 10],
    ['Y (λrec t. if charCount "🦜🦜" < charCount t then rec "🦜🦜" else t) "abc"', "🦜🦜"],
    ['Y (λrec t. let s = "the" in if length s < length t then rec s else t) "🦜"', "the"],
  ])("%s", (term, value) => {
    expect(valueOf(`let main = ${term}`)).toEqual(value);
  });

  test("and waiting for its arguments does not repeat a question", () => {
    let asked = 0;
    const source = `
      let ask = Y (λrec n. if n <= 0 then (M "offset" : Num) else rec (n - 1))
      let main = map (Y (λrec. let offset = ask 0 in λa b. offset + a + b) 10) [1, 2, 3]`;
    expect([valueOf(source, { reply: () => ++asked * 100 }), asked]).toEqual([[111, 112, 113], 1]);
  });
});

describe("the proof itself ends", () => {
  const doubling = `let f0 x = x ++ x\n${many(40, (at) => `let f${at} x = f${at - 1} (f${at - 1} x)\n`)}`;
  const branches = many(60, (at) => `if a == ${at} || a * 2 == ${at + 100} then ${at} else `);
  const maxima = many(100, (at) => `let n = max n (n - ${at}) in `);

  test.each([
    [
      "helpers that double at each level",
      `${doubling}let main = Y (λrec t. if length t <= K then f40 t else concat (map rec (split 2 t)))`,
      "accepted",
    ],
    [
      "guards that have no bearing",
      `let main = Y (λrec n a. ${branches} if n <= 0 then 0 else rec (n - 1) (a + n))`,
      "accepted",
    ],
    [
      "deeply nested recursions",
      `let main = ${many(25, () => "Y (λrec n. if n <= 0 then 0 else rec (n - 1) + ")}1${many(25, () => ") 2")}`,
      "accepted",
    ],
    [
      "an argument with too many cases",
      `let main = Y (λrec n. if n <= 0 then 0 else ${maxima} rec n)`,
      "termination/too-complex",
    ],
  ])("on %s", (_, source, verdict) => {
    expect(verdictOf(compileSource(source))).toBe(verdict);
  });
});
