import * as E from "fp-ts/lib/Either.js";
import { expect, test } from "vitest";
import { sourceFile } from "../../../src/language/syntax/parse.js";
import { analyse } from "../../../src/tools/editor/analysis.js";
import { completionsAt } from "../../../src/tools/editor/completion.js";
import { mentionAt } from "../../../src/tools/editor/meaning-at.js";

const TYPES = `type Topic = Billing | Other
type Mood = Angry | Other Text
type Tree = Node [Tree]
type Ticket = {
  --| What the customer wrote.
  body : Text,
  id : Num,
}
`;

function at(marked, ask) {
  const text = TYPES + marked;
  const found = { identity: "a.lam", file: sourceFile("a.lam", text.replace("‸", "")) };
  return ask(found, () => E.left("there is no such file"), text.indexOf("‸"));
}

const hover = (marked) => at(marked, (found, read, offset) => mentionAt(analyse(found, read), offset)?.meaning);
const offered = (marked) => at(marked, completionsAt).meanings.map(({ name }) => name);

test.each([
  ["let a = [‸Other, Billing]", "Other : Topic"],
  ["let f m = match m with | ‸Other why -> why | Angry -> 0 end", "Other : Text -> Mood"],
  ["let a = Topic.‸Other", "Other : Topic"],
  ["let a = ‸Topic.Other", "type Topic = Billing | Other"],
  ["let f t = match t with | ‸Mood.Other _ -> 1 | _ -> 0 end", "type Mood = Angry | Other Text"],
  ["type Size = Big | ‸Other Num\ntype Last = | Other", "Other : Num -> Size"],
  ["let f (t : ‸Tree) = t", "type Tree = Node [Tree]"],
  ["let f r = {r with ‸size = 1}", "size : Num"],
  ["let f {‸size} = size + 1", "size : Num"],
])("a hover in %s", (marked, signature) => {
  expect(hover(marked).signature()).toBe(signature);
});

test("a field's hover has its doc", () => {
  expect(hover("let f (t : Ticket) = t.‸body").doc).toBe("What the customer wrote.");
});

test.each([
  ["let a = Mood.‸", ["Angry", "Other"]],
  ["let f t = match t with | Topic.Ot‸", ["Billing", "Other"]],
  ["let f (t : Ticket) = {t with ‸", ["body", "id"]],
  ["let f (t : Ticket) = {t with body = 1, ‸}", ["id"]],
  ["let f row = {‸", ["body", "id", "row"]],
  ["let f {‸", ["body", "id"]],
])("the completions in %s", (marked, names) => {
  expect(offered(marked)).toEqual(names);
});

test("a field's constraints are offered among the options of `M`, and only there", () => {
  expect(offered("let a = M {label = {‸")).toContain("oneOf");
  expect(offered("let a = {label = {‸")).not.toContain("oneOf");
});
