// Runs one typed program over the start of a story on a real model, twice: embedded, and through llama-server.
// npm run build && npx tsx scripts/real-models.ts STORY.txt [LLAMA_SERVER]
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import envPaths from "env-paths";

const CHARACTERS = 20_000;
const WINDOW = "2048";

const [story, llamaServer = "llama-server"] = process.argv.slice(2);
if (story === undefined) throw new Error("usage: real-models.ts STORY.txt [LLAMA_SERVER]");
const input = readFileSync(story, "utf8").slice(0, CHARACTERS);
const { OPENAI_API_KEY: _key, OPENAI_BASE_URL: _server, LAMRUN_MODEL: _model, ...env } = process.env;

function run(title: string, ...flags: string[]): void {
  console.log(`\n${title}`);
  const args = ["dist/lamrun.js", "programs/characters.lam", "--input", "-", "--no-cache", ...flags];
  const { status } = spawnSync(process.execPath, args, { input, env, stdio: ["pipe", "inherit", "inherit"] });
  if (status !== 0) throw new Error(`lamrun exited with ${status}`);
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

run("Embedded", "--window", WINDOW);

// The first run has fetched the model, so both runs use the same weights.
const models = join(envPaths("lamrun", { suffix: "" }).cache, "models");
const weights = readdirSync(models, { recursive: true, encoding: "utf8" }).find((name) => name.endsWith(".gguf"));
if (weights === undefined) throw new Error(`there is no .gguf file in ${models}`);
const port = String(await freePort());
const serverFlags = ["--model", join(models, weights), "--host", "127.0.0.1", "--port", port, "--ctx-size", WINDOW];
const server = spawn(llamaServer, serverFlags, { stdio: "ignore" });
try {
  await once(server, "spawn");
  while (!(await fetch(`http://127.0.0.1:${port}/health`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null) throw new Error(`${llamaServer} exited with ${server.exitCode}`);
    await sleep(200);
  }
  run(`llama-server, with ${weights}`, "--base-url", `http://127.0.0.1:${port}/v1`);
} finally {
  server.kill();
}
