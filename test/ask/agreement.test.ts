import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ask } from "../../src/index.js";
import { wordEmbedder } from "../support/word-embedder.js";

test("--agreement sends few rows, and its guesses are not kept as the model's answers", async () => {
  const cache = mkdtempSync(join(tmpdir(), "lamrun-"));
  onTestFinished(() => rmSync(cache, { recursive: true }));
  const sent = new Set();
  const complete = async ({ prompt }) => {
    const items = Array.from(prompt.matchAll(/^(\d+)\. (.*)$/gm), ([, n, text]) => ({ n: Number(n), text }));
    for (const { text } of items) sent.add(text);
    return JSON.stringify({ value: items.map(({ n, text }) => ({ n, answer: text.includes("refund") })) });
  };
  const rows = Array.from({ length: 1000 }, (_, at) => `${at < 300 ? "refund" : "crash"} number ${at}`);
  const options = {
    files: [{ path: "tickets.csv", text: ["body", ...rows, "odd refund", "odd refund"].join("\n") }],
    columns: ["money : Bool = Is it about money?"],
    sql: "SELECT count(*) FROM tickets WHERE money",
    model: { name: "simulated", identity: "simulated", window: 8192, complete },
    embeddingModel: wordEmbedder([["refund"], ["crash"]]),
    cache,
  };
  const { answer, distilled } = await ask("", { ...options, agreement: 0.95 });
  expect([answer, sent.has("odd refund")]).toEqual(["302", true]);
  expect(distilled).toMatchObject([{ rows: 1000, labelled: sent.size - 1, agreement: 0.95 }]);
  expect(sent.size).toBeLessThan(500);

  expect(await ask("", options)).not.toHaveProperty("distilled");
  expect(sent.size).toBe(1001);
});
