import { describe, expect, test } from "vitest";
import { sourceOf } from "../../../src/base/diagnostics/diagnostic.js";
import { callsOf, planOf, refusalOf } from "../../plan/planning.js";
import { modelOf, planAndRun, run, storeIn } from "../../run/running.js";
import { compileSource, valueOf } from "../../support/language.js";
import { asked, asking, requestFor } from "./asking.js";

const wordsOf = ({ prompt }) => prompt.split("in this shape:\n")[1].split("\n");
const TREE = "type Tree = Node {label : Text, children : [Tree]}\n";

describe("a field's constraint", () => {
  test("binds that field alone, and leaves the order of the fields", async () => {
    const request = await requestFor("{reason : Text, label : Text}", '{label = {oneOf = ["a", "b"]}}');
    expect(wordsOf(request)).toEqual(['{"reason": string, "label": "a" | "b"}']);
    expect(request.schema.properties).toEqual({
      reason: { type: "string" },
      label: { type: "string", enum: ["a", "b"] },
    });
  });

  test("reaches any depth, through lists and options, and into the schema", async () => {
    const request = await requestFor(
      "{people : [{age : Option Num, tags : [Text]}]}",
      "{people = {atLeast = 1, atMost = 5, age = {min = 0, max = 120.5, whole = true}, tags = {count = 2}}}",
    );
    expect(wordsOf(request)).toEqual([
      '{"people": [{"age": integer from 0 to 120 | null, "tags": [string, ...]}, ...]}',
      '"people" has from 1 to 5 items.',
      '"people.tags" has exactly 2 items.',
    ]);
    const { people } = request.schema.properties;
    expect(people).toMatchObject({ minItems: 1, maxItems: 5 });
    expect(people.items.properties.age.anyOf[0]).toEqual({ type: "integer", minimum: 0, maximum: 120 });
    expect(people.items.properties.tags).toMatchObject({ minItems: 2, maxItems: 2 });
  });

  test.each([
    ["{n : Num}", "{n = {min = 1, max = 5}}", { n: 5 }, { n: 6 }, "is 6, but must be a number from 1 to 5"],
    ["{count : Num}", "{count = {whole = true}}", { count: 2 }, { count: 2.5 }, "must be a whole number"],
    ["Num", "{min = 0}", 0, -1, "must be a number of at least 0"],
    ["[Num]", "{atLeast = 2}", [1, 2], [1], "has 1 item, but must have at least 2"],
    ["[[Num]]", "{each = {count = 1}}", [[1], [2]], [[1], []], "item 2 of the reply has 0 items"],
    ["(Num, Num)", "{item2 = {max = 1}}", [5, 1], [1, 5], "must be a number of at most 1"],
    ["{a : Option [Num]}", "{a = {atMost = 1}}", { a: null }, { a: [1, 2] }, "must have at most 1"],
    ["[{a : Text}]", '{count = 1, a = {oneOf = ["x"]}}', [{ a: "x" }], [{ a: "y" }], 'must be "x"'],
    ["{a : Num, b : Num}", "{max = 1, b = {max = 9}}", { a: 1, b: 9 }, { a: 2, b: 2 }, '"a" of the reply is 2'],
    ["[{a : Num}]", "{a = {min = 1}, each = {a = {max = 3}}}", [{ a: 2 }], [{ a: 0 }], "from 1 to 3"],
    ["Shape", "{item1 = {min = 0}}", { Circle: -1 }, { Box: [-1, ""] }, "of at least 0"],
  ])("on %s, %s is enforced by the decoder", async (type, options, good, bad, why) => {
    const replying = (reply) => asking(asked(type, options), [JSON.stringify(reply)]);
    expect((await replying(good)).value).toEqual(good);
    expect((await replying(bad)).error.message).toContain(why);
  });

  test.each([
    ["{label : Text}", '{lable = {oneOf = ["a"]}}', "lable", "the reply has no field `lable`", "did you mean `label`?"],
    ["{a : [{age : Num}]}", "{a = {years = {min = 0}}}", "years", "`a` has no field `years`", "it has `age`"],
    ["{a : Text}", "{a = {min = 0}}", "min", "`min` limits numbers, but `a` has no Num in it", undefined],
    ["{a : Text}", "{a = {atMost = 1}}", "atMost", "`atMost` limits a list's length, but `a` is not a list", undefined],
    ["{a : Num}", '{a = {oneOf = ["1"]}}', "oneOf", "`oneOf` limits text, but `a` has no Text in it", undefined],
    ["{a : Num}", "{a = {mni = 0}}", "mni", "a field has no constraint `mni`", "did you mean `min`?"],
  ])("on %s, %s is a located error", (type, options, place, message, hint) => {
    const [error] = compileSource(asked(type, options)).left.diagnostics;
    expect([sourceOf(error.span), error.message, error.hint]).toEqual([place, message, hint]);
  });

  test("in a function of many reply types is checked at each use, before any call", () => {
    const ask = 'let ask q = M {label = {oneOf = ["a"]}} q\n';
    expect(callsOf(`${ask}let main : {label : Text} = ask "?"`)).toEqual([1, 1]);
    expect(refusalOf(`${ask}let main : {lable : Text} = ask "?"`).message).toBe("the reply has no field `label`");
  });

  test.each([
    ["{a = {min = 2, max = 1}}", "no number lies from `min` 2 to `max` 1"],
    ["{a = {min = 1.2, max = 1.8, whole = true}}", "no whole number lies from `min` 1.2 to `max` 1.8"],
    ["{b = {atLeast = 3, atMost = 2}}", "`b.atLeast` is 3, which is more than `b.atMost`"],
    ["{b = {oneOf = []}}", "the option `b.oneOf` needs at least one choice"],
  ])("%s, which nothing could meet, is refused by the plan", (options, message) => {
    expect(refusalOf(asked("{a : Num, b : [Text]}", options)).message).toBe(message);
  });

  test("bounds the plan", () => {
    const main = (options, items) =>
      `let main = let r = (M ${options} "?" : {n : Num, tags : [Text]}) in map (λx. (M "{{x}}" : Bool)) (${items})`;
    expect(callsOf(main("{tags = {atLeast = 1, atMost = 3}}", "r.tags"))).toEqual([2, 4]);
    expect(callsOf(main("{n = {min = 2, max = 6, whole = true}}", "range 0 r.n"))).toEqual([3, 7]);
  });

  test("that depends on a reply stays within the plan", async () => {
    const source = `let main = let r = (M {cap = 60} "first" : {n : Num, names : [Text]}) in
      (M {a = {min = r.n, max = r.n + 1}, b = {oneOf = r.names, atMost = count r.names}} "second" : {a : Num, b : [Text]})`;
    const model = modelOf(({ prompt }) =>
      JSON.stringify(
        prompt.startsWith("first") ? { n: -1234567.123456789, names: ["x", "y"] } : { a: -1234567, b: [] },
      ),
    );
    const { value, usage, planned } = await planAndRun(source, model);
    expect(value).toEqual({ a: -1234567, b: [] });
    expect(usage.inputTokens).toBeLessThanOrEqual(planned.inputTokens.max);
  });
});

describe("docs", () => {
  const documented = `
    --| Out of five.
    type Stars = Num
    --| How it feels.
    type Mood =
      --| Pleased.
      | Good
      | Bad
    --| One review.
    type Review = {
      --| Why, in
      --| one sentence.
      reason : Text,
      stars : [Stars],
      --| The writer's.
      mood : Mood
    }
    let main : Review = M "Well?"`;

  test("on fields, types and constructors are in the prompt and the schema", async () => {
    const [request] = (await asking(documented)).requests;
    expect(wordsOf(request).slice(1)).toEqual([
      "The reply: One review.",
      '"reason": Why, in one sentence.',
      'Each item of "stars": Out of five.',
      '"mood": The writer\'s. How it feels.',
      '"Good": Pleased.',
    ]);
    expect(request.schema).toMatchObject({
      description: "One review.",
      properties: {
        reason: { description: "Why, in one sentence." },
        stars: { items: { description: "Out of five." } },
        mood: { description: 'The writer\'s. How it feels. "Good": Pleased.' },
      },
    });
  });

  test.each(["Citation", "Result Failure (Option Date)", "Topic"])("add nothing to the schema of %s", async (type) => {
    const request = await requestFor(type);
    expect(JSON.stringify(request.schema)).not.toContain("description");
    expect(request.prompt).not.toContain("The reply:");
  });

  test("tell two types of one shape apart, and reach a reply of plain text", async () => {
    const { requests } = await asking(`
      --| A city.
      type City = Text
      --| A river.
      type River = Text
      let ask q = M q
      let main = ((ask "Name one." : City), (ask "Name one." : River), (ask "Name one." : Text))`);
    expect(requests.map(({ prompt, schema }) => schema ?? prompt)).toEqual([
      "Name one.\n\nThe reply: A city.",
      "Name one.\n\nThe reply: A river.",
      "Name one.",
    ]);
  });
});

describe("a system prompt", () => {
  const withSystem = (system) => `let main : Text = M {system = "${system}"} "Well?"`;
  const long = "Be brief. ".repeat(100);

  test("is sent apart from the prompt, and is in the cache key only when it is set", async () => {
    const [store, requests] = [await storeIn(), []];
    const model = modelOf((request) => (requests.push(request), "ok"), { identity: "m" });
    for (const source of [asked("Text"), withSystem(""), withSystem("A"), withSystem("B"), withSystem("A")])
      await run(source, model, { store });
    expect(requests.map(({ system, prompt }) => [system, prompt])).toEqual([
      [undefined, "Well?"],
      ["A", "Well?"],
      ["B", "Well?"],
    ]);
  });

  test("counts against the window, `K` and the bill", () => {
    const [plain, told] = ["", long].map((system) =>
      planOf(`param s : Text\nlet main = (K, M {system = s} "?" ++ "")`, { args: { s: system } }),
    );
    expect(plain.job.room - told.job.room).toBeGreaterThan(300);
    expect(told.bill.total.inputTokens.max - plain.bill.total.inputTokens.max).toBeGreaterThan(300);
    expect(refusalOf(withSystem(long), { window: 400 }).shown).toContain("the system prompt");
  });
});

test.each([
  ["Topic", "", "billing", "Billing"],
  ["Text", '{oneOf = ["Été", "hiver"]}', "ÉTÉ", "Été"],
  ["Text", '{oneOf = ["US", "us"]}', "us", "us"],
  ["Text", '{oneOf = ["US", "us"]}', "Us", undefined],
])("a choice for %s %s, written as %s, is %s", async (type, options, written, meant) => {
  expect((await asking(asked(type, options), [JSON.stringify(written)])).value).toBe(meant);
});

test("a time is asked for with its offset, and a reply that is none is refused", async () => {
  const { value, requests } = await asking(asked("Time"), ['"soon"', '"2025-03-01T09:30:00+02:00"']);
  expect(value).toBe("2025-03-01T09:30:00+02:00");
  expect(requests[1].prompt).toContain('must be a time as "YYYY-MM-DDThh:mm:ss"');
});

describe("a recursive type", () => {
  const node = (label, ...children) => ({ Node: { label, children } });
  const nested = (depth) => (depth === 1 ? node("a") : node("a", nested(depth - 1)));

  test("is defined once, in the words and in the schema", async () => {
    const tree = node("a", node("b", node("c")), node("d"));
    const { value, requests } = await asking(TREE + asked("Tree"), [JSON.stringify({ value: tree })]);
    expect(value).toEqual(tree);
    expect(wordsOf(requests[0])).toEqual([
      '{"value": Tree}',
      'where Tree is {"Node": {"label": string, "children": [Tree, ...]}}',
    ]);
    const { properties, $defs } = requests[0].schema;
    expect(properties.value).toEqual({ $ref: "#/$defs/Tree" });
    expect($defs.Tree.properties.Node.properties.children.items).toEqual({ $ref: "#/$defs/Tree" });
  });

  test("has its constraints at every level", async () => {
    const source = TREE + asked("Tree", '{label = {oneOf = ["a"]}, children = {atMost = 1}}');
    const errorFor = async (tree) => (await asking(source, [JSON.stringify(tree)])).error?.message;
    expect(await errorFor(nested(4))).toBeUndefined();
    expect(await errorFor(node("a", node("a", node("b"))))).toContain('is "b", but must be "a"');
    expect(await errorFor(node("a", node("a", node("a"), node("a"))))).toContain("must have at most 1");
  });

  test("can be a parameter, to a stated depth", () => {
    const source = `${TREE}param tree : Tree\nlet main = tree`;
    expect(valueOf(source, { args: { tree: nested(200) } })).toEqual(nested(200));
    expect(() => valueOf(source, { args: { tree: nested(201) } })).toThrow("nested more than 200 levels deep");
  });

  test("is planned", () => {
    const source = `${TREE}let main = match (M {children = {atMost = 3}} "?" : Tree) with
      | Node root -> map (λchild. (M "{{child}}" : Bool)) root.children end`;
    expect(callsOf(source)).toEqual([1, 4]);
  });
});
