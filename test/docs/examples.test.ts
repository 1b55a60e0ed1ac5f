import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, normalize } from "node:path";
import { fileURLToPath } from "node:url";
import * as E from "fp-ts/lib/Either.js";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { readSource } from "../../src/files/source-files.js";
import { compile } from "../../src/language/compile/compile.js";
import { showValue } from "../../src/machine/trace/show-value.js";
import { sourceFile } from "../../src/language/syntax/parse.js";
import { evaluateJob, jobOf, rendered, right } from "../support/language.js";
import { standardLibrary } from "../../src/session/standard-library.js";

// A `lam` block must pass `check` with no warning, and a last line `-- gives VALUE` must be what its `main` gives.
// A `lam refused` block must be refused: with the error in the next block, or else for more than its syntax.
// A block that starts with `-- name.lam` can be imported by the other blocks of its page.

const root = fileURLToPath(new URL("../..", import.meta.url));
const pages = ["README.md", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)].filter(
  (page) => page.endsWith(".md") && existsSync(join(root, page)),
);

const blocks = pages.flatMap((page) => {
  const fences = new MarkdownIt()
    .parse(readFileSync(join(root, page), "utf8"), {})
    .filter(({ type }) => type === "fence");
  return fences
    .map(({ info, content, map }, at) => ({
      place: `${page}:${map[0] + 1}`,
      info,
      content,
      fences,
      next: fences[at + 1],
    }))
    .filter(({ info }) => /^lam\b/.test(info));
});

function compiled({ content, fences }) {
  const found = (path, text) => ({ identity: path, file: sourceFile(path, text) });
  return compile(
    found("main.lam", content),
    (path, importer) => {
      const shown = fences.find((fence) => fence.content.startsWith(`-- ${normalize(path)}\n`));
      if (shown) return E.right(found(path, shown.content));
      return readSource(join(importer.path.startsWith(root) ? join(importer.path, "..") : root, path));
    },
    standardLibrary(),
  );
}

test("the docs have programs of both kinds, and no other", () => {
  expect(new Set(blocks.map(({ info }) => info))).toEqual(new Set(["lam", "lam refused"]));
});

test.for(blocks.filter(({ info }) => info === "lam"))("the program at $place is sound", (block) => {
  expect(rendered(E.toUnion(compiled(block)).diagnostics)).toBe("");
  const value = /^-- gives (.*)\n$/m.exec(block.content)?.[1];
  if (value !== undefined) expect(showValue(right(evaluateJob(jobOf(block.content))))).toBe(value);
});

test.for(blocks.filter(({ info }) => info === "lam refused"))("the program at $place is refused", (block) => {
  const errors = rendered(compiled(block).left?.diagnostics ?? []);
  const shown = /^error\[.*/m.exec(block.next?.info.startsWith("lam") ? "" : (block.next?.content ?? ""))?.[0];
  if (shown === undefined) expect(errors).toMatch(/^error\[(?!syntax)/m);
  else expect(errors.split("\n")).toContain(shown);
});
