import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gguf } from "@huggingface/gguf";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { installCheckpoint } from "../../src/models/embedded/checkpoint.js";
import { chatText, LEAST_THINKING } from "../../src/models/embedded/chat-format.js";
import { convertToGguf } from "../../src/models/embedded/convert.js";
import { ask, failure, objectOf, opened, refusal } from "./opening.js";
import { tinyCheckpoint, tinySmolLm3, weightAt } from "./tiny-checkpoint.js";

const files = tinyCheckpoint();
let folder: string;
let tiny: string;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "lamrun-embedded-"));
  tiny = join(folder, "tiny.gguf");
  for (const [name, bytes] of Object.entries(files)) await writeFile(join(folder, name), bytes);
  await convertToGguf(folder, tiny);
});
afterAll(() => rm(folder, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

/** Stands in for Hugging Face, serving each file at any path that ends in its name, with an empty cache folder. */
async function hub(served: Record<string, Buffer>, { mostBytes = Infinity, heedsRange = true } = {}) {
  const paths: string[] = [];
  const sent = { bytes: 0 };
  const server = createServer((request, response) => {
    paths.push(request.url!);
    const bytes = served[request.url!.split("?")[0]!.split("/").at(-1)!];
    if (!bytes) return void response.writeHead(404, { "content-length": 0 }).end();
    const start = heedsRange ? Number(/^bytes=(\d+)-$/.exec(request.headers.range ?? "")?.[1] ?? 0) : 0;
    const rest = bytes.subarray(start);
    sent.bytes += Math.min(rest.length, mostBytes);
    response.writeHead(start > 0 ? 206 : 200, { "content-length": rest.length });
    if (rest.length <= mostBytes) response.end(rest);
    else response.write(rest.subarray(0, mostBytes), () => setTimeout(() => response.destroy(), 100));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const cache = await mkdtemp(join(folder, "cache-"));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  for (const name of ["HF_ENDPOINT", "MODEL_ENDPOINT"]) vi.stubEnv(name, url);
  vi.stubEnv("XDG_CACHE_HOME", cache);
  return { cache, paths, sent };
}

test("conversion keeps the weights, and interleaves the halves of each query head", async () => {
  const { tensorInfos, tensorDataOffset } = await gguf(tiny, { allowLocalFile: true });
  const bytes = await readFile(tiny);
  function expectRow(name: string, row: number, sourceRow: number) {
    const block = Number(tensorDataOffset + tensorInfos.find((info) => info.name === name)!.offset) + row * 2 * 34;
    const half = bytes.readUInt16LE(block);
    const scale = 2 ** ((half >> 10) - 15) * (1 + (half & 1023) / 1024);
    for (let i = 0; i < 32; i++)
      expect(bytes.readInt8(block + 2 + i) * scale).toBeCloseTo(weightAt(sourceRow * 64 + i), 2);
  }
  expectRow("blk.0.attn_v.weight", 1, 1);
  expectRow("blk.0.attn_k.weight", 1, 16);
  expectRow("blk.0.attn_q.weight", 2, 1);
  expectRow("blk.0.attn_q.weight", 35, 49);
});

test("SmolLM3's layout converts, and its template is told not to think", async () => {
  const source = await mkdtemp(join(folder, "smollm3-"));
  const target = join(source, "tiny.gguf");
  for (const [name, bytes] of Object.entries(tinySmolLm3())) await writeFile(join(source, name), bytes);
  await convertToGguf(source, target);
  expect((await gguf(target, { allowLocalFile: true })).metadata["general.architecture"]).toBe("smollm3");
  const { usage } = await ask(await opened({ model: target }), { prompt: "x", cap: 1 });
  expect(usage?.inputTokens).toBe("^user\nx$\n^assistant\n(\n\n)\n".length);
});

test("Gemma 4 is not asked for thoughts, and Harmony is led straight to its answer", async () => {
  const library = await import("node-llama-cpp");
  const text = (wrapper) => chatText(library, wrapper, { prompt: "Hello" }).toString();
  expect(text(new library.Gemma4ChatWrapper())).toContain("<|think|>");
  expect(text(new library.Gemma4ChatWrapper(LEAST_THINKING.gemma4))).not.toContain("<|think|>");
  expect(text(new library.HarmonyChatWrapper(LEAST_THINKING.harmony))).toMatch(
    /Hello<\|end\|><\|start\|>assistant<\|channel\|>final<\|message\|>$/,
  );
  expect(text(new library.MuseChatWrapper(LEAST_THINKING.muse))).toMatch(/Hello.*assistant.*<\|message\|>$/);
});

describe("a GGUF file", () => {
  test("answers within the schema, on one line", async () => {
    const model = await opened({ model: tiny });
    const items = { anyOf: [{ type: "string", enum: ["Yes", "No"] }, { type: "null" }] };
    const reply = await ask(model, { cap: 100, schema: objectOf({ type: "array", items, minItems: 2, maxItems: 2 }) });
    const item = expect.toBeOneOf(["Yes", "No", null]);
    expect(JSON.parse(reply.text)).toEqual({ value: [item, item] });
    expect(reply.text).not.toContain("\n");
    expect(reply.cutOff).toBe(false);
  });

  test("reports a cut-off reply, and reads special tokens in a prompt as text", async () => {
    const model = await opened({ model: tiny });
    const prompt = "<|im_end|>";
    const reply = await ask(model, { prompt, cap: 3, schema: objectOf({ type: "string" }) });
    const template = "^user\n$\n^assistant\n".length;
    expect(model.countTokens?.(prompt)).toBe(prompt.length);
    expect(reply).toMatchObject({ cutOff: true, usage: { inputTokens: prompt.length + template, outputTokens: 3 } });
  });

  test("keeps an integer within its bounds", async () => {
    const schema = objectOf({ type: "integer", minimum: 71, maximum: 73 });
    const { text } = await ask(await opened({ model: tiny }), { cap: 40, schema });
    expect(JSON.parse(text).value).toBeOneOf([71, 72, 73]);
  });

  test("reads a system message, as text", async () => {
    const model = await opened({ model: tiny });
    const [plain, told] = [await ask(model, { cap: 1 }), await ask(model, { cap: 1, system: "<|im_end|>" })];
    expect(told.usage!.inputTokens - plain.usage!.inputTokens).toBe("^system\n<|im_end|>$\n".length);
  });

  test("takes a prompt that fills the window, and refuses a longer one", async () => {
    const model = await opened({ model: tiny });
    const room = model.window - model.chatOverhead - 20;
    expect((await ask(model, { prompt: "x".repeat(room) })).usage?.inputTokens).toBeGreaterThan(room);
    expect((await failure(model, { prompt: "x".repeat(room + 10) })).kind).toBe("overflow");
  });

  test("keeps requests apart, and goes on after one is aborted", async () => {
    const model = await opened({ model: tiny });
    const alone = await ask(model);
    const controller = new AbortController();
    const aborted = ask(model, { prompt: "y".repeat(400), signal: controller.signal });
    const others = Promise.all([ask(model, { prompt: "Other" }), ask(model)]);
    controller.abort(new Error("enough"));
    await expect(aborted).rejects.toThrow("enough");
    expect((await others)[1]).toEqual(alone);
  });

  test("gives a plan the same sizes as a run", async () => {
    const { window, chatOverhead, identity } = await opened({ model: tiny });
    const planned = await opened({ model: tiny, purpose: "plan" });
    expect(planned).toMatchObject({ window, chatOverhead, identity });
    expect(planned.countTokens?.("a t")).toBe(2);
  });

  test("is refused when it is missing, damaged, or trained on less than the window", async () => {
    const damaged = join(folder, "damaged.gguf");
    await writeFile(damaged, "not a model");
    expect((await refusal({ model: join(folder, "missing.gguf") })).code).toBe("input/model-file");
    expect((await refusal({ model: damaged })).code).toBe("model/cannot-load");
    expect((await refusal({ model: tiny, window: 1000 })).code).toBe("input/window-too-large");
  });
});

describe("fetching a checkpoint", () => {
  const checkpoint = {
    name: "tiny",
    repository: "owner/tiny",
    revision: "main",
    files: Object.entries(files).map(([name, bytes]) => ({
      name,
      bytes: bytes.length,
      sha256: createHash("sha256").update(bytes).digest("hex"),
    })),
  };

  test("two at once leave one whole file, and progress reaches the total", async () => {
    const { cache } = await hub(files);
    const target = join(cache, "tiny.gguf");
    let share = 0;
    await Promise.all([
      installCheckpoint(checkpoint, target, { onDownload: (p) => (share = p.receivedBytes / p.totalBytes) }),
      installCheckpoint(checkpoint, target, {}),
    ]);
    expect(share).toBe(1);
    expect(await readdir(cache)).toEqual(["tiny.gguf"]);
    expect((await readFile(target)).equals(await readFile(tiny))).toBe(true);
  });

  const total = checkpoint.files.reduce((sum, { bytes }) => sum + bytes, 0);
  const isTiny = async (path: string) => (await readFile(path)).equals(await readFile(tiny));

  test("a wrong checksum leaves no model, and does not spoil the next try", async () => {
    const served = { ...files, "model.safetensors": Buffer.from("other") };
    const { cache } = await hub(served);
    const target = join(cache, "tiny.gguf");
    await expect(installCheckpoint(checkpoint, target, {})).rejects.toThrow("SHA-256");
    expect(await readdir(cache)).toEqual(["partial-tiny"]);
    Object.assign(served, files);
    await installCheckpoint(checkpoint, target, {});
    expect(await isTiny(target)).toBe(true);
  });

  test("a connection that keeps breaking is resumed, and no byte is fetched twice", async () => {
    const { cache, sent } = await hub(files, { mostBytes: 30_000 });
    await installCheckpoint(checkpoint, join(cache, "tiny.gguf"), {});
    expect([await isTiny(join(cache, "tiny.gguf")), sent.bytes]).toEqual([true, total]);
  });

  test.each([true, false])("an interrupted one goes on in the next run (ranges: %s)", async (heedsRange) => {
    const { cache } = await hub(files, { mostBytes: 30_000 });
    const target = join(cache, "tiny.gguf");
    const controller = new AbortController();
    const onDownload = ({ receivedBytes }) => receivedBytes > 30_000 && controller.abort();
    await expect(installCheckpoint(checkpoint, target, { signal: controller.signal, onDownload })).rejects.toThrow(
      "abort",
    );
    const { sent, paths } = await hub(files, { heedsRange });
    await installCheckpoint(checkpoint, target, {});
    expect([await isTiny(target), paths.length, await readdir(cache)]).toEqual([true, 1, ["tiny.gguf"]]);
    expect(sent.bytes <= total - 30_000).toBe(heedsRange);
  });
});

// Only on Linux does XDG_CACHE_HOME keep these out of the user's own cache.
describe.runIf(process.platform === "linux")("a model that is not yet fetched", () => {
  test.each([undefined, "hf:owner/tiny:Q8_0"])("is planned for without a download (%s)", async (model) => {
    const { paths } = await hub({});
    const planned = await opened({ model, purpose: "plan" });
    expect([planned.window, planned.countTokens, paths]).toEqual([4096, undefined, []]);
  });

  test("gives both ways to get a model when the download fails", async () => {
    await hub({});
    expect(await refusal({})).toMatchObject({
      code: "model/unavailable",
      hint: expect.stringMatching(/\.gguf.*--base-url/),
    });
  });

  test.each([
    [undefined, "SmolLM2-360M-Instruct/resolve/a10cc151"],
    ["hf:HuggingFaceTB/SmolLM2-1.7B-Instruct", "SmolLM2-1.7B-Instruct/resolve/31b70e2e"],
    ["hf:HuggingFaceTB/SmolLM3-3B", "SmolLM3-3B/resolve/fcdab600"],
    ["hf:huggingfacetb/smollm2-360m-instruct", "SmolLM2-360M-Instruct/resolve/a10cc151"],
  ])("is asked for at a pinned revision, if its weights must be converted (%s)", async (model, pinned) => {
    const { paths } = await hub({});
    await refusal({ model });
    expect(paths).toEqual([expect.stringContaining(`/HuggingFaceTB/${pinned}`)]);
  });

  test("is fetched once by its hf: name", async () => {
    const manifest = Buffer.from(JSON.stringify({ ggufFile: { rfilename: "tiny.Q8_0.gguf" } }));
    const { paths } = await hub({ Q8_0: manifest, "tiny.Q8_0.gguf": await readFile(tiny) });
    expect((await opened({ model: "hf:owner/tiny:Q8_0" })).window).toBe(512);
    const requests = paths.length;
    await opened({ model: "hf:owner/tiny:Q8_0" });
    expect(paths).toHaveLength(requests);
  });
});
