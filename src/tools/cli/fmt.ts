import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import * as E from "fp-ts/lib/Either.js";
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { reasonOf } from "../../files/source-files.js";
import { writeWhole } from "../../files/write/whole-file.js";
import { error, type Code, type Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { inert } from "../../base/diagnostics/render.js";
import { counted } from "../../base/diagnostics/wording.js";
import { formatSaved } from "../../language/format/saved.js";
import { exitCodeOf } from "./exit.js";
import { say, showDiagnostic } from "./terminal.js";

type Attempt<A> = TE.TaskEither<Diagnostic[], A>;

const STDIN = "-";

/** Formats files, and the `.lam` files in folders. A failure leaves its own file as it is, and the rest go on. */
export async function fmt(paths: readonly string[], { check = false }: { check?: boolean } = {}): Promise<number> {
  let [exitCode, untidy] = [0, 0];
  const report = (diagnostics: readonly Diagnostic[]): [] => {
    for (const diagnostic of diagnostics) {
      showDiagnostic(diagnostic);
      exitCode = Math.max(exitCode, exitCodeOf([diagnostic]));
    }
    return [];
  };
  const files: string[][] = [];
  for (const path of paths.length > 0 ? paths : ["."]) files.push(E.getOrElseW(report)(await filesAt(path)()));
  for (const file of new Set(files.flat())) {
    const changed = await formatFile(file, check)();
    if (E.isLeft(changed)) report(changed.left);
    else if (changed.right && check) untidy++;
  }
  if (untidy === 0) return exitCode;
  say(`${counted(untidy, "file is", "files are")} not formatted; run the command without --check`);
  return Math.max(exitCode, 1);
}

function attempt<A>(code: Code, what: string, work: () => Promise<A>): Attempt<A> {
  return TE.tryCatch(work, (cause) => [error(code, `cannot ${what}: ${reasonOf(cause)}`)]);
}

function filesAt(path: string): Attempt<string[]> {
  if (path === STDIN) return TE.right([path]);
  return attempt("input/unreadable", `format ${path}`, async () => {
    const found = await stat(path);
    if (!found.isDirectory()) {
      // A slip such as `lamrun fmt *` must not touch a note that happens to parse.
      if (found.isFile() && /\.lam$/i.test(path)) return [path];
      throw new Error("it is not a .lam file");
    }
    const { globby } = await import("globby");
    const options = { cwd: path, gitignore: true, followSymbolicLinks: false, ignore: ["**/node_modules"] };
    const inside = await globby("**/*.lam", options);
    if (inside.length === 0) throw new Error("it holds no .lam file");
    return inside.sort().map((file) => join(path, file));
  });
}

/** Gives whether the file was out of style. The names of such files are the command's result. */
function formatFile(path: string, check: boolean): Attempt<boolean> {
  const name = path === STDIN ? "standard input" : path;
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const read = async (): Promise<string> =>
    decoder.decode(await (path === STDIN ? buffer(process.stdin) : readFile(path)));
  return pipe(
    attempt("input/unreadable", `read ${name}`, read),
    TE.bindTo("before"),
    TE.bind("after", ({ before }) => TE.fromEither(formatSaved(name, before))),
    TE.tap(({ before, after }) =>
      check || path === STDIN || after === before
        ? TE.right(undefined)
        : TE.mapLeft(Array.of<Diagnostic>)(writeWhole(path, after)),
    ),
    TE.map(({ before, after }) => {
      if (path === STDIN && !check) process.stdout.write(after);
      else if (after !== before) process.stdout.write(`${inert(name)}\n`);
      return after !== before;
    }),
  );
}
