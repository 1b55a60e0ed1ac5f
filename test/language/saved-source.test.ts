import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import * as E from "fp-ts/lib/Either.js";
import { expect, onTestFinished, test } from "vitest";
import { readImport, readSource } from "../../src/files/source-files.js";
import { compile } from "../../src/language/compile/compile.js";
import { compileSource, rendered, right, valueOf } from "../support/language.js";
import { standardLibrary } from "../../src/session/standard-library.js";

const CLEAN = `-- A comment.
let café = "é"

let main = """
  one {{café}}

    two
  """
`;

test.each([
  ["as it is", CLEAN],
  ["with a byte order mark", `\uFEFF${CLEAN}`],
  ["with Windows line ends", CLEAN.replaceAll("\n", "\r\n")],
  ["with old Mac line ends", CLEAN.replaceAll("\n", "\r")],
  ["with no last line end", CLEAN.trimEnd()],
  ["with no-break spaces between words", CLEAN.replaceAll(" = ", "\u00A0=\u00A0")],
  ["with spaces at the ends of lines", CLEAN.replaceAll("\n", " \t    \n")],
  ["with a name's accent typed in two ways", CLEAN.replace("café", "cafe\u0301")],
])("a program means the same %s", (_, source) => {
  expect(valueOf(source)).toBe("one é\n\n  two");
});

test("an error has the same line and column whatever the line ends", () => {
  const errorIn = (source) => rendered(compileSource(source).left.diagnostics);
  expect(errorIn("\uFEFFlet a = b\r\nlet c = d\r\n")).toBe(errorIn("let a = b\nlet c = d\n"));
});

test("curly quotes and accents inside text are kept as they were typed", () => {
  expect(valueOf('let main = "“e\u0301” ‘é’\u00A0"')).toBe("“e\u0301” ‘é’\u00A0");
});

test("an invisible character is named", () => {
  expect(rendered(compileSource("let a =\u200B 1").left.diagnostics)).toContain("the invisible character U+200B");
});

test("a control character in the source never reaches the terminal", () => {
  expect(rendered(compileSource('let a = "\u001B[2J" + 1').left.diagnostics)).not.toContain("\u001B");
});

function folderOf(files) {
  const root = mkdtempSync(join(tmpdir(), "lamrun-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

test.each([
  ["Latin-1", Buffer.from(CLEAN, "latin1")],
  ["UTF-16", Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
])("a file saved as %s is refused, with the cure", (_, bytes) => {
  expect(readSource(join(folderOf({ "a.lam": bytes }), "a.lam"))).toEqual(
    E.left("it is not UTF-8 text; save it as UTF-8"),
  );
});

test("an import is found beside the file that names it, and two paths to one file give one module", () => {
  const root = folderOf({
    "main.lam": 'import "lib/a.lam"\nimport "link.lam"\nlet main = a == Yes',
    "lib/a.lam": 'import "./types.lam"\nlet a = Yes',
    "lib/types.lam": "type Answer = Yes | No",
  });
  symlinkSync(join(root, "lib/types.lam"), join(root, "link.lam"));
  const { definitions } = right(compile(readSource(join(root, "main.lam")).right, readImport, standardLibrary()));
  expect(definitions.map(({ name }) => name)).toEqual(["a", "main"]);
});
