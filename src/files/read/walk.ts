import { lstat, readdir, readFile } from "node:fs/promises";
import { basename, dirname, join, relative, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import picomatch from "picomatch";
import { unreadable, type Reading, type Reason } from "./reading.js";

/** A path as the user would write it, and the same with its links resolved. */
export interface Place {
  readonly path: string;
  readonly real: string;
}

/** One .gitignore. Lists of them are innermost first, since the innermost has the last word. */
interface Rules {
  readonly folder: string;
  readonly patterns: Ignore;
}

export interface Walk {
  readonly reading: Reading;
  readonly isExcluded: (path: string) => boolean;
  readonly found: (file: Place) => Promise<void>;
}

/** The folder in which a glob starts, and the pattern below it. */
export function globParts(source: string): { readonly base: string; readonly glob: string } | undefined {
  const segments = slashed(source).split("/");
  const firstWith = (marks: RegExp): number => segments.findIndex((segment) => marks.test(segment));
  // Brackets are common in the names of folders, so they start a glob only when nothing else does.
  const start = firstWith(/[*?{]/) < 0 ? firstWith(/\[.+\]/) : firstWith(/[*?{]/);
  if (start < 0) return undefined;
  return { base: start === 0 ? "." : segments.slice(0, start).join("/") || "/", glob: segments.slice(start).join("/") };
}

/** picomatch would take parentheses for a group. */
function matcher(glob: string): (path: string) => boolean {
  return picomatch(glob.replace(/[()|]/g, "[$&]"), { dot: true });
}

/** A pattern with no slash matches a name at any depth. */
export function excluder(patterns: readonly string[]): (path: string) => boolean {
  const plain = patterns.map((pattern) => slashed(pattern).replace(/\/$/, ""));
  const matchers = plain.flatMap((pattern) => [pattern, `${pattern}/**`]).map(matcher);
  return (path) => {
    const whole = slashed(path).replace(/^\.\//, "");
    return matchers.some((matches) => matches(whole) || matches(basename(path)));
  };
}

/** Finds the files under `root`, or those that match `glob`. No link is followed, so the walk cannot leave `root`. */
export async function walk(root: Place, glob: string | undefined, { reading, isExcluded, found }: Walk): Promise<void> {
  const isDeep = glob?.includes("**") ?? true;
  const segments = glob?.split("/") ?? [];
  const matches = glob === undefined ? () => true : matcher(glob);
  const dotted = segments.filter((part) => /(^|[{,])\./.test(part)).map(matcher);
  const mayRead = reading.options.mayRead ?? (() => true);

  const visit = async (folder: Place, below: string[], outer: readonly Rules[], takesAll: boolean): Promise<void> => {
    reading.stopIfInterrupted();
    const entries = await readdir(folder.real, { withFileTypes: true }).catch((thrown: unknown) => {
      throw unreadable(folder.path, thrown);
    });
    const rules = [...(await rulesIn(folder.real, mayRead)), ...outer];
    for (const entry of entries) {
      const { name } = entry;
      const place = { path: join(folder.path, name), real: join(folder.real, name) };
      const isMatch = takesAll || matches([...below, name].join("/"));
      const mayHoldMatch = entry.isDirectory() && (isDeep || below.length + 1 < segments.length);
      if ((!isMatch && !mayHoldMatch) || name === ".git" || name === ".gitignore" || isExcluded(place.path)) continue;
      const reason = ((): Reason | undefined => {
        // Hidden files hold keys and passwords, and what is read may be sent to a model.
        if (name.startsWith(".") && !dotted.some((isAsked) => isAsked(name))) return "hidden";
        // What a glob without ** matches is as good as named, as it would be had the shell expanded it.
        if ((isDeep || takesAll) && isIgnored(place.real, entry.isDirectory(), rules)) return "ignored";
        if (entry.isSymbolicLink()) return "link";
        if (!entry.isDirectory() && !entry.isFile()) return "special";
        return mayRead(place.real) ? undefined : "forbidden";
      })();
      if (reason !== undefined) reading.skip(entry.isDirectory() ? place.path + sep : place.path, reason);
      else if (entry.isDirectory()) await visit(place, [...below, name], heeded(place.real, rules), isMatch);
      else await found(place);
    }
  };
  await visit(root, [], heeded(root.real, await rulesAbove(root.real, mayRead)), glob === undefined);
}

function slashed(path: string): string {
  return path.replaceAll(sep, "/");
}

/** A folder that is entered although it is ignored was asked for, so the rules around it no longer count. */
function heeded(folder: string, rules: readonly Rules[]): readonly Rules[] {
  return isIgnored(folder, true, rules) ? [] : rules;
}

function isIgnored(real: string, isFolder: boolean, rules: readonly Rules[]): boolean {
  for (const { folder, patterns } of rules) {
    const { ignored, unignored } = patterns.test(slashed(relative(folder, real)) + (isFolder ? "/" : ""));
    if (ignored || unignored) return ignored;
  }
  return false;
}

async function rulesIn(folder: string, mayRead: (real: string) => boolean): Promise<Rules[]> {
  const file = join(folder, ".gitignore");
  // Like git, this does not follow a .gitignore that is a link.
  if (!(await lstat(file).catch(() => undefined))?.isFile() || !mayRead(file)) return [];
  const text = await readFile(file, "utf8").catch((thrown: unknown) => {
    throw unreadable(file, thrown);
  });
  return [{ folder, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }];
}

/** The rules between a folder and the top of its repository. Outside a repository there are none. */
async function rulesAbove(start: string, mayRead: (real: string) => boolean): Promise<Rules[]> {
  const folders: string[] = [];
  for (let folder = start; !(await lstat(join(folder, ".git")).catch(() => undefined));) {
    if (dirname(folder) === folder) return [];
    folder = dirname(folder);
    if (!mayRead(folder)) break;
    folders.push(folder);
  }
  return (await Promise.all(folders.map((folder) => rulesIn(folder, mayRead)))).flat();
}
