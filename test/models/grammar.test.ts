import { expect, it } from "vitest";
import { startEngine } from "../../src/models/embedded/engine.js";
import { grammarFor } from "../../src/models/embedded/grammar.js";

it("has an embedded model write each character itself, and not by its number", async () => {
  const { llama } = await startEngine();
  const { grammar } = await grammarFor(llama, { type: "object", properties: { answer: { type: "string" } } });
  await llama.dispose();
  expect([grammar.includes("bfnrt"), grammar.includes("0-9a-fA-F")]).toEqual([true, false]);
});
