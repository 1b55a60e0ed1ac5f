import { onTestFinished } from "vitest";
import { startSimulatedServer } from "../../support/simulated-server.js";

/** A simulated server for one test, with the flags that reach it. */
export async function serving(reply = ({ index }) => `reply ${index}`, options = {}) {
  const server = await startSimulatedServer({ reply, window: 2048, ...options });
  onTestFinished(() => server.close());
  return { server, flags: ["--base-url", server.url, "--model", "simulated"] };
}

export const EACH_LINE = "let main doc = lines doc |> map (λline. M {cap = 20} line)\n";

export const numberedLines = (count) => Array.from({ length: count }, (_, at) => `line ${at}\n`).join("");
