import { createHash } from "node:crypto";
import { constants, createReadStream } from "node:fs";
import { open, rm, type FileHandle } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { fetch, type Dispatcher } from "undici";

export interface RemoteFile {
  readonly name: string;
  readonly bytes: number;
  readonly sha256: string;
}

interface Transfer {
  readonly dispatcher: Dispatcher;
  readonly signal: AbortSignal | undefined;
  /** Told how many of the file's bytes are on the disk. */
  readonly onProgress: (bytes: number) => void;
}

/**
 * Fetches what `path` still lacks of a file, and checks the whole.
 * Each byte is written at its own offset, so two processes may fill one file at once.
 */
export async function download(url: string, file: RemoteFile, path: string, transfer: Transfer): Promise<void> {
  const handle = await open(path, constants.O_RDWR | constants.O_CREAT);
  try {
    for (let had = (await handle.stat()).size; had < file.bytes;) {
      const failure = await fetchFrom(had, url, file, handle, transfer).catch((cause: unknown) => cause);
      transfer.signal?.throwIfAborted();
      if (failure === undefined) break;
      const { size } = await handle.stat();
      // A connection that broke is tried again for as long as that gains ground.
      if (size <= had) throw failure;
      had = size;
    }
  } finally {
    await handle.close();
  }
  transfer.onProgress(file.bytes);
  const hash = createHash("sha256");
  await pipeline(createReadStream(path, { highWaterMark: 2 ** 20 }), hash, { signal: transfer.signal });
  if (hash.digest("hex") === file.sha256) return;
  await rm(path, { force: true });
  throw new Error(`${file.name} does not have the expected SHA-256`);
}

async function fetchFrom(
  start: number,
  url: string,
  file: RemoteFile,
  handle: FileHandle,
  { dispatcher, signal, onProgress }: Transfer,
): Promise<void> {
  const response = await fetch(url, { dispatcher, signal, headers: start > 0 ? { range: `bytes=${start}-` } : {} });
  if (!response.ok || response.body === null) throw new Error(`HTTP ${response.status} for ${file.name}`);
  // A server that ignores the range sends the file from its beginning.
  let position = response.status === 206 ? start : 0;
  for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
    for (let done = 0; done < chunk.length;)
      done += (await handle.write(chunk, done, chunk.length - done, position + done)).bytesWritten;
    position += chunk.length;
    // A file that is too long is the wrong one, as its hash will show.
    if (position > file.bytes) return;
    onProgress(position);
  }
}
