import { availableParallelism } from "node:os";
import type { Llama } from "node-llama-cpp";
import { CannotOpen } from "../opened-model.js";
import { messageOf, rootCause } from "../wording.js";

export type Library = typeof import("node-llama-cpp");

export interface Engine {
  readonly library: Library;
  readonly llama: Llama;
}

const USE_A_SERVER = "use a server: give --base-url and --model, or set OPENAI_API_KEY and give --model";

export function noModel(message: string, cause: unknown, localCure: string): CannotOpen {
  return new CannotOpen("model/unavailable", message, {
    notes: [messageOf(rootCause(cause)).split("\n")[0] ?? ""],
    hint: `either ${localCure}, or ${USE_A_SERVER}`,
  });
}

export async function startEngine(): Promise<Engine> {
  try {
    const library = await import("node-llama-cpp");
    const llama = await library.getLlama({
      build: "never",
      skipDownload: true,
      progressLogs: false,
      logLevel: library.LlamaLogLevel.disabled,
    });
    // The threads spin while they wait for each other, so one more than there are cores is many times slower.
    llama.maxThreads = Math.min(llama.cpuMathCores, availableParallelism());
    return { library, llama };
  } catch (cause) {
    throw noModel(
      "there is no model to run: the embedded one needs node-llama-cpp, which did not load",
      cause,
      "install it beside lamrun (`npm install node-llama-cpp`)",
    );
  }
}
