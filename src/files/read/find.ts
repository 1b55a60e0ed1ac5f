import { realpath, stat } from "node:fs/promises";
import { basename, dirname, join, resolve, sep } from "node:path";
import { chosenEncodings } from "./encoding.js";
import { LIMITS, tooLarge } from "./limits.js";
import type { InputSource } from "./options.js";
import { refuse, unreadable, type Reading } from "./reading.js";
import { isCredentialFile } from "./secrets.js";
import type { Place } from "./walk.js";
import type { Content, Found } from "./found.js";

/** The files that the sources stand for, each once, in path order. */
export async function findFiles(sources: readonly InputSource[], reading: Reading): Promise<Found[]> {
  // A slip in an option is reported before any wait for standard input.
  chosenEncodings(reading.options.encoding);
  const files = new Map<unknown, Found>();
  const add = (identity: unknown, file: Found): void => {
    if (file.isNamed || !files.has(identity)) files.set(identity, file);
    if (files.size > LIMITS.files) throw tooLarge("the input", LIMITS.files, "files");
  };
  const isExclusion = (source: InputSource): source is `!${string}` => typeof source === "string" && /^!./.test(source);
  const exclusions = sources.filter(isExclusion).map((source) => source.slice(1));
  const isExcluded = exclusions.length === 0 ? () => false : (await import("./walk.js")).excluder(exclusions);

  const addWithin = async (source: string, root: Place, glob?: string): Promise<void> => {
    let count = 0;
    const found = async ({ path, real }: Place): Promise<void> => {
      const { size } = await stat(real).catch((thrown: unknown) => Promise.reject(unreadable(path, thrown)));
      add(real, { path, content: { kind: "file", real, size }, isNamed: false });
      count++;
    };
    await (await import("./walk.js")).walk(root, glob, { reading, isExcluded, found });
    if (count === 0) refuse("input/no-files", glob ? `no file matches ${source}` : `${source} has no file to read`);
  };

  const addPath = async (path: string): Promise<void> => {
    const real = await realPathOf(path);
    const parts = real.exists ? undefined : (await import("./walk.js")).globParts(path);
    const root = parts ? { path: parts.base, real: (await realPathOf(parts.base)).path } : { path, real: real.path };
    // Asked first, so that a refusal does not tell whether the path exists.
    if (reading.options.mayRead?.(root.real) === false)
      refuse("input/forbidden", `${path} is outside the folders that may be read`);
    // Only the path that was approved is opened. But a shell's <(…) has no real path.
    const opened = reading.options.mayRead || real.exists || parts ? root.real : path;
    const stats = await stat(opened).catch((thrown: unknown) => Promise.reject(unreadable(root.path, thrown)));
    if (parts || stats.isDirectory()) return addWithin(path, root, parts?.glob);
    if (isExcluded(path)) return;
    if (reading.options.mayRead && [path, opened].some(isCredentialFile))
      refuse("input/forbidden", `${path} is a credential file, so it may not be read here`);
    const content: Content = stats.isFile()
      ? { kind: "file", real: opened, size: stats.size }
      : { kind: "stream", real: opened };
    add(opened, { path, content, isNamed: true });
  };

  for (const source of sources) {
    if (typeof source !== "string") {
      add(Symbol(), { path: source.path, content: { kind: "held", text: source.text }, isNamed: true });
    } else if (source === "-") {
      if (reading.options.mayRead) refuse("input/forbidden", "standard input may not be read here");
      add(source, { path: "stdin", content: { kind: "stream", real: undefined }, isNamed: true });
    } else if (source === "") refuse("input/unreadable", "the path of an input is empty");
    else if (!isExclusion(source)) await addPath(source);
  }
  if (files.size === 0) refuse("input/no-files", "the program needs an input", "give one with `--input PATH`");
  for (const source of sources)
    if (typeof source === "string") [source, source + sep].forEach((p) => reading.unskip(p));
  return inPathOrder([...files.values()]);
}

/** Resolves the links in as much of a path as exists. */
async function realPathOf(path: string): Promise<{ readonly path: string; readonly exists: boolean }> {
  const real = await realpath(path).catch(() => undefined);
  if (real !== undefined) return { path: real, exists: true };
  const parent = dirname(path);
  // A name that does not resolve must not be left to climb out of its parent's real path.
  const name = basename(path) === ".." ? "…" : basename(path);
  return { path: parent === path ? resolve(path) : join((await realPathOf(parent)).path, name), exists: false };
}

/** The same on every machine, with `part2` before `part10`. */
function inPathOrder(files: readonly Found[]): Found[] {
  const keyOf = (path: string): string => path.replace(/^\.[\\/]/, "").replace(/\d+/g, (n) => n.padStart(20, "0"));
  const compare = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
  return files
    .map((file) => ({ file, key: keyOf(file.path) }))
    .sort((a, b) => compare(a.key, b.key) || compare(a.file.path, b.file.path))
    .map(({ file }) => file);
}
