import type { LlamaContextSequence } from "node-llama-cpp";
import { grouped } from "../../base/diagnostics/wording.js";
import { ModelError, type Model, type ModelRequest } from "../../base/model.js";
import { CannotOpen, NOTHING_USED, windowBeside, windowTooLarge, type OpenedModel } from "../opened-model.js";
import type { ModelSettings } from "../settings.js";
import { alwaysThinks, usualThinkingRoom } from "../thinking.js";
import { TokenPool } from "../token-pool.js";
import { messageOf } from "../wording.js";
import { chatFormat, type ChatFormat } from "./chat-format.js";
import { startEngine, type Engine } from "./engine.js";
import { generate } from "./generate.js";
import { modelFileFor, type ModelFile } from "./model-file.js";

/** A processor reads a longer prompt more slowly for each token, and a small model follows it less well. */
const DEFAULT_WINDOW = 4096;
const UNMEASURED_OVERHEAD = 40;
/** A prompt's first and last characters may be cut into tokens differently beside the template. */
const SEAM_TOKENS = 2;

export async function openEmbeddedModel(settings: ModelSettings): Promise<OpenedModel> {
  const file = await modelFileFor(settings);
  const isPlan = settings.purpose === "plan";
  const engine = await startEngine().catch((cause: unknown) => {
    if (!isPlan) throw cause;
  });
  if (!engine) return unloaded(file, settings);
  try {
    const path = (await file.find(engine.library)) ?? (isPlan ? undefined : await file.fetch(engine.library));
    if (path !== undefined) return await load(engine, file, path, settings);
  } catch (cause) {
    await engine.llama.dispose();
    throw cause;
  }
  await engine.llama.dispose();
  return unloaded(file, settings);
}

/** All that can be said of a model without reading its file. */
function unloaded({ name, identity }: ModelFile, settings: ModelSettings): OpenedModel {
  const window = settings.window ?? DEFAULT_WINDOW;
  return {
    name,
    identity: JSON.stringify({ embedded: identity }),
    window,
    chatOverhead: UNMEASURED_OVERHEAD,
    // One request already keeps every core busy.
    concurrency: 1,
    thinks: alwaysThinks(name),
    thinkingRoom: settings.thinkingRoom ?? (alwaysThinks(name) ? usualThinkingRoom(window) : 0),
    free: true,
    complete: () => Promise.reject(new ModelError("fatal", `${name} was opened for a plan, without its weights`)),
  };
}

async function load(engine: Engine, file: ModelFile, path: string, settings: ModelSettings): Promise<OpenedModel> {
  const { signal, purpose } = settings;
  const model = await engine.llama
    .loadModel({ modelPath: path, vocabOnly: purpose === "plan", loadSignal: signal })
    .catch((cause: unknown) => {
      throw new CannotOpen("model/cannot-load", `${path} could not be loaded as a GGUF model`, {
        notes: [messageOf(cause)],
        hint: "if the file is damaged, delete it and fetch it again",
      });
    });
  const trainedWindow = model.fileInfo.architectureMetadata.context_length ?? DEFAULT_WINDOW;
  const asked = settings.window ?? Math.min(DEFAULT_WINDOW, trainedWindow);
  const known = unloaded(file, { ...settings, window: asked });
  const { thinkingRoom = 0 } = known;
  const window = asked > trainedWindow ? asked : windowBeside(thinkingRoom, asked, trainedWindow);
  const format = chatFormat(engine.library, model);
  const measured: OpenedModel = {
    ...known,
    window,
    parameters: model.fileInsights.totalParameters,
    chatOverhead: format({ prompt: "a" }).length - 1 + SEAM_TOKENS,
    countTokens: (text) => model.tokenize(text, false).length,
    close: () => engine.llama.dispose(),
  };
  if (purpose === "plan") return measured;

  if (window > trainedWindow) throw windowTooLarge(window, trainedWindow, file.name);
  // The engine starts to drop tokens one short of a full context.
  const context = await model.createContext({
    contextSize: window + thinkingRoom + 1,
    threads: engine.llama.maxThreads,
    createSignal: signal,
  });
  return { ...measured, ...completions(engine, context.getSequence(), format, window + thinkingRoom) };
}

function completions(
  engine: Engine,
  sequence: LlamaContextSequence,
  format: ChatFormat,
  window: number,
): Required<Pick<Model, "complete" | "close">> {
  const turns = new TokenPool(1);
  const closing = new AbortController();
  return {
    async complete(request: ModelRequest) {
      const prompt = format(request);
      if (prompt.length + request.cap > window) {
        const sizes = `a prompt of ${grouped(prompt.length)} tokens and a reply of ${grouped(request.cap)}`;
        throw new ModelError("overflow", `${sizes} do not fit the window of ${grouped(window)}`, {
          hint: "split the text into smaller pieces, or give a larger --window",
          usage: NOTHING_USED,
        });
      }
      const signal = AbortSignal.any([request.signal, closing.signal]);
      try {
        return await turns.hold(1, signal, () => generate(engine, sequence, prompt, { ...request, signal }));
      } catch (cause) {
        signal.throwIfAborted();
        throw new ModelError("refused", `the embedded model failed: ${messageOf(cause)}`);
      }
    },
    async close() {
      closing.abort();
      // Its memory must outlive the request that is using it.
      await turns.hold(1, new AbortController().signal, () => engine.llama.dispose());
    },
  };
}
