import { expect, test } from "vitest";
import { Entries } from "../../../src/tools/repl/entries.js";

function entriesOf(text, isTyped) {
  const entries = new Entries();
  return [...text.split("\n").flatMap((line) => entries.add(line, isTyped)), ...(isTyped ? [] : entries.end())];
}

test.each([
  ["a list with its items at the margin", "[\n{a = 1},\n{a = 2}\n]"],
  ["brackets in text and comments", '"(" ++ -- [\n"\\" {{"["}}"'],
  ["a long text with quotes, brackets and holes", '"""\n" ) \n{{ {a =\n1}.a }}\nlet x\n"""'],
  ["a local definition", "let a = 1 in\nlet b = 2 in\na + b"],
  ["a match", "match 1 with\n| _ -> 2\nend"],
  ["a command's expression", ":plan f\n  |> g"],
  ["a definition and its doc", "--| Doc.\nlet a = 1"],
])("in a script, %s is one entry", (_, entry) => {
  expect(entriesOf(`0\n${entry}\n9`, false)).toEqual(["0", entry, "9"]);
});

test.each(["1 )", '"open', "(1 ;", ":load it's (a file"])("%s is entered at once, and leaves nothing open", (line) => {
  expect(entriesOf(`${line}\n9`, true)).toEqual([line, "9"]);
});
