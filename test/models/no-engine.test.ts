import { expect, test, vi } from "vitest";
import { opened, refusal } from "./opening.js";

vi.mock("node-llama-cpp", () => {
  throw new Error("Cannot find package 'node-llama-cpp'");
});

test("without node-llama-cpp, a run is told both ways to get a model", async () => {
  expect(await refusal({})).toMatchObject({
    code: "model/unavailable",
    hint: expect.stringMatching(/npm install node-llama-cpp.*--base-url/),
  });
});

test("without node-llama-cpp, a plan still has a window", async () => {
  expect((await opened({ purpose: "plan" })).window).toBe(4096);
});
