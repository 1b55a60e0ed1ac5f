import type { FileHandle } from "node:fs/promises";

export interface Tensor {
  readonly name: string;
  readonly shape: readonly number[];
  readonly read: () => Promise<Float32Array>;
}

interface Entry {
  readonly dtype: string;
  readonly shape: readonly number[];
  readonly data_offsets: readonly [number, number];
}

/** Lists the tensors of a safetensors file. Each is read only when asked for, to keep memory low. */
export async function listTensors(file: FileHandle): Promise<Tensor[]> {
  const headerBytes = Number((await readBytes(file, 0, 8)).readBigUInt64LE());
  const header = JSON.parse((await readBytes(file, 8, headerBytes)).toString()) as Record<string, Entry>;
  return Object.entries(header)
    .filter(([name]) => name !== "__metadata__")
    .map(([name, { dtype, shape, data_offsets }]) => {
      const [start, end] = data_offsets;
      const read = async (): Promise<Float32Array> => {
        if (dtype !== "BF16" && dtype !== "F32") throw new Error(`the tensor ${name} is ${dtype}, not BF16 or F32`);
        const bytes = await readBytes(file, 8 + headerBytes + start, end - start);
        return dtype === "BF16" ? widen(bytes) : new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
      };
      return { name, shape, read };
    });
}

async function readBytes(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
  if (bytesRead < length) throw new Error("the safetensors file ends too soon");
  return buffer;
}

/** A bfloat16 is the upper half of a float32. */
function widen(bytes: Buffer): Float32Array {
  const halves = new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
  const words = new Uint32Array(halves.length);
  for (let i = 0; i < halves.length; i++) words[i] = (halves[i] ?? 0) << 16;
  return new Float32Array(words.buffer);
}
