import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isDynamicPattern } from "globby";
import { parseProgram } from "../../../grammar/parse.js";
import * as T from "../../../grammar/tokens.js";
import { namedSource } from "../../session/given-input.js";
import { LamrunError } from "../../session/errors.js";
import { error } from "../../base/diagnostics/diagnostic.js";
import { didYouMean } from "../../base/diagnostics/wording.js";
import { constructorsIn, RESERVED, typesIn, valuesIn } from "../editor/meaning.js";
import { isExpression } from "./entries.js";
import type { Repl } from "./repl.js";

interface Command {
  readonly takes: "EXPR" | "NAME" | "FILE" | "PATH…" | "NAME=VALUE" | "";
  readonly doc: string;
  readonly perform: (repl: Repl, argument: string) => void | Promise<void>;
}

const command = (takes: Command["takes"], doc: string, perform: Command["perform"]): Command => ({
  takes,
  doc,
  perform,
});

export const COMMANDS: ReadonlyMap<string, Command> = new Map([
  [":type", command("EXPR", "its type; runs nothing", (repl, text) => repl.showType(text))],
  [":doc", command("NAME", "the type and doc of a name", showDoc)],
  [
    ":load",
    command("FILE", "a program's definitions; load it again after an edit", (repl, path) => repl.load(pathOf(path))),
  ],
  [
    ":input",
    command(
      "PATH…",
      "the files, folders or globs that `input` stands for; NAME=PATH gives them another name",
      setInput,
    ),
  ],
  [":arg", command("NAME=VALUE", "set a param", setArgument)],
  [":plan", command("EXPR", "its calls, tokens and cost; asks the model nothing", (repl, text) => repl.plan(text))],
  [":trace", command("EXPR", "run it, and show each reduction", (repl, text) => repl.trace(text))],
  [":print", command("EXPR", "its whole value, as `lamrun run` prints it", (repl, text) => repl.print(text))],
  [":help", command("", "this list", showHelp)],
  [":quit", command("", "leave, as Ctrl-D does", () => undefined)],
]);

const SHORT_NAMES = new Map(
  Object.entries({ ":t": ":type", ":l": ":load", ":q": ":quit", ":h": ":help", ":?": ":help" }),
);

export function commandIn(entry: string): { readonly name: string; readonly argument: string } | undefined {
  const [, name, argument = ""] = /^\s*(:\S*)\s*(.*)$/s.exec(entry) ?? [];
  return name === undefined ? undefined : { name: SHORT_NAMES.get(name) ?? name, argument };
}

/** Carries out one entry: a command, an expression or definitions. */
export async function enter(repl: Repl, entry: string): Promise<void> {
  const written = commandIn(entry);
  if (written === undefined) return isExpression(entry) ? repl.evaluate(entry) : repl.define(entry);
  const { name, argument } = written;
  const { takes, perform } =
    COMMANDS.get(name) ??
    refuse(`there is no command ${name}`, didYouMean(name, COMMANDS.keys()) ?? ":help lists them");
  if ((takes === "") !== (argument === "")) refuse(`write \`${`${name} ${takes}`.trim()}\``);
  return perform(repl, argument);
}

function refuse(message: string, hint?: string): never {
  throw new LamrunError([error("input/usage", message, { hint })]);
}

function showHelp({ screen }: Repl): void {
  screen.line("Enter an expression, or a `let`, `type`, `param` or `import`. `it` is the last value.");
  screen.line("An unfinished line goes on below, until a blank one. Tab completes, and Ctrl-C stops a run.\n");
  for (const [name, { takes, doc }] of COMMANDS) screen.line(`  ${`${name} ${takes}`.padEnd(17)}${doc}`);
}

function showDoc({ definitions, screen }: Repl, name: string): void {
  const { scope } = definitions.library();
  const all = [...RESERVED.values(), ...valuesIn(scope), ...typesIn(scope), ...constructorsIn(scope)];
  const meanings = all.filter((meaning) => meaning.name === name);
  const names = all.map((meaning) => meaning.name);
  if (meanings.length === 0) refuse(`\`${name}\` is not defined`, didYouMean(name, names));
  for (const { signature, doc } of meanings) screen.line(`${signature()}\n${doc.replace(/^(?=.)/gm, "  ")}`.trimEnd());
}

/** There is no shell here to take off quotes, or to know `~`. */
export function pathOf(written: string): string {
  return written.replace(/^(["'])(.*)\1$/, "$2").replace(/^~(?=[/\\]|$)/, homedir);
}

function setInput(repl: Repl, written: string): void {
  const words = existsSync(pathOf(written))
    ? [written]
    : (written.match(/(?:[^\s"'=]+=)?(?:"[^"]*"|'[^']*')|\S+/g) ?? []);
  const plain = (word: string): string => {
    const named = namedSource(word, isName);
    return named ? `${named.name}=${pathOf(named.path)}` : pathOf(word);
  };
  useInput(repl, words.map(plain));
}

/** The files are read only when `input` is used, since its type says how. A wrong path is told now. */
export function useInput(repl: Repl, written: readonly string[]): void {
  const sources = written.map((one) => namedSource(one, isName) ?? { name: "input", path: one });
  const paths = sources.map(({ path }) => path);
  if (paths.includes("-")) refuse("standard input cannot be the input, because the entries come from it");
  const missing = paths.find((path) => !existsSync(path) && !isDynamicPattern(path));
  if (missing !== undefined) refuse(`there is no file or folder ${missing}`);
  const pathsOf = (input: string): string[] => paths.filter((_, at) => sources[at]?.name === input);
  repl.setInputs(new Map(sources.map(({ name }) => [name, pathsOf(name)])));
}

function isName(word: string): boolean {
  const [token] = parseProgram(word).tokens;
  return token?.tokenType === T.Name && token.image === word;
}

function setArgument(repl: Repl, written: string): void {
  const [, name, value = ""] = /^([^=\s]+)\s*=\s*(.*)$/s.exec(written) ?? [];
  // At a shell the quotes around a value would have been taken off.
  repl.setArgument(name ?? refuse("write `:arg NAME=VALUE`"), value.replace(/^"([^"]*)"$/, "$1"));
}
