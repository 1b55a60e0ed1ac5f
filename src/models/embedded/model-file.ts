import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import envPaths from "env-paths";
import { withProxy } from "../network.js";
import { CannotOpen } from "../opened-model.js";
import type { ModelSettings } from "../settings.js";
import { hubUrl, installCheckpoint, type Checkpoint } from "./checkpoint.js";
import { noModel, type Library } from "./engine.js";
import { DEFAULT_EMBEDDER, DEFAULT_MODEL, KNOWN_MODELS } from "./known-models.js";

/** Where an embedded model's weights are, or will be. */
export interface ModelFile {
  readonly name: string;
  readonly identity: string;
  /** The path, or undefined when it has not been fetched. */
  find(library: Library): Promise<string | undefined>;
  fetch(library: Library): Promise<string>;
}

export function modelsFolder(): string {
  return join(envPaths("lamrun", { suffix: "" }).cache, "models");
}

export async function modelFileFor(settings: ModelSettings): Promise<ModelFile> {
  const { model } = settings;
  if (model === undefined) return convertedFile(DEFAULT_MODEL, settings);
  const known = KNOWN_MODELS.find(({ repository }) => `hf:${repository}`.toLowerCase() === model.toLowerCase());
  if (known) return convertedFile(known, settings);
  return model.startsWith("hf:")
    ? hubFile(model, settings)
    : localFile(
        model,
        "a --model that ends in .gguf is a file on this computer; for a server's one model, leave --model out",
      );
}

export async function embeddingFileFor(settings: ModelSettings): Promise<ModelFile> {
  const { model } = settings;
  if (model === undefined || model.toLowerCase() === `hf:${DEFAULT_EMBEDDER.repository}`.toLowerCase())
    return convertedFile(DEFAULT_EMBEDDER, settings);
  return model.startsWith("hf:")
    ? hubFile(model, settings)
    : localFile(model, "an --embedding-model that ends in .gguf is a file on this computer");
}

function convertedFile(checkpoint: Checkpoint, settings: ModelSettings): ModelFile {
  const { name, repository, revision } = checkpoint;
  const path = join(modelsFolder(), `${name}-Q8_0.gguf`);
  return {
    name,
    identity: `${repository}@${revision} Q8_0`,
    find: async () => (existsSync(path) ? path : undefined),
    async fetch() {
      await installCheckpoint(checkpoint, path, settings).catch(cannotFetch(name));
      return path;
    },
  };
}

function hubFile(uri: string, { signal, onDownload }: ModelSettings): ModelFile {
  if (!/^hf:[\w.-]+\/[\w.-]+([:/].+)?$/.test(uri)) {
    throw new CannotOpen("input/model-name", `\`${uri}\` does not name a Hugging Face repository`, {
      hint: "write hf:owner/repo, or hf:owner/repo:quant",
    });
  }
  const options = { directory: modelsFolder(), cli: false, signal };
  const onProgress = (status: { downloadedSize: number; totalSize: number }): void =>
    onDownload?.({ name: uri, receivedBytes: status.downloadedSize, totalBytes: status.totalSize });
  return {
    name: uri,
    identity: uri,
    find: (library) => library.resolveModelFile(uri, { ...options, download: false }).catch(() => undefined),
    fetch: (library) =>
      withProxy(hubUrl(), () => library.resolveModelFile(uri, { ...options, onProgress })).catch(cannotFetch(uri)),
  };
}

async function localFile(given: string, hint: string): Promise<ModelFile> {
  const path = resolve(given);
  const found = await stat(path).catch(() => undefined);
  if (!found?.isFile()) {
    throw new CannotOpen("input/model-file", `there is no model file at ${given}`, { hint });
  }
  return {
    name: basename(path),
    // Hashing gigabytes would slow every start.
    identity: `${path} ${found.size} ${found.mtimeMs}`,
    find: async () => path,
    fetch: async () => path,
  };
}

function cannotFetch(name: string): (cause: unknown) => never {
  return (cause) => {
    throw noModel(
      `there is no model to run: ${name} could not be fetched`,
      cause,
      "try again, which goes on from where the download stopped, or give a .gguf file as --model",
    );
  };
}
