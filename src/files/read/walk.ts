import { readdir } from "node:fs/promises";
import { basename, join, sep } from "node:path";
import picomatch from "picomatch";
import { isIgnored, rulesAbove, rulesWithin, type Rules } from "./git-ignore.js";
import { unreadable, type Reading, type Reason } from "./reading.js";
import { isCredentialFile } from "./secrets.js";

/** A path as the user would write it, and the same with its links resolved. */
export interface Place {
  readonly path: string;
  readonly real: string;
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
    const rules = await rulesWithin(folder.real, outer, mayRead);
    for (const entry of entries) {
      const { name } = entry;
      const place = { path: join(folder.path, name), real: join(folder.real, name) };
      const isMatch = takesAll || matches([...below, name].join("/"));
      const mayHoldMatch = entry.isDirectory() && (isDeep || below.length + 1 < segments.length);
      if ((!isMatch && !mayHoldMatch) || name === ".git" || name === ".gitignore" || isExcluded(place.path)) continue;
      const reason = ((): Reason | undefined => {
        // Hidden files hold keys and passwords, and what is read may be sent to a model.
        if (name.startsWith(".") && !dotted.some((isAsked) => isAsked(name))) return "hidden";
        // Office keeps such a file beside each one that is open.
        if (name.startsWith("~$")) return "hidden";
        // What a glob without ** matches is as good as named, as it would be had the shell expanded it.
        if ((isDeep || takesAll) && isIgnored(place.real, entry.isDirectory(), rules)) return "ignored";
        if (entry.isFile() && [place.path, place.real].some(isCredentialFile)) return "credential";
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
