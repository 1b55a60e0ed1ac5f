import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path/posix";
import { expect, test } from "vitest";

/** A room may import only from those before it. */
const ROOMS = `package-files diagnostics model grammar syntax text types termination values replies machine primitives
  compiler bound planner trace runtime backends input output api index format lsp report worker mcp repl cli`.split(
  /\s+/,
);

const PURE = ROOMS.slice(ROOMS.indexOf("diagnostics"), ROOMS.indexOf("runtime"));

const roomOf = (path) => path.replace(/^src\//, "").split(/[/.]/)[0];

const imports = ["src", "grammar"]
  .flatMap((root) => readdirSync(root, { recursive: true }).map((path) => `${root}/${path.replaceAll("\\", "/")}`))
  .filter((path) => path.endsWith(".ts"))
  .flatMap((path) =>
    [...readFileSync(path, "utf8").matchAll(/(?:from |import\()"([^"\s]+)"/g)].map(([, target]) => ({ path, target })),
  );

test("every file is in a known room", () => {
  expect([...new Set(imports.map(({ path }) => roomOf(path)))].filter((room) => !ROOMS.includes(room))).toEqual([]);
});

test("a room imports only from the rooms before it", () => {
  const backwards = imports.filter(
    ({ path, target }) =>
      target.startsWith(".") && ROOMS.indexOf(roomOf(join(dirname(path), target))) > ROOMS.indexOf(roomOf(path)),
  );
  expect(backwards).toEqual([]);
});

test("the core can reach no file, network or process", () => {
  const doesIo = /^(node:(fs|http|https|net|child_process|process)|openai|undici)/;
  expect(imports.filter(({ path, target }) => PURE.includes(roomOf(path)) && doesIo.test(target))).toEqual([]);
});
