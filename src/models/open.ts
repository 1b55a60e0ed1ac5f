import { tryCatch, type TaskEither } from "fp-ts/lib/TaskEither.js";
import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { CannotOpen, type OpenedModel } from "./opened-model.js";
import type { ModelSettings } from "./settings.js";
import { messageOf } from "./wording.js";

export type { OpenedModel } from "./opened-model.js";
export type { DownloadProgress, ModelSettings } from "./settings.js";

/** Chooses a backend and learns the model's sizes. It never asks the model for a completion. */
export function openModel(settings: ModelSettings): TaskEither<Diagnostic, OpenedModel> {
  return tryCatch(
    () => open(withoutBlanks(settings)),
    (cause) => {
      if (settings.signal?.aborted) return error("model/interrupted", "interrupted while opening the model");
      if (cause instanceof CannotOpen) return cause.diagnostic;
      return error("model/cannot-open", `the model could not be opened: ${messageOf(cause)}`);
    },
  );
}

async function open(settings: ModelSettings): Promise<OpenedModel> {
  const { queue, batch } = settings;
  if (queue !== undefined) return (await import("./queue/queue-model.js")).openQueueModel(queue, settings);
  if (batch !== undefined) {
    if (!isEmbedded(settings)) return (await import("./batch/batch-model.js")).openBatchModel(batch, settings);
    throw new CannotOpen("input/batch", "--batch needs a server, but this model would run on this machine", {
      hint: "give a --model of OpenAI's and set OPENAI_API_KEY, or leave --batch out",
    });
  }
  if (isEmbedded(settings)) {
    if (Object.keys(settings.requestFields ?? {}).length > 0)
      throw new CannotOpen("input/option", "--request-field needs a server, but this model would run on this machine", {
        hint: "give --base-url, or leave --request-field out",
      });
    const { openEmbeddedModel } = await import("./embedded/embedded-model.js");
    return openEmbeddedModel(settings);
  }
  const { openServerModel } = await import("./server/server-model.js");
  return openServerModel(settings);
}

export function isEmbedded({ model, baseUrl, apiKey }: Pick<ModelSettings, "model" | "baseUrl" | "apiKey">): boolean {
  if (model === undefined) return baseUrl === undefined && apiKey === undefined;
  return model.startsWith("hf:") || model.toLowerCase().endsWith(".gguf");
}

/** An environment variable that is set to nothing means the same as one that is not set. */
function withoutBlanks(settings: ModelSettings): ModelSettings {
  return {
    ...settings,
    model: settings.model?.trim() || undefined,
    baseUrl: settings.baseUrl?.trim() || undefined,
    apiKey: settings.apiKey?.trim() || undefined,
  };
}
