import * as E from "fp-ts/lib/Either.js";
import { describe, expect, test } from "vitest";
import { format, ifSameProgram } from "../../../src/language/format/format.js";
import { parseModule, sourceFile } from "../../../src/language/syntax/parse.js";
import { right, valueOf } from "../../support/language.js";

const formatted = (source) => right(format(sourceFile("a.lam", source)));
const lines = (...each) => `${each.join("\n")}\n`;
const long = (letter) => letter.repeat(45);
const [a, b, c] = ["a", "b", "c"].map(long);

describe("the style", () => {
  test.each([
    [
      "spaces and signs are made regular",
      "let f(x:Num)=\\y.{a=x≤y,b=[1,2,]} . a",
      ["let f (x : Num) = λy. {a = x <= y, b = [1, 2]}.a"],
    ],
    [
      "an update, a record pattern and a qualified constructor",
      "let f { a,b=T . C } = { a with c=T . C, }",
      ["let f {a, b = T.C} = {a with c = T.C}"],
    ],
    [
      "a long update has a field to a line",
      `let f r = {r with ${a} = ${b}, ${c} = 1}`,
      ["let f r = {r with", `  ${a} = ${b},`, `  ${c} = 1,`, "}"],
    ],
    [
      "a field's doc stays above it",
      "type T = {--| Why.\nreason : Text,\n--| How sure.\nscore : Num}",
      ["type T = {", "  --| Why.", "  reason : Text,", "  --| How sure.", "  score : Num,", "}"],
    ],
    ["two minus signs do not become a comment", "let x = - - 1", ["let x = - -1"]],
    [
      "a lone constructor keeps its bar",
      "type A = | Text\ntype B = | C | D",
      ["type A = | Text", "", "type B = C | D"],
    ],
    [
      "imports and params may be listed",
      'import "a"\nimport "b"\nparam p\n\n\nparam q',
      ['import "a"', 'import "b"', "", "param p", "", "param q"],
    ],
    [
      "a match has an arm to a line",
      "let f x = match x with 1->2|_->3 end",
      ["let f x =", "  match x with", "  | 1 -> 2", "  | _ -> 3", "  end"],
    ],
    [
      "each let has a line",
      "let f = let a = 1 in let b = 2 in a",
      ["let f =", "  let a = 1 in", "  let b = 2 in", "  a"],
    ],
    [
      "a long pipeline has a stage to a line",
      `let f = ${a} |> ${b} 1 + 2 |> ${c}`,
      ["let f =", `  ${a}`, `  |> ${b} 1 + 2`, `  |> ${c}`],
    ],
    ["one line break spreads a pipeline", "let f = a |> b\n |> c", ["let f =", "  a", "  |> b", "  |> c"]],
    [
      "a long call has an argument to a line",
      `let f = g ${a} ${b} ${c}`,
      ["let f =", "  g", `    ${a}`, `    ${b}`, `    ${c}`],
    ],
    [
      "a long record hangs",
      `let r = Some {a = ${a}, b = ${b}, c = ${c}}`,
      ["let r = Some {", `  a = ${a},`, `  b = ${b},`, `  c = ${c},`, "}"],
    ],
    [
      "a last λ hangs",
      `let f = Y (λrec x. if ${a} then ${b} else ${c})`,
      ["let f = Y (λrec x.", `  if ${a}`, `    then ${b}`, `    else ${c})`],
    ],
    [
      "else-if makes a ladder",
      "let f = if a then 1 else if b then 2\n else 3",
      ["let f =", "  if a then 1", "  else if b then 2", "  else 3"],
    ],
    [
      "a long variant has a constructor to a line",
      `type T = A${a} | B${b} | C${c}`,
      ["type T =", `  | A${a}`, `  | B${b}`, `  | C${c}`],
    ],
    [
      "a long function type has an arrow to a line",
      `type F = ${a} → ${b} -> ${c}`,
      ["type F =", `  ${a}`, `    -> ${b}`, `    -> ${c}`],
    ],
    [
      "a comment goes after the comma",
      "let x = [1 -- one\n, 2\n-- last\n]",
      ["let x = [", "  1, -- one", "  2,", "  -- last", "]"],
    ],
    [
      "a doc stays on its definition",
      "let a = 1    -- one\n--| Two.\nlet b = 2",
      ["let a = 1 -- one", "", "--| Two.", "let b = 2"],
    ],
    [
      "a doc beside a bar goes above its constructor",
      "type T = --| One.\n  A | --| Two.\n  B",
      ["type T =", "  --| One.", "  | A", "  --| Two.", "  | B"],
    ],
    ["a file may be all comments", "\n\n-- a  \n\n\n\n-- b", ["-- a", "", "-- b"]],
  ])("%s", (_, source, expected) => {
    expect(formatted(source)).toBe(lines(...expected));
  });

  test("a line may have 120 columns, and a wide character takes two", () => {
    const sum = (name) => formatted(`let x = ${name} + 1`).split("\n").length - 1;
    expect(["a".repeat(108), "a".repeat(109), "名".repeat(54), "名".repeat(55)].map(sum)).toEqual([1, 2, 1, 2]);
  });

  test("an empty file stays empty", () => {
    expect(formatted(" \n\n")).toBe("");
  });
});

describe("prompts", () => {
  test("a long text moves sideways as a whole, with its trailing spaces and inner indent", () => {
    const source = 'let main = """\n\t\tone  \n\n\t\t  {{ 1+1 }}\n\t\t \n\t\tlast"""';
    expect(formatted(source)).toBe(lines('let main = """', "  one  ", "", "    {{ 1+1 }}", "   ", "  last", '  """'));
    expect(valueOf(formatted(source))).toBe("one\n\n  2\n\nlast");
  });

  test("a text that begins beside its quotes is copied", () => {
    const source = lines('let main = """one', '        two"""');
    expect(formatted(source)).toBe(source);
  });

  test("a text that is too long for its line is not cut, nor parted from its `M`", () => {
    expect(formatted(`let x = M "${a} ${b} ${c}"`)).toBe(lines("let x =", `  M "${a} ${b} ${c}"`));
  });
});

describe("refusals", () => {
  test("a syntax error is reported where it is", () => {
    const result = format(sourceFile("a.lam", "let x = 1 )"));
    expect(result).toMatchObject(E.left([{ code: "syntax/unexpected", span: { start: 10 } }]));
  });

  test.each([
    ["another tree", 'let x = 1 + 2 * "a" -- why'],
    ["another prompt", 'let x = (1 + 2) * "a " -- why'],
    ["a comment lost", 'let x = (1 + 2) * "a"'],
    ["a syntax error", "let x = (1 + 2) * -- why"],
  ])("a layout with %s is not given out", (_, text) => {
    const module = right(parseModule(sourceFile("a.lam", 'let x = (1+2) * "a" -- why')));
    expect(ifSameProgram(module, text)).toMatchObject(E.left([{ code: "syntax/format" }]));
  });
});
