import { open, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { GGMLQuantizationType } from "@huggingface/gguf";
import { ggufHeader, paddingAfter, type TensorLayout } from "./gguf-header.js";
import { readMetadata, type LlamaConfig } from "./gguf-metadata.js";
import { quantize, quantizedBytes } from "./quantize.js";
import { listTensors, type Tensor } from "./safetensors.js";

const GGUF_NAMES: Readonly<Record<string, string>> = {
  embed_tokens: "token_embd",
  norm: "output_norm",
  input_layernorm: "attn_norm",
  post_attention_layernorm: "ffn_norm",
  q_proj: "attn_q",
  k_proj: "attn_k",
  v_proj: "attn_v",
  o_proj: "attn_output",
  gate_proj: "ffn_gate",
  up_proj: "ffn_up",
  down_proj: "ffn_down",
};

/** Writes the SmolLM checkpoint in a folder as a Q8_0 GGUF file, one tensor at a time. */
export async function convertToGguf(folder: string, target: string, signal?: AbortSignal): Promise<void> {
  const { config, metadata } = await readMetadata(folder);
  const names = (await readdir(folder)).filter((name) => name.endsWith(".safetensors")).sort();
  const shards = await Promise.all(names.map((name) => open(join(folder, name))));
  async function* parts(): AsyncGenerator<Uint8Array> {
    const tensors = (await Promise.all(shards.map(listTensors))).flat();
    yield ggufHeader(metadata, tensors.map(layoutOf));
    for (const tensor of tensors) {
      const bytes = await encode(tensor, config);
      yield bytes;
      yield paddingAfter(bytes.length);
    }
  }
  try {
    await writeFile(target, parts(), { signal, flush: true });
  } finally {
    await Promise.all(shards.map((shard) => shard.close()));
  }
}

function layoutOf({ name, shape }: Tensor): TensorLayout {
  const part = GGUF_NAMES[name.split(".").at(-2) ?? ""];
  if (part === undefined) throw new Error(`the tensor ${name} is not part of a SmolLM model`);
  const layer = /\.layers\.(\d+)\./.exec(name)?.[1];
  const count = shape.reduce((product, size) => product * size);
  const isVector = shape.length === 1;
  return {
    name: layer === undefined ? `${part}.weight` : `blk.${layer}.${part}.weight`,
    shape,
    type: isVector ? GGMLQuantizationType.F32 : GGMLQuantizationType.Q8_0,
    bytes: isVector ? count * 4 : quantizedBytes(count),
  };
}

async function encode({ name, shape, read }: Tensor, config: LlamaConfig): Promise<Uint8Array> {
  const weights = await read();
  if (shape.length === 1) return new Uint8Array(weights.buffer);
  const isRotated = /\.[qk]_proj\./.test(name);
  const headRows = config.hidden_size / config.num_attention_heads;
  return quantize(isRotated ? interleaveHalves(weights, headRows, config.hidden_size) : weights);
}

/** Rotary embedding pairs a head's row i with row i + half in the checkpoint, but neighbouring rows in llama.cpp. */
function interleaveHalves(weights: Float32Array, headRows: number, columns: number): Float32Array {
  const result = new Float32Array(weights.length);
  for (let row = 0; row < weights.length / columns; row++) {
    const inHead = row % headRows;
    const from = row - inHead + Math.floor(inHead / 2) + (inHead % 2) * (headRows / 2);
    result.set(weights.subarray(from * columns, (from + 1) * columns), row * columns);
  }
  return result;
}
