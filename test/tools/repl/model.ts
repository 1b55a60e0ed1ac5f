import { onTestFinished } from "vitest";
import { startSimulatedServer } from "../../support/simulated-server.js";

/** A simulated model whose every reply differs, and which never answers the prompt "wait". */
export async function numberingModel() {
  const server = await startSimulatedServer({
    window: 4096,
    reply: ({ index, prompt }) => (prompt === "wait" ? { hang: true } : `reply ${index}`),
  });
  onTestFinished(() => server.close());
  return { requests: server.requests, flags: ["--base-url", server.url, "--no-cache"] };
}
