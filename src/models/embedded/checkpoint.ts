import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { dispatcherFor } from "../network.js";
import type { ModelSettings } from "../settings.js";
import { download, type RemoteFile } from "./download.js";

export interface Checkpoint {
  readonly name: string;
  readonly repository: string;
  readonly revision: string;
  readonly files: readonly RemoteFile[];
  /** True for a BERT sentence encoder. The others are SmolLM models. */
  readonly isEncoder?: boolean;
}

type Watcher = Pick<ModelSettings, "signal" | "onDownload">;

export function hubUrl(): string {
  return (process.env["HF_ENDPOINT"] || "https://huggingface.co").replace(/\/+$/, "");
}

/**
 * Downloads, verifies and converts a checkpoint. The target appears in one rename, so it is whole or absent.
 * After a failure the files stay beside it, and the next try goes on from there.
 */
export async function installCheckpoint(checkpoint: Checkpoint, target: string, watcher: Watcher): Promise<void> {
  const parts = join(dirname(target), `partial-${basename(target, ".gguf")}`);
  const converted = join(parts, `${randomUUID()}.gguf`);
  try {
    await mkdir(parts, { recursive: true });
    await downloadAll(checkpoint, parts, watcher);
    const convert = checkpoint.isEncoder
      ? (await import("./convert-bert.js")).convertBert
      : (await import("./convert.js")).convertToGguf;
    await convert(parts, converted, watcher.signal);
    await rename(converted, target);
  } catch (cause) {
    await rm(converted, { force: true });
    // Another process may have finished first, and cleared the files away.
    if (!existsSync(target)) throw cause;
  }
  await rm(parts, { recursive: true, force: true, maxRetries: 3 });
}

async function downloadAll(checkpoint: Checkpoint, folder: string, { signal, onDownload }: Watcher): Promise<void> {
  const { name, repository, revision, files } = checkpoint;
  const dispatcher = dispatcherFor(hubUrl());
  const totalBytes = files.reduce((sum, file) => sum + file.bytes, 0);
  let before = 0;
  const onProgress = (bytes: number): void => onDownload?.({ name, receivedBytes: before + bytes, totalBytes });
  try {
    for (const file of files) {
      const url = `${hubUrl()}/${repository}/resolve/${revision}/${file.name}`;
      await download(url, file, join(folder, file.name), { dispatcher, signal, onProgress });
      before += file.bytes;
    }
  } finally {
    await dispatcher.destroy();
  }
}
