import { expect, test } from "vitest";
import { priceOf } from "../../src/models/prices.js";

const model = (name, more = {}) => ({ name, complete: () => Promise.resolve(""), ...more });

test.each(["gpt-4o-mini", "gpt-4o-mini-2024-07-18"])("%s has OpenAI's listed price", async (name) => {
  expect(await priceOf(model(name))).toMatchObject({ input: 0.15, output: 0.6 });
});

test.each([
  ["a name that is not listed", "no-such-model", undefined],
  ["a listed name on a server of one's own", "gpt-4o-mini", "http://localhost:8080/v1"],
  ["a listed name behind a gateway", "gpt-4o-mini", "https://gateway.example/v1"],
  ["a host that only begins like a provider's", "gpt-4o-mini", "https://api.openai.com.example/v1"],
])("%s has no price, rather than a wrong one", async (_, name, baseUrl) => {
  expect(await priceOf(model(name), baseUrl)).toBeUndefined();
});

test("a model on the user's own processor is free, whatever its name", async () => {
  expect(await priceOf(model("gpt-4o", { free: true }))).toEqual({ input: 0, output: 0 });
});

test("the higher price of a long prompt counts only when the window allows one", async () => {
  const google = "https://generativelanguage.googleapis.com/v1beta/openai";
  const inputPriceAt = async (window) => (await priceOf(model("gemini-2.5-pro", { window }), google)).input;
  expect([await inputPriceAt(100_000), await inputPriceAt(1_000_000)]).toEqual([1.25, 2.5]);
});
