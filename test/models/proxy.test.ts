import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { BatchApi } from "../../src/models/batch/api.js";
import { installCheckpoint } from "../../src/models/embedded/checkpoint.js";
import { withProxy } from "../../src/models/network.js";
import { parseAddress } from "../../src/models/server/address.js";
import { folder } from "../run/running.js";
import { ask, opened, refusal, serve } from "./opening.js";

/** lamrun never sends 127.0.0.1 to a proxy, and only Linux has this address without being set up. */
const host = "127.0.0.2";

beforeEach(() => {
  for (const name of ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"])
    for (const spelling of [name, name.toLowerCase()]) vi.stubEnv(spelling, undefined);
});
afterEach(() => vi.unstubAllEnvs());

/** It forwards plain HTTP, and notes and refuses a tunnel. */
async function proxy() {
  const seen = [];
  const server = createServer((incoming, outgoing) => {
    seen.push(incoming.url);
    const { method, headers } = incoming;
    incoming.pipe(
      request(incoming.url, { method, headers }, (reply) =>
        reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
      ),
    );
  }).on("connect", ({ url }, socket) => {
    seen.push(`CONNECT ${url}`);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { address: `127.0.0.1:${server.address().port}`, seen };
}

describe.runIf(process.platform === "linux")("a proxy", () => {
  test.each([
    ["carries calls", host, "", true],
    ["is not used for a host in NO_PROXY", host, `example.test, ${host}`, false],
    ["is not used for this machine", "127.0.0.1", "", false],
  ])("%s", async (_, at, except, isUsed) => {
    const [{ address, seen }, server] = [await proxy(), await serve({ host: at, window: 4096 })];
    vi.stubEnv("HTTP_PROXY", address);
    vi.stubEnv("NO_PROXY", except);
    expect((await ask(await opened({ baseUrl: server.url }))).text).toBe("fine");
    expect(seen.includes(`${server.url}/chat/completions`)).toBe(isUsed);
  });

  test("is asked for a tunnel by calls, batches and both kinds of download", async () => {
    const [{ address, seen }, server] = [await proxy(), await serve({ host })];
    const url = server.url.replace("http:", "https:");
    vi.stubEnv("HTTPS_PROXY", `http://me:hunter22@${address}`);
    vi.stubEnv("HF_ENDPOINT", url);
    const file = { name: "config.json", bytes: 2, sha256: createHash("sha256").digest("hex") };
    const checkpoint = { name: "tiny", repository: "owner/tiny", revision: "main", files: [file] };

    const { message } = await refusal({ baseUrl: url, model: "m" });
    expect(message).toMatch(/cannot reach.*Proxy response \(403\)/);
    expect(message).not.toContain("hunter22");
    await expect(
      new BatchApi(parseAddress(url, undefined), new AbortController().signal).retrieve("b"),
    ).rejects.toThrow("403");
    await expect(installCheckpoint(checkpoint, join(folder(), "tiny.gguf"), {})).rejects.toThrow("fetch failed");
    await expect(withProxy(url, () => fetch(url))).rejects.toThrow("fetch failed");
    expect(seen).toEqual(Array(4).fill(`CONNECT ${new URL(url).host}`));
  });

  test("that is no URL is named as the fault, and not quoted", async () => {
    vi.stubEnv("HTTPS_PROXY", "http://me:hunter22@");
    const diagnostic = await refusal({ baseUrl: (await serve({ host })).url });
    expect(diagnostic.code).toBe("input/proxy");
    expect(JSON.stringify(diagnostic)).not.toContain("hunter22");
  });
});
