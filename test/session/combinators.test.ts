import { expect, test } from "vitest";
import { compile } from "../../src/index.js";

const parts = { type: "Text -> [Text]", size: { tokens: 10, perToken: 2, items: 4 }, run: (text) => text.split(";") };
const model = { window: 4000, complete: async ({ prompt }) => (prompt === "list" ? "a;b;c" : `${prompt}!`) };
const withParts = (source, changes = {}) => compile(source, { combinators: { parts: { ...parts, ...changes } } });

test("on known arguments, the plan is exact", async () => {
  const program = withParts("let main doc = parts doc |> map (λpart. M part)");
  expect((await program.plan({ model, input: "a;b" })).calls).toEqual({ min: 2, max: 2 });
  expect((await program.run({ model, input: "a;b" })).value).toEqual(["a!", "b!"]);
});

test("on a reply, the plan uses the stated size", async () => {
  const program = withParts('let main = parts (M {cap = 50} "list") |> map (λpart. M part)');
  expect((await program.plan({ model })).calls).toEqual({ min: 1, max: 5 });
  expect((await program.run({ model })).value).toEqual(["a!", "b!", "c!"]);
});

test("a size that could overflow the window is refused", async () => {
  const program = withParts('let main = parts (M "list") |> map (λpart. M part)', { size: { tokens: 9000, items: 4 } });
  await expect(program.plan({ model })).rejects.toMatchObject({ phase: "limit" });
});

test("its type is checked where it is used", () => {
  expect(() => withParts("let main = parts 1")).toThrow("type/mismatch");
});

test("one named like a library function hides it from the program alone", async () => {
  const combinators = { joinWith: { type: "Num -> Num", size: { tokens: 5 }, run: (n) => n + 1 } };
  expect((await compile('let main = (joinWith 1, concat ["a", "b"])', { combinators }).run()).value).toEqual([2, "ab"]);
});

test("one named split is not believed to shrink", () => {
  const combinators = { split: { ...parts, type: "Num -> Text -> [Text]" } };
  const source = "let main = Y (λrec t. if length t <= 9 then t else concat (map rec (split 2 t)))";
  expect(() => compile(source, { combinators })).toThrow("termination/");
});

test.each([
  [() => [1], "item 1 of its result is 1"],
  [() => ["a", "b", "c", "d", "e"], "has 5 items"],
  [() => ["word ".repeat(50)], "but its `size` allows"],
  [() => Promise.resolve([]), "gave a promise"],
  [() => JSON.parse("{"), "threw SyntaxError"],
])("the run holds it to its type and size: %#", async (run, message) => {
  const failure = withParts('let main =\n  parts "a"', { run }).run();
  await expect(failure).rejects.toMatchObject({
    diagnostics: [{ code: "run/combinator", line: 2, message: expect.stringContaining(message) }],
  });
});

test.each([
  [{ type: "a -> a" }, "from data to data"],
  [{ type: "(Num -> Num) -> Num" }, "from data to data"],
  [{ type: "Num" }, "must take an argument"],
  [{ size: undefined }, "must state its `size`"],
])("%j is refused", (changes, message) => expect(() => withParts("let main = 1", changes)).toThrow(message));

test("a type that neither the library nor the program has is refused", () =>
  expect(() => withParts('let main = parts "a"', { type: "Txt -> Num" })).toThrow("did you mean `Text`?"));

test("an async combinator may name the program's types, and a plan bounds it without calling it", async () => {
  const asked = [];
  let [open, most] = [0, 0];
  const search = {
    type: "Num -> [Hit]",
    size: { tokens: 60, items: 2 },
    async run(n) {
      asked.push(n);
      most = Math.max(most, ++open);
      await new Promise((resolve) => setTimeout(resolve, 1));
      open--;
      return [{ kind: "Page", title: `t${n}` }];
    },
  };
  const program = compile(
    `type Kind = Page | Post
     type Hit = {kind : Kind, title : Text}
     let main = range 0 40 |> flatMap search |> filter (λhit. hit.kind == Page) |> map (λhit. M hit.title)`,
    { combinators: { search } },
  );
  const model = { window: 1000, complete: async ({ prompt }) => prompt };
  expect([(await program.plan({ model })).calls, asked]).toEqual([{ min: 0, max: 80 }, []]);
  expect((await program.run({ model })).value).toEqual(Array.from({ length: 40 }, (_, n) => `t${n}`));
  expect([asked.length, most]).toEqual([40, 16]);
});

test("an async combinator's failure keeps its cause, and one that hangs can be cancelled", async () => {
  const cause = new Error("no route to the database");
  const running = (run, options?) =>
    compile("let main = look 1", {
      combinators: { look: { type: "Num -> Num", size: { tokens: 9 }, async: true, run } },
    }).run(options);
  await expect(running(() => Promise.reject(cause))).rejects.toMatchObject({ code: "run/combinator", cause });
  const signal = AbortSignal.timeout(20);
  await expect(running(() => new Promise(() => undefined), { signal })).rejects.toMatchObject({
    code: "model/interrupted",
  });
});
