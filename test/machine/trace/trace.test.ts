import fc from "fast-check";
import { expect, test } from "vitest";
import { asOneInput } from "../../../src/machine/program/inputs.js";
import { showValue } from "../../../src/machine/trace/show-value.js";
import { Text } from "../../../src/base/text/text.js";
import { evaluateJob, jobOf, right, valueOf } from "../../support/language.js";
import { traceOf } from "./tracing.js";

const FACTORIAL = "let factorial = Y (λrec n. if n <= 1 then 1 else n * rec (n - 1))";

const PAPER = `let main = Y (λrec. λprompt.
  if length prompt ≤ K
    then M prompt
    else reduce (++) (map rec (split 2 prompt)))`;

const shown = (source, options) => `\n${traceOf(source, options).join("\n")}\n`;

test("factorial unfolds one named rule at a time", () => {
  expect(shown(`${FACTORIAL}\nlet main = factorial 2`)).toMatchInlineSnapshot(`
    "
    factorial = Y F₁
                  where F₁ = λrec n. if n <= 1 then 1 else n * rec (n - 1)
    main =      factorial 2
    → Y         F₁ (Y F₁) 2
    → β         (λn. if n <= 1 then 1 else n * Y F₁ (n - 1)) 2
    → β         if 2 <= 1 then 1 else 2 * Y F₁ (2 - 1)
    → <=        if false then 1 else 2 * Y F₁ (2 - 1)
    → if-false  2 * Y F₁ (2 - 1)
    → -         2 * Y F₁ 1
    → Y         2 * F₁ (Y F₁) 1
    → β         2 * (λn. if n <= 1 then 1 else n * Y F₁ (n - 1)) 1
    → β         2 * (if 1 <= 1 then 1 else 1 * Y F₁ (1 - 1))
    → <=        2 * (if true then 1 else 1 * Y F₁ (1 - 1))
    → if-true   2 * 1
    → *         2
    "
  `);
});

test("the paper's term splits, asks about the halves side by side, and joins the replies", () => {
  expect(shown(PAPER, { input: "One two three. Four five six.", room: 4 })).toMatchInlineSnapshot(`
    "
    main =      Y F₁
                  where F₁ = λrec prompt. if length prompt <= K then M prompt else reduce (++) (map rec (split 2 prompt))
                main "One two three. Four five six."
    → Y         F₁ (Y F₁) "One two three. …ive six."
    → β         (λprompt. if length prompt <= K then M prompt else reduce (++) (map (Y F₁) (split 2 prompt))) "One two three. …ive six."
    → β         if length "One two three. …ive six." <= K then M "One two three. …ive six." else reduce (++) (map (Y F₁) (split 2 "One two three. …ive six."))
    → length    if 8 <= K then M "One two three. …ive six." else reduce (++) (map (Y F₁) (split 2 "One two three. …ive six."))
    → K         if 8 <= 4 then M "One two three. …ive six." else reduce (++) (map (Y F₁) (split 2 "One two three. …ive six."))
    → <=        if false then M "One two three. …ive six." else reduce (++) (map (Y F₁) (split 2 "One two three. …ive six."))
    → if-false  reduce (++) (map (Y F₁) (split 2 "One two three. Four five six."))
    → split     reduce (++) (map (Y F₁) ["One two three.", " Four five six."])
    → map       reduce (++) (map ⟦Y F₁ "One two three." ∥ Y F₁ " Four five six."⟧)
    → Y         reduce (++) (map ⟦F₁ (Y F₁) "One two three." ∥ Y F₁ " Four five six."⟧)
    → β         ⋯ (map ⟦(λprompt. if length prompt <= K then M prompt else reduce (++) (map (Y F₁) (split 2 prompt))) "One two…ree." ∥ Y F₁ " Four f…six."⟧) ⋯
    → β         ⋯ (map ⟦if length "One two three." <= K then M "One two three." else reduce (++) (map (Y F₁) (split 2 "One two three.")) ∥ … 1 more⟧) ⋯
    → length    reduce (++) (map ⟦if 4 <= K then M "One two three." else reduce (++) (map (Y F₁) (split 2 "One two three.")) ∥ Y F₁ " Four five six."⟧)
    → K         reduce (++) (map ⟦if 4 <= 4 then M "One two three." else reduce (++) (map (Y F₁) (split 2 "One two three.")) ∥ Y F₁ " Four five six."⟧)
    → <=        reduce (++) (map ⟦if true then M "One two three." else reduce (++) (map (Y F₁) (split 2 "One two three.")) ∥ Y F₁ " Four five six."⟧)
    → if-true   reduce (++) (map ⟦M "One two three." ∥ Y F₁ " Four five six."⟧)
    → Y         reduce (++) (map ⟦M "One two three." ∥ F₁ (Y F₁) " Four five six."⟧)
    → β         reduce (++) (map ⟦M "One two…ree." ∥ (λprompt. if length prompt <= K then M prompt else reduce (++) (map (Y F₁) (split 2 prompt))) " Four f…six."⟧)
    → β         ⋯ (map ⟦… 1 more ∥ if length " Four five six." <= K then M " Four five six." else reduce (++) (map (Y F₁) (split 2 " Four five six."))⟧) ⋯
    → length    reduce (++) (map ⟦M "One two three." ∥ if 4 <= K then M " Four five six." else reduce (++) (map (Y F₁) (split 2 " Four five six."))⟧)
    → K         reduce (++) (map ⟦M "One two three." ∥ if 4 <= 4 then M " Four five six." else reduce (++) (map (Y F₁) (split 2 " Four five six."))⟧)
    → <=        reduce (++) (map ⟦M "One two three." ∥ if true then M " Four five six." else reduce (++) (map (Y F₁) (split 2 " Four five six."))⟧)
    → if-true   reduce (++) (map ⟦M "One two three." ∥ M " Four five six."⟧)
    → M         reduce (++) (map ⟦"r1" ∥ M " Four five six."⟧)
    → M         reduce (++) (map ⟦"r1" ∥ "r2"⟧)
    → join      reduce (++) ["r1", "r2"]
    → reduce    (++) ⟦"r1" ∥ "r2"⟧
    → join      (++) "r1" "r2"
    → β         (λb. "r1" ++ b) "r2"
    → β         "r1" ++ "r2"
    → ++        "r1r2"
    "
  `);
});

test("params, let, fields, match and holes have their rules", () => {
  const source =
    'param n : Num\nlet main = let r = {a = n} in match Some r.a with Some v -> "n={{v}}" | None -> "" end';
  expect(shown(source, { args: { n: 3 } })).toMatchInlineSnapshot(`
    "
    n =         3
    main =      let r = {a = n} in match Some r.a with | Some v -> "n={{v}}" | None -> "" end
    → let       match Some {a = 3}.a with | Some v -> "n={{v}}" | None -> "" end
    → field     match Some 3 with | Some v -> "n={{v}}" | None -> "" end
    → match     "n={{3}}"
    → text      "n=3"
    "
  `);
});

test("a pipeline stays a pipeline, and a library function is one step", () => {
  expect(shown("let main doc = doc |> lines |> map M |> tally", { input: "a\nb" })).toMatchInlineSnapshot(`
    "
                main "a\\nb"
    → β         "a\\nb" |> lines |> map M |> tally
    → lines     ["a", "b"] |> map M |> tally
    → map       map ⟦M "a" ∥ M "b"⟧ |> tally
    → M         map ⟦"r1" ∥ M "b"⟧ |> tally
    → M         map ⟦"r1" ∥ "r2"⟧ |> tally
    → join      ["r1", "r2"] |> tally
    → tally     [("r1", 1), ("r2", 1)]
    "
  `);
});

test("the steps of a function that is given to the library are shown", () => {
  expect(shown("let main = fold (λa b. a + b) 0 [1, 2]")).toMatchInlineSnapshot(`
    "
    main =      fold (λa b. a + b) 0 [1, 2]
    → β         fold ⟦0 + 1⟧
    → +         fold ⟦1⟧
    → β         fold ⟦1 + 2⟧
    → +         fold ⟦3⟧
    → fold      3
    "
  `);
});

test("every step of a pure term is itself a program with the same value", () => {
  const lines = traceOf(
    `${FACTORIAL}\nlet main = let (a, b) = (2 - 5, [1]) in (factorial 3 - a, -a :: b, "{{a}}" ++ "!")`,
  );
  const step = lines.find((line) => line.includes("where F₁")).split(" = ")[1];
  const terms = lines
    .filter((line) => line.startsWith("→"))
    .map((line) => line.slice(12).replaceAll("F₁", `(${step})`));
  const whole = terms.filter((term) => !/[⋯…]/.test(term));
  expect(whole.length).toBeGreaterThan(20);
  for (const term of whole)
    expect(valueOf(`${FACTORIAL}\npartial let main = ${term}`), term).toEqual([9, [3, 1], "-3!"]);
});

test.each([
  ["a long input", PAPER, { input: "A sentence of the input. ".repeat(2000), room: 500 }],
  ["a deep recursion", `${FACTORIAL}\nlet main = factorial 100`, {}],
  ["a wide fork", "let main = range 0 500 |> map (λn. n + 1) |> reduce (+)", {}],
])("each step of %s fits its line", (_, source, options) => {
  const steps = traceOf(source, { ...options, width: 160 }).filter((line) => line.startsWith("→"));
  expect(steps.length).toBeGreaterThan(100);
  expect(steps.filter((line) => line.length > 160)).toEqual([]);
});

test("the input's line breaks and control characters never reach the terminal", () => {
  expect(traceOf("let main doc = trim doc", { input: "a\u001B[2J\n\u009Bb" }).join("")).not.toMatch(/\p{Cc}/u);
});

test("a text is shown as source that means the same text", () => {
  const texts = fc.string({ unit: fc.constantFrom("{", "}", "\\", '"', "\n", "a", "😀", "--") });
  fc.assert(
    fc.property(texts, (text) => valueOf(`let main = ${showValue(Text.of(text))}`) === text),
    { seed: 1 },
  );
});

test("a long value is cut short, and says how much is left", () => {
  const value = right(evaluateJob(jobOf('let main = (range 0 1000, concat (repeat 50 "😀"))')));
  expect(showValue(value, { items: 3, characters: 10 })).toBe('([0, 1, 2, … 997 more], "😀😀😀…😀")');
});

test("several inputs, a record pattern and an update are shown as they are written", () => {
  const input = asOneInput([Text.of("a"), Text.of("b")]);
  expect(
    traceOf("let main x y = (λ{n}. {{old = x} with old = y, n = n}) {n = 1}", { input }).map((line) => line.trim()),
  ).toEqual([
    'main "a" "b"',
    '→ β         (λy. (λ{n}. {{old = "a"} with old = y, n = n}) {n = 1}) "b"',
    '→ β         (λ{n}. {{old = "a"} with old = "b", n = n}) {n = 1}',
    '→ β         {{old = "a"} with old = "b", n = 1}',
    '→ with      {old = "b", n = 1}',
  ]);
});
