import { describe, expect, test } from "vitest";
import { standardLibrary } from "../../src/compiler/library.js";
import { valueOf } from "../support/language.js";

const { sections, primitives } = standardLibrary();
const offered = [...sections.values()].flat();
const examplesOf = (doc) => doc.split("\n").flatMap((line) => (line.startsWith(">") ? [line.slice(1).trim()] : []));

describe.each(offered.map((entry) => [entry.name, entry.doc]))("%s", (name, doc) => {
  test("has a doc line, and an example that uses it", () => {
    expect(
      doc
        .split("\n")
        .filter((line) => !line.startsWith(">"))
        .join(" "),
    ).toMatch(/^\S.*\.$/);
    expect(examplesOf(doc).join("\n")).toMatch(new RegExp(`\\b${name}\\b`));
  });

  test.each(examplesOf(doc))("%s", (example) => {
    expect(valueOf(`let main = ${example}`)).toBe(true);
  });
});

test("the examples of the library's hidden primitives are true too", () => {
  const hidden = [...primitives.values()]
    .filter(({ name }) => name.startsWith("_"))
    .flatMap(({ doc }) => examplesOf(doc));
  expect(hidden.filter((example) => valueOf(`let main = ${example}`) !== true)).toEqual([]);
});

test("no entry hides another", () => {
  const names = offered.map(({ name }) => name);
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});
