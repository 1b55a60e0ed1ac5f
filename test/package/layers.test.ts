import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path/posix";
import { expect, test } from "vitest";

/** A folder may import only from those before it. */
const FOLDERS = `base/diagnostics base/statistics base/model base/text base/vectors base/learning
  grammar language/syntax language/types language/termination language/format language/compile
  machine/values machine/replies machine/step machine/primitives machine/program machine/trace
  plan run models sql files session ask measure index
  tools/editor tools/lsp tools/mcp tools/repl tools/cli`.split(/\s+/);

const rankOf = (path) => FOLDERS.findIndex((folder) => new RegExp(`^(src/)?${folder}[/.]`).test(path));

const imports = ["src", "grammar"]
  .flatMap((root) => readdirSync(root, { recursive: true }).map((path) => `${root}/${path.replaceAll("\\", "/")}`))
  .filter((path) => path.endsWith(".ts"))
  .flatMap((path) =>
    [...readFileSync(path, "utf8").matchAll(/(?:from |import\()"([^"\s]+)"/g)].map(([, target]) => ({ path, target })),
  );

test("every file is in a known folder", () => {
  expect(imports.filter(({ path }) => rankOf(path) < 0)).toEqual([]);
});

test("a folder imports only from the folders before it", () => {
  const backwards = imports.filter(
    ({ path, target }) => target.startsWith(".") && rankOf(join(dirname(path), target)) > rankOf(path),
  );
  expect(backwards).toEqual([]);
});

test("the core can reach no file, network or process", () => {
  const doesIo = /^(node:(fs|http|https|net|child_process|process)|openai|undici)/;
  const isPure = (path) => rankOf(path) < FOLDERS.indexOf("run");
  expect(imports.filter(({ path, target }) => isPure(path) && doesIo.test(target))).toEqual([]);
});
