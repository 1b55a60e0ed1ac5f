import { isLeft } from "fp-ts/lib/Either.js";
import { onTestFinished } from "vitest";
import { openModel, type ModelSettings } from "../../src/models/open.js";
import { ModelError, type Model, type ModelRequest } from "../../src/base/model.js";
import { startSimulatedServer, type SimulatedServerOptions } from "../support/simulated-server.js";

export async function serve(options: Partial<SimulatedServerOptions> = {}) {
  const server = await startSimulatedServer({ reply: () => "fine", ...options });
  onTestFinished(() => server.close());
  return server;
}

export async function opened(settings: Partial<ModelSettings>) {
  const result = await openModel({ purpose: "run", ...settings })();
  if (isLeft(result)) throw new Error(JSON.stringify(result.left));
  onTestFinished(() => result.right.close?.());
  return result.right;
}

export async function refusal(settings: Partial<ModelSettings>) {
  const result = await openModel({ purpose: "run", ...settings })();
  if (isLeft(result)) return result.left;
  throw new Error(`${result.right.name} opened`);
}

export async function ask(model: Model, request: Partial<ModelRequest> = {}) {
  const signal = new AbortController().signal;
  const reply = await model.complete({ prompt: "Hello", cap: 20, temperature: 0, signal, ...request });
  return typeof reply === "string" ? { text: reply } : reply;
}

export async function failure(model: Model, request: Partial<ModelRequest> = {}) {
  const outcome = await ask(model, request).catch((cause: unknown) => cause);
  if (outcome instanceof ModelError) return outcome;
  throw new Error("expected a ModelError", { cause: outcome });
}

export function objectOf<T>(value: T) {
  return { type: "object", properties: { value }, required: ["value"], additionalProperties: false };
}
