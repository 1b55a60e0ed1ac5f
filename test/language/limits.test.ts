import * as E from "fp-ts/lib/Either.js";
import { describe, expect, test } from "vitest";
import { runJob } from "../../src/run/run-job.js";
import { compileSource, jobOf, rendered, valueOf } from "../support/language.js";

const times = (count, make, separator = "") => Array.from({ length: count }, (_, at) => make(at)).join(separator);
const nested = (count, open, core, close) => open.repeat(count) + core + close.repeat(count);

function refusalOf(source, files) {
  const compiled = compileSource(source, files);
  return E.isRight(compiled) ? "accepted" : rendered(compiled.left.diagnostics).split("\n")[0];
}

describe("recursion uses no JavaScript stack", () => {
  test("a million calls deep", () => {
    expect(valueOf("let main = Y (λrec n. if n <= 0 then 0 else 1 + rec (n - 1)) 1000000")).toBe(1_000_000);
  });

  test("down a list of a million", () => {
    const copy = "Y (λrec xs. match xs with | [] -> [] | x :: rest -> x :: rec rest end)";
    expect(valueOf(`let main = range 0 1000000 |> ${copy} |> sum`)).toBe(499_999_500_000);
  });

  test("through a parallel fork at every level", () => {
    expect(valueOf("let main = Y (λrec n. if n <= 0 then 0 else 1 + sum (map rec [n - 1])) 100000")).toBe(100_000);
  });

  test("through a chain of closures", () => {
    expect(valueOf("let main = fold (λf _ n. f n + 1) identity (range 0 200000) 0")).toBe(200_000);
  });

  test("when text is joined one piece at a time", () => {
    expect(valueOf('let main = fold (λtext _. text ++ "ab") "" (range 0 100000) |> charCount')).toBe(200_000);
  });
});

describe("a partial program that never ends is stopped", () => {
  const codeOf = async (source, limits) => (await runJob(jobOf(source, limits))).result.left.code;

  test("by its steps, even inside attempt", async () => {
    expect(await codeOf("partial let main = attempt (Y (λrec n. rec n)) 0", { maxSteps: 10_000 })).toBe("limit/steps");
  });

  test("by its depth", async () => {
    expect(await codeOf("partial let main = Y (λrec n. 1 + rec n) 0", { maxDepth: 10_000 })).toBe("limit/depth");
  });
});

const NESTED = "error[syntax/too-deep]: this is nested more than 100 levels deep";
const CHAINED = "error[syntax/too-deep]: this expression chains more than 600 operations";
const LARGE_PATTERN = "error[syntax/too-long]: a pattern may have at most 200 parts";
const LARGE_TYPE = "error[type/too-large]: this type is too large to work with";

describe.each([
  ["parentheses", 98, NESTED, (n) => `let main = ${nested(n, "(", "1", ")")}`],
  ["lists", 98, NESTED, (n) => `let main = count ${nested(n, "[", "1", "]")}`],
  ["holes", 98, NESTED, (n) => `let main = ${nested(n, '"{{', "1", '}}"')} |> charCount`],
  ["else if", 98, NESTED, (n) => `let main = ${"if false then 0 else ".repeat(n)}1`],
  ["matches", 98, NESTED, (n) => `let main = ${nested(n, "match 0 with _ -> ", "1", " end")}`],
  ["functions in calls", 48, NESTED, (n) => `let main = ${nested(n, "identity (λx. ", "1", ") 0")}`],
  ["types", 97, NESTED, (n) => `let main = count ([] : ${nested(n, "[", "Num", "]")}) + 1`],
  ["sums", 598, CHAINED, (n) => `let main = 1${" + 0".repeat(n)}`],
  ["conses", 590, CHAINED, (n) => `let main = sum (${"0 :: ".repeat(n)}[1])`],
  ["pipes", 598, CHAINED, (n) => `let main = 1${" |> abs".repeat(n)}`],
  ["minuses", 598, CHAINED, (n) => `let main = ${"- ".repeat(n)}abs 1`],
  ["lets", 598, CHAINED, (n) => `let main = ${"let x = 1 in ".repeat(n)}x`],
  ["parameters", 400, CHAINED, (n) => `let f ${"_ ".repeat(n)}= 1\nlet main = f${" 0".repeat(n)}`],
  [
    "list patterns",
    198,
    LARGE_PATTERN,
    (n) => `let main = match [] with [${times(n, () => "_", ",")}] -> 0 | _ -> 1 end`,
  ],
  [
    "arms",
    499,
    "error[syntax/too-long]: a `match` may have at most 500 arms",
    (n) => `let main = match -1 with ${times(n, (at) => `| ${at} -> 0 `)}| _ -> 1 end`,
  ],
  ["fields", 4000, LARGE_TYPE, (n) => `let main = {${times(n, (at) => `f${at} = ${at}`, ",")}}.f1`],
])("%s", (_, most, refusal, program) => {
  test(`run at ${most}`, () => expect(valueOf(program(most))).toBe(1));
  test("are refused in words far past that", () => expect(refusalOf(program(20_000))).toBe(refusal));
});

test("a long list and many definitions are no nesting", () => {
  expect(valueOf(`let main = count [${times(30_000, String, ",")}]`)).toBe(30_000);
  expect(valueOf(`let x0 = 0\n${times(5000, (at) => `let x${at + 1} = x${at} + 1\n`)}let main = x5000`)).toBe(5000);
});

test.each(["count (range 0 1e12)", 'charCount (fold (λtext _. text ++ text) "ab" (range 0 40))'])(
  "%s is refused before it fills the memory",
  (expression) => expect(() => valueOf(`let main = ${expression}`)).toThrow(/^error\[limit\/size\]/),
);

test("a source of over a million characters is refused unread", () => {
  expect(refusalOf(`let main = "${"a".repeat(1_000_000)}"`)).toMatch(
    /^error\[syntax\/too-long\].*1,000,000 characters/,
  );
});

test.each([
  ["functions", `let f0 x = (x, x)\n${times(30, (at) => `let f${at + 1} x = f${at} (f${at} x)\n`)}`],
  ["values", `let v0 = 1\n${times(40, (at) => `let v${at + 1} = (v${at}, v${at})\n`)}`],
  ["aliases", `type T0 = Num\n${times(40, (at) => `type T${at + 1} = (T${at}, T${at})\n`)}`],
  ["variants", `type T0 = Num\n${times(40, (at) => `type T${at + 1} = C${at} T${at} T${at}\n`)}`],
])("a type that doubles through %s is refused", (_, source) => {
  expect(refusalOf(source)).toBe(LARGE_TYPE);
});

test("imports go a hundred deep", () => {
  const files = Object.fromEntries(
    Array.from({ length: 200 }, (_, at) => [`${at}`, at > 0 ? `import "${at - 1}"` : ""]),
  );
  expect(refusalOf('import "98"', files)).toBe("accepted");
  expect(refusalOf('import "199"', files)).toBe("error[syntax/too-deep]: imports are nested more than 100 deep");
});

test.each([
  ["syntax", "let a = )\n"],
  ["type", "let a = b\n"],
])("only the first twenty %s errors are shown", (_, line) => {
  const { diagnostics } = compileSource(line.repeat(5000)).left;
  expect(diagnostics.filter(({ severity }) => severity === "error")).toHaveLength(20);
});

test("an error on a very long line shows only the part around it", () => {
  const shown = rendered(compileSource(`let main = [${"1, ".repeat(5000)}true${", 1".repeat(5000)}]`).left.diagnostics);
  const [, place, line, marker] = shown.split("\n");
  expect(place).toBe("  ┌─ main.lam:1:15013");
  expect(line.length).toBeLessThan(300);
  expect(marker.indexOf("^^^^")).toBe(line.indexOf("true"));
});
