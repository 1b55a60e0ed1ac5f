import { createHash } from "node:crypto";
import { mkdir, mkdtemp, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { ModelSettings } from "../settings.js";

export interface Checkpoint {
  readonly name: string;
  readonly repository: string;
  readonly revision: string;
  readonly files: readonly CheckpointFile[];
}

interface CheckpointFile {
  readonly name: string;
  readonly bytes: number;
  readonly sha256: string;
}

const SCRATCH_PREFIX = "partial-";
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

/** Downloads, verifies and converts a checkpoint. The target appears in one rename, so it is whole or absent. */
export async function installCheckpoint(
  checkpoint: Checkpoint,
  target: string,
  { signal, onDownload }: Pick<ModelSettings, "signal" | "onDownload">,
): Promise<void> {
  const folder = dirname(target);
  await mkdir(folder, { recursive: true });
  await removeAbandoned(folder);
  const scratch = await mkdtemp(join(folder, SCRATCH_PREFIX));
  try {
    const endpoint = (process.env["HF_ENDPOINT"] || "https://huggingface.co").replace(/\/+$/, "");
    const totalBytes = checkpoint.files.reduce((sum, file) => sum + file.bytes, 0);
    let receivedBytes = 0;
    for (const file of checkpoint.files) {
      const url = `${endpoint}/${checkpoint.repository}/resolve/${checkpoint.revision}/${file.name}`;
      const chunks = verifiedChunks(await fetch(url, { signal }), file, (bytes) => {
        receivedBytes += bytes;
        onDownload?.({ name: checkpoint.name, receivedBytes, totalBytes });
      });
      await writeFile(join(scratch, file.name), chunks);
    }
    const { convertToGguf } = await import("./convert.js");
    await convertToGguf(scratch, join(scratch, "model.gguf"), signal);
    await rename(join(scratch, "model.gguf"), target);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function* verifiedChunks(
  response: Response,
  file: CheckpointFile,
  onChunk: (bytes: number) => void,
): AsyncGenerator<Uint8Array> {
  if (!response.ok || response.body === null) throw new Error(`HTTP ${response.status} for ${file.name}`);
  const hash = createHash("sha256");
  for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
    hash.update(chunk);
    onChunk(chunk.length);
    yield chunk;
  }
  if (hash.digest("hex") !== file.sha256) throw new Error(`${file.name} does not have the expected SHA-256`);
}

/** A killed process leaves its scratch folder behind. A recent one may belong to a fetch that is still going. */
async function removeAbandoned(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (!name.startsWith(SCRATCH_PREFIX)) continue;
    const path = join(folder, name);
    const changed = (await stat(path).catch(() => undefined))?.mtimeMs ?? Date.now();
    if (Date.now() - changed > ABANDONED_AFTER_MS) await rm(path, { recursive: true, force: true });
  }
}
