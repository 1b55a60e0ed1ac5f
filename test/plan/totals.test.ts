import { describe, expect, test } from "vitest";
import { List } from "../../src/machine/values/list.js";
import { record } from "../../src/machine/values/value.js";
import { Text } from "../../src/base/text/text.js";
import { callsOf, planOf, prose } from "./planning.js";

const WIDE = { window: 128_000 };
const NOTES = 'range 0 10 |> flatMap (λn. (M {atMost = 20} "{{n}}" : [{topic : Text, note : Text}]))';
const rows = (count) =>
  List.of(Array.from({ length: count }, (_, id) => record({ text: Text.of(prose(id === 0 ? 900 : 9, id)) })));

/** The most calls and input tokens at the last `M` of the source, and its longest prompt. */
function last(body, options = {}) {
  const { bill, sites } = planOf(body.includes("let main") ? body : `let main = ${body}`, { ...WIDE, ...options });
  const { calls, inputTokens } = bill.sites.get(sites.at(-1));
  return { calls: calls.max, tokens: inputTokens.max, largest: sites.at(-1).largestPrompt };
}

describe("the items of ten replies hold ten caps between them", () => {
  const CAPS = 10 * 1024;
  test.each([
    ["a field", "map (λx. x.note) |> unlines |> M"],
    ["two fields in a template", 'map (λx. "{{x.topic}}: {{x.note}}") |> unlines |> M'],
    ["a filter and `unique`", 'filter (λx. x.topic != "") |> map (λx. x.note) |> unique |> unlines |> M'],
    ["JSON", '(λxs. M "{{xs}}")'],
    ["a call for each item", 'map (λx. M "{{x.topic}} {{x.note}}")'],
    [
      "a call for each group",
      'groupBy (λx. x.topic) |> map (λ(topic, xs). M "{{topic}} {{unlines (map (λx. x.note) xs)}}")',
    ],
    ["a call for each batch", 'batch 7 |> map (λxs. M "{{xs}}")'],
    ["both sides of a partition", 'partition (λx. x.topic == "a") |> (λ(a, b). M "{{a}} {{b}}")'],
  ])("through %s", (_, rest) => {
    const { calls, tokens } = last(`${NOTES} |> ${rest}`);
    expect(tokens).toBeGreaterThan(0.9 * CAPS);
    // Each of 200 items is allowed its punctuation and joins, and each call its chat format.
    expect(tokens).toBeLessThan(CAPS + 200 * 24 + calls * 40);
  });

  test("but not where a field is repeated for each item of another", () => {
    const source =
      '(M "?" : {title : Text, parts : [Text]}) |> (λr. map (λpart. M "{{r.title}} {{part}}") (take 50 r.parts))';
    expect(last(source).tokens).toBeGreaterThan(50 * 900);
  });
});

test.each([
  ["the first few items of a reply", '(M "?" : [Text]) |> unique |> take 10'],
  ["the first few lines of one", 'lines (M "?") |> filter (λline. not (isBlank line)) |> take 10'],
])("%s are allowed for as so few", (_, list) => {
  expect(last(`${list} |> unlines |> M`).largest).toBeLessThan(1024 + 10 * 6 + 32);
});

test("the least JSON of an item limits how many there are", () => {
  const calls = (type) => last(`(M {cap = 120} "?" : [${type}]) |> map (λx. M "hello")`).calls;
  expect(["Text", "{a : Text, b : Text}", "{a : Text, b : Num, c : Bool}"].map(calls)).toEqual([60, 30, 12]);
});

describe("rows that replies put in groups are read once in all", () => {
  const grouped = (key) => `let main rows = let labels = M {count = 4, cap = 40} "labels" in
    rows |> groupBy (λr. (${key} r.text : Text)) |> map (λ(_, rs). M (unlines (map (λr. r.text) rs)))`;

  test("though one is far longer than the rest", () => {
    const { calls, tokens } = last(grouped("M {cap = 5}").replace(/let labels.*\n/, ""), { input: rows(100) });
    expect(calls).toBe(100);
    expect(tokens).toBeLessThan(1000 + 100 * (12 + 4 + 32));
  });

  test("and a group whose key is known has only the rows with that key", () => {
    const source = `let main rows = indexed rows |> filter (λ(_, r). M r.text) |> groupBy (λ(n, _). n % 10)
      |> map (λ(key, rs). if key == 0 then "" else M (unlines (map (λ(_, r). r.text) rs)))`;
    const { calls, largest } = last(source, { input: rows(100) });
    expect([calls, largest < 200]).toEqual([9, true]);
  });

  test("in as many groups as the model proposed labels", () => {
    expect(last(grouped("M {oneOf = labels}"), { input: rows(100) }).calls).toBe(4);
  });

  test("unless each row had labels of its own", () => {
    const source = `range 0 30 |> filter (λn. M "{{n}}")
      |> groupBy (λn. (M {oneOf = (M {count = 2, cap = 20} "{{n}}" : [Text])} "pick" : Text)) |> map (λ(key, _). M key)`;
    expect(last(source).calls).toBe(30);
  });
});

test.each([2_500, 8_192, 128_000])(
  "over all groups, `merge` makes fewer calls than there are items, in a window of %i",
  (window) => {
    const source = `${NOTES} |> groupBy (λx. x.topic) |> map (λ(_, xs). map (λx. x.note) xs |> merge K M)`;
    expect(last(source, { window, maxReply: 500 }).calls).toBeLessThan(200);
  },
);

test("`mergeInto` asks once for a group of one, and may give any type", () => {
  const source = '[M "a"] |> mergeInto K M (λall. (M all : {title : Text}))';
  expect(callsOf(`let main = ${source}`)).toEqual([2, 2]);
});

test("a quicksort by replies compares each two rows at most once", () => {
  const source = `let sorted = Y (λrec xs. match xs with
      | [] -> []
      | p :: rest -> let (hi, lo) = partition (λx. M "{{x}} or {{p}}") rest in append (rec hi) (p :: rec lo) end)
    let main = sorted (range 0 30) |> map (λn. M "{{n}}")`;
  expect(callsOf(source)[1]).toBe((30 * 29) / 2 + 30);
});

test("what a branching recursion writes for each item is in the total of its result", () => {
  const source = `let each = Y (λrec xs. match xs with
      | [] -> []
      | p :: rest -> let (a, b) = partition (λx. M "{{x}}") rest in append (rec a) (M {cap = 100} "{{p}}" :: rec b) end)
    let main = each (range 0 6) |> unlines |> M`;
  expect(last(source).largest).toBeGreaterThan(6 * 100);
  expect(last(source).largest).toBeLessThan(6 * 100 + 80);
});

test("a long fold that regroups its items keeps a bound on them", () => {
  const source = `let link groups (a, b) = let (hit, rest) = partition (λg. member a g || member b g) groups in flatten hit :: rest
    let main = let names : [Text] = M {atMost = 80} "names" in
      pairs names |> filter (λpair. M "{{pair}}") |> fold link (map (λn. [n]) names) |> map (λg. M (unlines g))`;
  const { calls, largest } = last(source);
  expect(calls).toBeLessThan(80 + (80 * 79) / 2 + 10);
  expect(largest).toBeLessThan(1024 + 80 * 10);
});

test.each([
  ["children in a list", "Node Text [Tree]", "Node t ts -> M t ++ concat (map rec ts)"],
  ["two branches", "Leaf | Fork Tree Tree", 'Leaf -> M "leaf" | Fork a b -> rec a ++ rec b'],
])("a walk over a replied tree with %s makes a call for each node that the cap can hold", (_, type, arms) => {
  const source = `type Tree = ${type}\nlet main = Y (λrec tree. match tree with | ${arms} end) (M {cap = 100} "tree")`;
  expect(callsOf(source)[1]).toBeLessThanOrEqual(101);
});
