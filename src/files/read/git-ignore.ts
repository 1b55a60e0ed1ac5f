import { execFile } from "node:child_process";
import { lstat, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, relative, resolve, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { unreadable } from "./reading.js";

/** One file of patterns. Lists of them start with the one that has the last word: the innermost .gitignore. */
export interface Rules {
  readonly folder: string;
  readonly patterns: Ignore;
  readonly ignoresCase: boolean;
}

type MayRead = (real: string) => boolean;

export function isIgnored(real: string, isFolder: boolean, rules: readonly Rules[]): boolean {
  for (const { folder, patterns } of rules) {
    const { ignored, unignored } = patterns.test(relative(folder, real).replaceAll(sep, "/") + (isFolder ? "/" : ""));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The rules that hold inside a folder, given those that hold around it. */
export async function rulesWithin(
  folder: string,
  outer: readonly Rules[],
  mayRead: MayRead,
): Promise<readonly Rules[]> {
  const around = (await isRepository(folder)) ? [...(await repositoryRules(folder)), ...outer] : outer;
  const file = join(folder, ".gitignore");
  // Like git, this does not follow a .gitignore that is a link.
  if (!(await lstat(file).catch(() => undefined))?.isFile() || !mayRead(file)) return around;
  return [rulesOf(folder, await textIfThere(file), around[0]?.ignoresCase ?? false), ...around];
}

/** The rules between a folder and the top of its repository. Outside a repository there are none. */
export async function rulesAbove(start: string, mayRead: MayRead): Promise<readonly Rules[]> {
  const folders: string[] = [];
  for (let folder = start; !(await isRepository(folder));) {
    if (dirname(folder) === folder) return [];
    folder = dirname(folder);
    if (!mayRead(folder)) break;
    folders.unshift(folder);
  }
  let rules: readonly Rules[] = [];
  for (const folder of folders) rules = await rulesWithin(folder, rules, mayRead);
  return rules;
}

async function isRepository(folder: string): Promise<boolean> {
  return (await lstat(join(folder, ".git")).catch(() => undefined)) !== undefined;
}

/** The repository's own info/exclude, and the user's list for every repository. */
async function repositoryRules(top: string): Promise<Rules[]> {
  // In a worktree or a submodule, .git is a file that names the real folder.
  const own = resolve(top, /^gitdir: (.*\S)/.exec(await textIfThere(join(top, ".git")))?.[1] ?? ".git");
  const common = resolve(own, (await textIfThere(join(own, "commondir"))).trim());
  const [excludes, ignoresCase] = await Promise.all([
    setting(top, "path", "core.excludesFile"),
    setting(top, "bool", "core.ignoreCase"),
  ]);
  const usual = join(process.env["XDG_CONFIG_HOME"] || join(homedir(), ".config"), "git", "ignore");
  const texts = await Promise.all([join(common, "info", "exclude"), resolve(top, excludes || usual)].map(textIfThere));
  return texts.map((text) => rulesOf(top, text, ignoresCase === "true"));
}

/** Only git knows all the files that its settings come from. Empty if there is no such setting, or no git. */
function setting(top: string, type: string, name: string): Promise<string> {
  return new Promise((done) => {
    execFile("git", ["-C", top, "config", `--type=${type}`, "--get", name], (_, output) => done(output.trim()));
  });
}

function rulesOf(folder: string, text: string, ignoresCase: boolean): Rules {
  return { folder, ignoresCase, patterns: ignore({ ignorecase: ignoresCase, allowRelativePaths: true }).add(text) };
}

async function textIfThere(file: string): Promise<string> {
  return readFile(file, "utf8").catch((thrown: NodeJS.ErrnoException) =>
    ["ENOENT", "ENOTDIR", "EISDIR"].includes(thrown.code ?? "") ? "" : Promise.reject(unreadable(file, thrown)),
  );
}
