import { spawn, spawnSync, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";

export const HAS_REDIS = spawnSync("redis-server", ["--version"]).status === 0;

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** A real Redis on a free loopback port, with its append-only file on. */
export async function startRedis({ password = "", settings = [] as string[] } = {}) {
  const [port, folder] = [await freePort(), mkdtempSync(join(tmpdir(), "lamrun-redis-"))];
  const url = `redis://${password && `:${password}@`}127.0.0.1:${port}`;
  const flags = ["--port", `${port}`, "--bind", "127.0.0.1", "--dir", folder, "--save", "", "--appendonly", "yes"];
  let child: ChildProcess;

  async function start() {
    child = spawn("redis-server", [...flags, "--requirepass", password, ...settings]);
    let log = "";
    await new Promise<void>((resolve, reject) => {
      child.stdout!.on("data", (text) => (log += text).includes("Ready to accept") && resolve());
      child.once("exit", () => reject(new Error(log)));
    });
  }

  async function kill() {
    if (child.exitCode === null && child.signalCode === null && child.kill("SIGKILL")) await once(child, "exit");
  }

  await start();
  const client = new Redis(url, { lazyConnect: true, retryStrategy: () => 50, maxRetriesPerRequest: null });
  client.on("error", () => {});
  return {
    url,
    folder,
    client,
    start,
    kill,
    async close() {
      client.disconnect();
      await kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
