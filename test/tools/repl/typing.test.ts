import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { folderWith, startLamrun } from "../../support/command.js";
import { numberingModel } from "./model.js";

const [ENTER, TAB, UP, CTRL_C, CTRL_D] = ["\r", "\t", "\u001b[A", "\u0003", "\u0004"];
const pasted = (text) => `\u001b[200~${text.replaceAll("\n", ENTER)}\u001b[201~`;

// Node cannot open a pseudo-terminal, so the command is told that its pipes are one.
const AS_TERMINAL = "--import=data:text/javascript,process.stdin.isTTY=process.stdout.isTTY=true";
const PATIENCE = { timeout: 60_000, interval: 10 };

async function sitDown({ cwd = folderWith(), flags = [] as string[] } = {}) {
  const { child, output, finished } = startLamrun(["repl", ...flags], { cwd, env: { NODE_OPTIONS: AS_TERMINAL } });
  /** Presses keys, and waits for something new to be shown. */
  async function press(keys, expected, stream = "stdout") {
    const from = output[stream].length;
    child.stdin.write(keys);
    await expect.poll(() => stripVTControlCharacters(output[stream].slice(from)), PATIENCE).toMatch(expected);
  }
  await press("", "λ> ");
  return { press, output, leave: () => (child.stdin.write(CTRL_D), finished) };
}

test("a mistake defines nothing, and the sitting goes on", async () => {
  const { press, leave } = await sitDown();
  await press(`let a = 1${ENTER}`, "a : Num = 1");
  await press(`let a = 1 / 0${ENTER}`, "error[run/", "stderr");
  await press(`a${ENTER}`, "1 : Num");
  expect((await leave()).code).toBe(0);
});

test("an unfinished line goes on until a blank one, except inside a long text", async () => {
  const { press } = await sitDown();
  await press(`let n =${ENTER}`, / \| $/);
  await press(`  [1, 2]${ENTER}  |> sum${ENTER}${ENTER}`, "n : Num = 3");
  await press(`"""${ENTER}a${ENTER}${ENTER}b"""${ENTER}${ENTER}`, '"a\\n\\nb" : Text');
  await press(`(1 +${ENTER}${ENTER}`, "error[syntax/", "stderr");
});

test("a pasted pipeline is run whole", async () => {
  const { press, output } = await sitDown();
  await press(pasted("let a = 5\n\n[a, 2]\n|> sum") + ENTER, "7 : Num");
  expect(output.stdout).not.toContain(": [Num]");
});

test("Tab completes names, fields, commands and paths", async () => {
  const { press } = await sitDown({ cwd: folderWith({ "folder/program.lam": "let loaded = {colour = 3}" }) });
  for (const [typed, rest, result] of [
    [":lo", "ad", ""],
    [" fo", "lder/", ""],
    ["pro", "gram.lam", "loaded : "],
    ["1 + loa", "ded", ""],
    [".c", "olour", "4 : Num"],
  ]) {
    await press(typed, typed);
    await press(TAB, rest);
    if (result) await press(ENTER, result);
  }
});

test("history outlasts a sitting", async () => {
  const cwd = folderWith();
  const first = await sitDown({ cwd });
  await first.press(`6 * 7${ENTER}`, "42 : Num");
  await first.leave();
  await (await sitDown({ cwd })).press(UP + ENTER, "42 : Num");
});

test("Ctrl-C drops an unfinished entry, and stops a run or a call, but keeps the definitions", async () => {
  const { flags, requests } = await numberingModel();
  const { press } = await sitDown({ flags });
  await press(`let a = 1${ENTER}`, "a : Num");
  await press(`let a =${ENTER}(2`, "(2");
  await press(CTRL_C, /\^C\nλ> $/);
  await press(`partial let spin = Y (λrec n. rec n) 0${ENTER}`, "rec n) 0");
  await press(CTRL_C, "interrupted", "stderr");
  await press(`M "wait"${ENTER}`, "wait");
  await expect.poll(() => requests.length, PATIENCE).toBe(1);
  await press(CTRL_C, "interrupted", "stderr");
  await press(`(a, M "next")${ENTER}`, '(1, "reply 1")');
});
