import { execFileSync, execSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { cleanEnvironment } from "../support/command.js";

const project = mkdtempSync(join(tmpdir(), "lamrun-consumer-"));
const installed = join(project, "node_modules", "lamrun");
const node = (...args) =>
  execFileSync(process.execPath, args, {
    cwd: project,
    env: cleanEnvironment(project),
    encoding: "utf8",
    stdio: "pipe",
  });

const TSC = "--strict --module nodenext --target es2023 --types node".split(" ");

// Installs the tarball with no network: it gets a link to each dependency that it declares, and to no other.
beforeAll(() => {
  execSync(`npm pack --silent --pack-destination "${project}"`, { stdio: "pipe" });
  const [tarball] = readdirSync(project);
  mkdirSync(installed, { recursive: true });
  execFileSync("tar", ["-xzf", join(project, tarball), "-C", installed, "--strip-components=1"]);
  const { dependencies } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  for (const name of [...Object.keys(dependencies), "@types/node"]) {
    mkdirSync(dirname(join(project, "node_modules", name)), { recursive: true });
    symlinkSync(resolve("node_modules", name), join(project, "node_modules", name), "junction");
  }
});
afterAll(() => rmSync(project, { recursive: true, force: true }));

test("the packed command runs outside the checkout, with its library and programs", () => {
  const command = join(installed, "dist", "lamrun.js");
  expect(node(command, join(installed, "programs", "factorial.lam"))).toBe("120\n");
  expect(node(command, "check", join(installed, "programs", "topics.lam"))).toContain("[(Topic, Num)]");
});

test("a TypeScript consumer compiles against the declarations, and runs", () => {
  cpSync("test/package/consumer.ts", join(project, "consumer.mts"));
  node(resolve("node_modules/typescript/bin/tsc"), ...TSC, "consumer.mts");
  expect(JSON.parse(node("consumer.mjs"))).toEqual({
    calls: 2,
    value: ["SAY A", "SAY B"],
    planned: true,
    phase: "input",
    types: { main: "Num" },
  });
});

test("an app compiles against a program's declarations, and no longer when the program changes", () => {
  const lamrun = (...args) => node(join(installed, "dist", "lamrun.js"), ...args);
  const compileApp = () => node(resolve("node_modules/typescript/bin/tsc"), ...TSC, "typed-app.mts");
  const source = readFileSync("test/package/triage.lam", "utf8");
  cpSync("test/package/typed-app.ts", join(project, "typed-app.mts"));
  writeFileSync(join(project, "triage.lam"), source);
  lamrun("types", "triage.lam");
  compileApp();
  expect(JSON.parse(node("typed-app.mjs"))).toEqual({ teams: ["engineering"], estimate: 2, hasReport: true });

  writeFileSync(join(project, "triage.lam"), source.replace("| Bug", "| Bug | Spam"));
  expect(() => lamrun("types", "triage.lam", "--check")).toThrow("out of date");
  lamrun("types", "triage.lam");
  expect(compileApp).toThrow(expect.objectContaining({ stdout: expect.stringContaining("Spam") }));
});

test("it exports these names and no others", () => {
  const names = node("--input-type=module", "-e", 'console.log(Object.keys(await import("lamrun")).join(" "))');
  expect(names.trim()).toBe(
    "LambdaRLM LamrunError ModelError ask check compile compileFile drawAudit estimate estimateAsk evaluate lam planAsk readAudit",
  );
});
