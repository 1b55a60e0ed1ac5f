import fc from "fast-check";
import { expect, test } from "vitest";
import { lam } from "../../src/index.js";

const valueOf = async (program, options?) => (await program.run(options)).value;

test("a spliced text comes back as it was, in code and in text", async () => {
  const hostile = fc.constantFrom('"', '"""', "{{", "}}", "\\", "\n", "-- ", "M ", "let main = 1", "λ", "\r\n", "😀");
  const texts = fc.array(fc.oneof(hostile, fc.string())).map((parts) => parts.join(""));
  await fc.assert(
    fc.asyncProperty(texts, async (text) => {
      const program = lam`
        -- ${text}
        let main = (${text}, "<${text}>", "{${text}}", "{{${text}}}", """
          a
          ${text}
          """)`;
      expect(await valueOf(program)).toEqual([text, `<${text}>`, `{${text}}`, text, `a\n${text}`]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a splice has the type of its value", async () => {
  const rows = [
    { id: 1, tags: ["a"], due: null },
    { id: 2, tags: [], due: "soon" },
  ];
  const program = lam`let main = (${rows}, ${2} * 3, not ${true}, count ${[]})`;
  expect(program.types.main).toBe("([{due : Option Text, id : Num, tags : [Text]}], Num, Bool, Num)");
  expect(await valueOf(program)).toEqual([rows, 6, false, 0]);
  expect(() => lam`let main = ${"1"} + 1`).toThrow("type/mismatch");
});

test("backslashes mean what they mean in a file", async () => {
  expect(await valueOf(lam`let main = (\x. "\`\${{x}}\n\\") 1`)).toBe("`$1\n\\");
});

test("neither a later change nor an argument can replace a splice", async () => {
  const list = [1];
  const program = lam`let main = ${list}`;
  list.push(2);
  expect(await valueOf(program, { args: { _splice1: [9] } })).toEqual([1]);
});

test.each([[() => 1], [undefined], [NaN], [[1, "a"]], [new Map()], [new Date(0)], [[{ a: 1 }, {}]]])(
  "%o cannot be spliced",
  (value) => expect(() => lam`let main = ${value}`).toThrow("input/splice"),
);
