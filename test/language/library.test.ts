import { describe, expect, test } from "vitest";
import { packageFile } from "../../src/files/package-files.js";
import { parseModule, sourceFile } from "../../src/language/syntax/parse.js";
import { right, valueOf } from "../support/language.js";
import { standardLibrary } from "../../src/session/standard-library.js";

const { sections, primitives, definitions } = standardLibrary();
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

test.each([...sections.keys()])("%s, read an entry at a time, has just what the whole file has", (section) => {
  const path = `stdlib/${section}.lam`;
  const { declarations } = right(parseModule(sourceFile(path, packageFile(path))));
  const written = declarations
    .filter(({ kind }) => kind !== "type")
    .map(({ binding: { target }, doc }) => [target.name, doc, target.span.start]);
  const loaded = definitions.filter(({ span }) => span.file.path === path);
  expect(loaded.map(({ name, doc, span }) => [name, doc, span.start])).toEqual(written);
});
