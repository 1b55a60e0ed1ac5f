import {
  GGUFValueType,
  serializeGgufMetadata,
  type GGMLQuantizationType,
  type GGUFTypedMetadata,
} from "@huggingface/gguf";
import type { Metadata } from "./gguf-metadata.js";

export interface TensorLayout {
  readonly name: string;
  readonly shape: readonly number[];
  readonly type: GGMLQuantizationType;
  readonly bytes: number;
}

const ALIGNMENT = 32;

export function paddingAfter(bytes: number): Buffer {
  return Buffer.alloc((ALIGNMENT - (bytes % ALIGNMENT)) % ALIGNMENT);
}

/** Everything ahead of the weights. The library writes the metadata, but has no writer for the table of tensors. */
export function ggufHeader(metadata: Metadata, tensors: readonly TensorLayout[]): Buffer {
  const counted = {
    version: { type: GGUFValueType.UINT32, value: 3 },
    tensor_count: { type: GGUFValueType.UINT64, value: BigInt(tensors.length) },
    ...metadata,
  };
  const parts = [serializeGgufMetadata(counted as GGUFTypedMetadata, { alignment: 1 })];
  let offset = 0;
  for (const { name, shape, type, bytes } of tensors) {
    // GGUF lists the innermost dimension first.
    const dimensions = shape.toReversed().map(uint64);
    parts.push(
      uint64(name.length),
      Buffer.from(name),
      uint32(shape.length),
      ...dimensions,
      uint32(type),
      uint64(offset),
    );
    offset += bytes + paddingAfter(bytes).length;
  }
  const header = Buffer.concat(parts);
  return Buffer.concat([header, paddingAfter(header.length)]);
}

function uint32(value: number): Buffer {
  return Buffer.from(Uint32Array.of(value).buffer);
}

function uint64(value: number): Buffer {
  return Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
}
