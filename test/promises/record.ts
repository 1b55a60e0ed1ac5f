// Records what a release promises, for promises.test.ts: npx tsx test/promises/record.ts BUILT_CLONE_OF_THE_RELEASE
import { execFile, execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import MarkdownIt from "markdown-it";
import { startSimulatedBatches } from "../models/batch/simulated-batches.js";
import { startSimulatedServer } from "../support/simulated-server.js";
import { atStoredAddress, BATCHED, flagsIn, SERVER, typesIn } from "./release.js";

const clone = resolve(process.argv[2]);
const commit = execFileSync("git", ["rev-parse", "--short=7", "HEAD"], { cwd: clone, encoding: "utf8" }).trim();
const target = join(import.meta.dirname, "fixtures", commit);
const read = (path) => readFileSync(join(clone, path), "utf8");
const start = (args) =>
  promisify(execFile)(process.execPath, ["dist/lamrun.js", ...args], { cwd: clone, env: { PATH: process.env.PATH } });

const [lease, tickets] = ["lease.md", "tickets.csv"].map((name) => ["--input", `programs/samples/${name}`]);
const RUNS = [
  ["programs/summarise.lam", ...lease],
  ["programs/paper.lam", ...lease],
  ["programs/characters.lam", ...lease],
  ["programs/clauses.lam", ...lease, "--arg", "subject=ending the lease early"],
  ["programs/topics.lam", ...tickets],
  ["programs/label.lam", ...tickets, "--arg=column=Body", "--arg=question=What is it?", '--arg=labels=["bill","bug"]'],
  ["programs/repository.lam", "--input", "programs/factorial.lam"],
  ["programs/factorial.lam", "--arg", "n=6"],
];

/** Some value that a schema allows, which differs from prompt to prompt. */
function allowedBy(schema, seed: number) {
  if (schema.enum) return schema.enum[seed % schema.enum.length];
  if (schema.anyOf) return allowedBy(schema.anyOf[0], seed);
  if (schema.type === "array")
    return Array.from({ length: schema.minItems || 1 }, (_, at) => allowedBy(schema.items, seed + at));
  if (schema.type === "object")
    return Object.fromEntries(Object.entries(schema.properties).map(([name, part]) => [name, allowedBy(part, seed)]));
  return schema.type === "string" ? `text ${seed}` : schema.type === "boolean" || seed;
}

async function recordRuns() {
  const server = await startSimulatedServer({
    reply: ({ prompt, schema }) =>
      schema ? JSON.stringify(allowedBy(schema, prompt.length)) : `note ${prompt.length}`,
  });
  const close = await atStoredAddress(server);
  const runs = [];
  for (const args of RUNS) {
    const json = async (command) =>
      JSON.parse((await start([command, ...args, ...SERVER, "--json", "--cache-dir", join(target, "cache")])).stdout);
    runs.push({ args, planFields: Object.keys(await json("plan")), result: await json("run") });
  }
  await Promise.all([close(), server.close()]);
  return runs;
}

/** A run that is killed while its batch is with the server. */
async function recordBatch() {
  const server = await startSimulatedBatches({ holds: () => true });
  const close = await atStoredAddress(server);
  const folder = mkdtempSync(join(tmpdir(), "lamrun-"));
  writeFileSync(join(folder, "main.lam"), BATCHED);
  const running = start([join(folder, "main.lam"), ...SERVER, "--batch", "--cache-dir", folder]);
  while (server.batches[0]?.object.status !== "in_progress") await sleep(20);
  running.child.kill("SIGKILL");
  await running.catch(() => undefined);
  cpSync(join(folder, "batches-v1"), join(target, "cache", "batches-v1"), { recursive: true });
  await Promise.all([close(), server.close()]);
  return { uploaded: [...server.files.values()][0], recordedAt: Date.now() };
}

const fences = ["README.md", ...readdirSync(join(clone, "docs")).map((name) => `docs/${name}`)]
  .filter((page) => page.endsWith(".md"))
  .flatMap((page) => new MarkdownIt().parse(read(page), {}).map(({ info, content }) => ({ page, info, content })));

rmSync(target, { recursive: true, force: true });
mkdirSync(target, { recursive: true });
const commands = [...(await start(["--help"])).stdout.matchAll(/^ {2}(?!help|lamrun)([a-z]+) /gm)].map(
  ([, name]) => name,
);
const flags = {};
for (const command of commands) flags[command] = flagsIn((await start([command, "--help"])).stdout);
const shipped = readdirSync(join(clone, "programs"), { recursive: true, encoding: "utf8" }).filter((path) =>
  /\.\w+$/.test(path),
);
const release = {
  flags,
  exports: Object.keys(await import(join(clone, "dist/index.js"))),
  types: typesIn(read("src/index.ts")),
  files: Object.fromEntries(shipped.map((path) => [`programs/${path}`, read(`programs/${path}`)])),
  examples: fences.filter(({ info }) => info === "lam").map(({ page, content }) => ({ page, content })),
  library: fences
    .filter(({ page, content }) => page === "docs/library.md" && /^\w+ : /.test(content))
    .flatMap(({ content }) => content.trim().split("\n").slice(2)),
  runs: await recordRuns(),
  batch: await recordBatch(),
};
writeFileSync(join(target, "release.json"), `${JSON.stringify(release, null, 1)}\n`);
