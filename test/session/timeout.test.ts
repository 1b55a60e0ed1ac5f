import { expect, test } from "vitest";
import { compile } from "../../src/index.js";

const program = compile("let main doc : Text = M doc");

/** It never answers its first request, and takes no notice of the signal. */
class Stalling {
  readonly signals = [];
  readonly #window = 2000;

  get window() {
    return this.#window;
  }

  countTokens(text) {
    return Math.min(this.#window, text.length);
  }

  complete({ signal }) {
    return this.signals.push(signal) === 1 ? new Promise(() => {}) : Promise.resolve("at last");
  }
}

test("a request to a host's model is given up after timeoutSeconds, and tried again", async () => {
  const model = new Stalling();
  const { value, usage } = await program.run({ input: "hello", model, timeoutSeconds: 0.05 });
  expect([value, usage.retries]).toEqual(["at last", 1]);
  expect(model.signals[0].aborted).toBe(true);
});

test("an abort reaches a host's model that has a timeout", async () => {
  const [model, controller] = [new Stalling(), new AbortController()];
  const onEvent = ({ type }) => type === "request" && setImmediate(() => controller.abort());
  const running = program.run({ input: "hello", model, timeoutSeconds: 100, signal: controller.signal, onEvent });
  await expect(running).rejects.toMatchObject({ code: "model/interrupted" });
  expect(model.signals[0].aborted).toBe(true);
});
