import { realpathSync, symlinkSync, truncateSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith } from "../../support/command.js";
import { errorsFrom, PATHS, read, ROWS, TEXT, valueFrom } from "./reading.js";

const BINARY = Uint8Array.from({ length: 512 }, (_, at) => at % 256);
const named = (...paths) => Object.fromEntries(paths.map((path) => [path, `text of ${path}`]));

describe("bytes become text", () => {
  test("a byte-order mark, line ends and loose accents make no difference", async () => {
    expect(await valueFrom(TEXT, { "a.txt": "\uFEFFcafe\u0301\r\ntwo\rthree\n" })).toBe("café\ntwo\nthree\n");
  });

  test("bad bytes are an error that names the line, and --encoding is the cure", async () => {
    const files = { "a.txt": Uint8Array.from([0x61, 0x0a, 0x93, 0xe9, 0x80, 0x94]) };
    expect(await errorsFrom(TEXT, files)).toEqual(["a.txt:2 has bytes that are not UTF-8"]);
    expect(await valueFrom(TEXT, files, { encoding: "windows-1252" })).toBe("a\n“é€”");
    expect(await errorsFrom(TEXT, files, { encoding: "utf-9" })).toEqual(["there is no encoding `utf-9`"]);
  });

  test("UTF-16 is never read as garbled text", async () => {
    const files = { "a.txt": Buffer.from("plain words", "utf16le") };
    expect((await read(TEXT, files)).diagnostics[0].hint).toContain("--encoding 'a.txt=utf-16le'");
    expect(await valueFrom(TEXT, files, { encoding: "utf-16le" })).toBe("plain words");
  });

  test.each([
    ["a.txt", Buffer.from("\uFEFFcafé €5", "utf16le")],
    ["a.txt", Buffer.from("\uFEFFcafé €5", "utf16le").swap16()],
    ["a.txt", Buffer.from("\uFEFFcafé €5")],
    ["a.html", Buffer.from('<meta charset="iso-8859-1">caf\xE9 \x805', "latin1")],
    ["a.html", Buffer.from('<meta http-equiv=content-type content="text/html; charset=utf-8">café €5')],
  ])("%s is read in the encoding that it declares, whatever the others are in (%#)", async (path, bytes) => {
    for (const encoding of [undefined, "shift_jis"])
      expect((await valueFrom(TEXT, { [path]: bytes }, { encoding })).trim()).toBe("café €5");
  });

  test("an encoding can be given for some files, and the hint names the one file", async () => {
    const files = { "a.txt": "é", "b.txt": Uint8Array.from([0xe9]), "old/c.txt": Uint8Array.from([0x93, 0xfa]) };
    const options = { sources: ["."], encoding: ["**/old/*.txt=shift_jis"] };
    expect((await read(TEXT, files, options)).diagnostics[0].hint).toContain("`--encoding 'b.txt=windows-1252'`");
    options.encoding.push("b.txt=windows-1252");
    expect(await valueFrom(TEXT, files, options)).toBe("é\né\n日");
  });

  test("a file that was cut off inside a character is an error", async () => {
    expect(await errorsFrom(TEXT, { "a.txt": Buffer.from("a€").subarray(0, 3) })).toHaveLength(1);
  });
});

describe("several files", () => {
  test("are joined in path order, each once and on a line of its own", async () => {
    const files = { "part10.txt": "ten", "part2.txt": "two\n", "part1.txt": "one" };
    expect(await valueFrom(TEXT, files, { sources: ["part10.txt", "."] })).toBe("one\ntwo\nten");
  });

  test("any slice knows its file and line", async () => {
    const program = "let main doc = lines doc |> filterMap origin |> map (λo. (o.file, o.line))";
    expect(await valueFrom(program, { "a.txt": "one\n\nthree", "b.txt": "first" })).toEqual([
      ["a.txt", 1],
      ["a.txt", 2],
      ["a.txt", 3],
      ["b.txt", 1],
    ]);
  });

  test("a named file that is missing or binary is an error", async () => {
    expect(await errorsFrom(TEXT, {}, { sources: ["a.txt"] })).toEqual([
      "cannot read a.txt: there is no such file or folder",
    ]);
    expect((await read(TEXT, { "a.ods": BINARY })).diagnostics).toMatchObject([
      { message: "a.ods is binary, not text", hint: "save it as .xlsx or as CSV UTF-8" },
    ]);
  });

  test("--input-format overrides the extension", async () => {
    expect(await valueFrom(TEXT, { "a.html": "<p>x</p>" }, { format: "text" })).toBe("<p>x</p>");
    expect(await valueFrom(ROWS, { "a.dat": "a,b\n1,2" }, { format: "csv" })).toEqual([{ a: "1", b: "2" }]);
    expect(await errorsFrom(TEXT, { "a.txt": "x" }, { format: "xls" })).toEqual(["there is no input format `xls`"]);
  });
});

describe("a folder", () => {
  const REPOSITORY = {
    ...named(
      ".git/HEAD",
      ".env",
      ".notes",
      "a.log",
      "build/out.txt",
      "src/a.txt",
      "src/b.log",
      "src/keep.log",
      "src/gen/c.txt",
    ),
    ".gitignore": "*.log\r\nbuild/\n",
    "src/.gitignore": "!keep.log\n/gen\n",
    "~$a.docx": "x",
    "logo.png": BINARY,
    "empty.txt": " \n",
  };

  test("obeys nested .gitignore files, and lists all that it did not read", async () => {
    const { value, warnings } = await read(PATHS, REPOSITORY, { sources: ["."] });
    expect(value).toEqual(["src/a.txt", "src/keep.log"]);
    expect(warnings).toEqual([
      "not read (hidden): .env, .notes, ~$a.docx",
      "not read (ignored by git): a.log, build/, src/b.log, src/gen/",
      "not read (binary): logo.png",
      "not read (no usable text): empty.txt",
    ]);
  });

  test.each([
    [["src"], ["src/a.txt", "src/keep.log"]],
    [["build"], ["build/out.txt"]],
    [
      ["a.log", ".env"],
      [".env", "a.log"],
    ],
    [["*.log"], ["a.log"]],
    [["**/*.log"], ["src/keep.log"]],
    [["*/*.{txt,md}"], ["build/out.txt", "src/a.txt"]],
    [["s*"], ["src/a.txt", "src/keep.log"]],
    [[".n*"], [".notes"]],
    [["src", "!*.log"], ["src/a.txt"]],
    [[".", "build", "!src"], ["build/out.txt"]],
  ])("%j reads %j", async (sources, paths) => {
    expect(await valueFrom(PATHS, REPOSITORY, { sources })).toEqual(paths);
  });

  test("a name with brackets is a name, not a glob", async () => {
    const files = named("[id].txt", "i.txt", "notes (copy)/a.txt");
    expect(await valueFrom(PATHS, files, { sources: ["[id].txt", "notes (copy)/*.txt"] })).toEqual([
      "[id].txt",
      "notes (copy)/a.txt",
    ]);
  });

  test("a glob that matches nothing is an error", async () => {
    expect(await errorsFrom(PATHS, REPOSITORY, { sources: ["src", "*.pdf"] })).toEqual(["no file matches *.pdf"]);
  });

  test("gives the rows of its tables, and lists its other files", async () => {
    const { value, warnings } = await read(ROWS, { "a.csv": "x\n1", "README.md": "notes" }, { sources: ["."] });
    expect([value, warnings]).toEqual([[{ x: "1" }], ["not read (not a table): README.md"]]);
  });
});

describe("confined reading", () => {
  function confined() {
    const files = {
      ...named("in/a.txt", "in/sub/b.txt", "out/secret.txt", "out/deep/c.txt", ".git/HEAD"),
      ".gitignore": "a.txt",
    };
    const folder = realpathSync(folderWith(files));
    symlinkSync(join(folder, "out/secret.txt"), join(folder, "in/link.txt"));
    symlinkSync(join(folder, "out/deep"), join(folder, "in/door"));
    symlinkSync(join(folder, "in"), join(folder, "in/sub/loop"));
    const asked: string[] = [];
    const mayRead = (real) => (asked.push(relative(folder, real)), /^in($|\/)/.test(relative(folder, real)));
    return { folder, mayRead, asked };
  }

  test("a walk asks about each folder and file, follows no link, and reads no rules from outside", async () => {
    const { asked, ...options } = confined();
    const { value, warnings } = await read(PATHS, {}, { sources: ["in"], ...options });
    expect(value).toEqual(["in/a.txt", "in/sub/b.txt"]);
    expect(warnings).toEqual(["not read (symbolic link): in/door, in/link.txt, in/sub/loop"]);
    expect(asked).toEqual(expect.arrayContaining(["in", "in/a.txt", "in/sub", "in/sub/b.txt"]));
  });

  test.each([
    "out/secret.txt",
    "out/absent.txt",
    "in/link.txt",
    "in/door",
    "in/door/c.txt",
    "in/door/*",
    "*/*.txt",
    "-",
  ])("%s is refused", async (source) => {
    const { diagnostics } = await read(TEXT, {}, { sources: [source], ...confined() });
    expect(diagnostics.map(({ code }) => code)).toEqual(["input/forbidden"]);
  });

  test("with no confinement, a link that is named is read", async () => {
    const { folder } = confined();
    expect(await valueFrom(TEXT, {}, { sources: ["in/link.txt"], folder })).toBe("text of out/secret.txt");
  });
});

describe("limits", () => {
  test.each([
    [TEXT, "a.txt", 401e6, "a.txt is over the limit of 400 MB"],
    [ROWS, "a.csv", 101e6, "a.csv is over the limit of 100 MB"],
    [TEXT, "a.html", 51e6, "a.html is over the limit of 50 MB"],
  ])("%s refuses a huge %s by its size alone", async (program, path, size, message) => {
    const folder = folderWith({ [path]: "x".repeat(10_000) });
    truncateSync(join(folder, path), size);
    expect(await errorsFrom(program, {}, { sources: [path], folder })).toEqual([message]);
  });

  test("a huge binary in a folder does not count", async () => {
    const folder = folderWith({ "a.txt": "x", "film.mp4": "" });
    truncateSync(join(folder, "film.mp4"), 500e6);
    expect(await valueFrom(PATHS, {}, { sources: ["."], folder })).toEqual(["a.txt"]);
  });

  test("an interrupt stops the reading", async () => {
    const { diagnostics } = await read(TEXT, { "a.txt": "x" }, { signal: AbortSignal.abort() });
    expect(diagnostics.map(({ code }) => code)).toEqual(["model/interrupted"]);
  });
});
