import { open, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { GGMLQuantizationType, GGUFValueType } from "@huggingface/gguf";
import { ggufHeader, paddingAfter, type TensorLayout } from "./gguf-header.js";
import type { Metadata } from "./gguf-metadata.js";
import { quantize, quantizedBytes } from "./quantize.js";
import { listTensors, type Tensor } from "./safetensors.js";

interface BertConfig {
  readonly hidden_size: number;
  readonly intermediate_size: number;
  readonly max_position_embeddings: number;
  readonly num_attention_heads: number;
  readonly num_hidden_layers: number;
  readonly layer_norm_eps: number;
  readonly type_vocab_size: number;
}

/** The pooler is not among them, as a sentence's embedding is the mean of its tokens'. */
const GGUF_NAMES: Readonly<Record<string, string>> = {
  "embeddings.word_embeddings": "token_embd",
  "embeddings.position_embeddings": "position_embd",
  "embeddings.token_type_embeddings": "token_types",
  "embeddings.LayerNorm": "token_embd_norm",
  "attention.self.query": "attn_q",
  "attention.self.key": "attn_k",
  "attention.self.value": "attn_v",
  "attention.output.dense": "attn_output",
  "attention.output.LayerNorm": "attn_output_norm",
  "intermediate.dense": "ffn_up",
  "output.dense": "ffn_down",
  "output.LayerNorm": "layer_output_norm",
};

const [NORMAL_TOKEN, CONTROL_TOKEN] = [1, 3];
const MEAN_POOLING = 1;

/** Writes the BERT sentence encoder in a folder as a Q8_0 GGUF file. */
export async function convertBert(folder: string, target: string, signal?: AbortSignal): Promise<void> {
  const read = async <T>(name: string): Promise<T> => JSON.parse(await readFile(join(folder, name), "utf8")) as T;
  const { model } = await read<{ model: { vocab: Record<string, number> } }>("tokenizer.json");
  const metadata = metadataOf(await read<BertConfig>("config.json"), model.vocab);
  const weights = await open(join(folder, "model.safetensors"));
  async function* parts(): AsyncGenerator<Uint8Array> {
    const kept = (await listTensors(weights)).flatMap((tensor) => {
      const layout = layoutOf(tensor);
      return layout ? [{ tensor, layout }] : [];
    });
    yield ggufHeader(
      metadata,
      kept.map(({ layout }) => layout),
    );
    for (const { tensor, layout } of kept) {
      const values = await tensor.read();
      yield layout.type === GGMLQuantizationType.F32 ? new Uint8Array(values.buffer) : quantize(values);
      yield paddingAfter(layout.bytes);
    }
  }
  try {
    await writeFile(target, parts(), { signal, flush: true });
  } finally {
    await weights.close();
  }
}

function layoutOf({ name, shape }: Tensor): TensorLayout | undefined {
  const [, layer, path = "", role] = /^(?:encoder\.layer\.(\d+)\.)?(.+)\.(weight|bias)$/.exec(name) ?? [];
  const part = GGUF_NAMES[path];
  if (part === undefined) return undefined;
  const count = shape.reduce((product, size) => product * size);
  // llama.cpp adds a row of the token types as it is stored.
  const isExact = shape.length === 1 || part === "token_types" || part === "position_embd";
  return {
    name: `${layer === undefined ? "" : `blk.${layer}.`}${part}.${role}`,
    shape,
    type: isExact ? GGMLQuantizationType.F32 : GGMLQuantizationType.Q8_0,
    bytes: isExact ? count * 4 : quantizedBytes(count),
  };
}

function metadataOf(config: BertConfig, vocabulary: Readonly<Record<string, number>>): Metadata {
  const pieces = Object.entries(vocabulary)
    .toSorted(([, a], [, b]) => a - b)
    .map(([piece]) => piece);
  const isSpecial = (piece: string): boolean => /^\[\w+\]$/.test(piece);
  // WordPiece marks the pieces that go on with a word, and llama.cpp those that begin one.
  const tokens = pieces.map((piece) =>
    isSpecial(piece) ? piece : piece.startsWith("##") ? piece.slice(2) : `▁${piece}`,
  );
  const { ARRAY, BOOL, FLOAT32, INT32, STRING, UINT32 } = GGUFValueType;
  const whole = (value: number | undefined): Metadata[string] => ({ type: UINT32, value });
  return {
    "general.architecture": { type: STRING, value: "bert" },
    "general.quantization_version": whole(2),
    "bert.block_count": whole(config.num_hidden_layers),
    "bert.context_length": whole(config.max_position_embeddings),
    "bert.embedding_length": whole(config.hidden_size),
    "bert.feed_forward_length": whole(config.intermediate_size),
    "bert.attention.head_count": whole(config.num_attention_heads),
    "bert.attention.layer_norm_epsilon": { type: FLOAT32, value: config.layer_norm_eps },
    "bert.attention.causal": { type: BOOL, value: false },
    "bert.pooling_type": whole(MEAN_POOLING),
    "tokenizer.ggml.model": { type: STRING, value: "bert" },
    "tokenizer.ggml.tokens": { type: ARRAY, subType: STRING, value: tokens },
    "tokenizer.ggml.token_type": {
      type: ARRAY,
      subType: INT32,
      value: pieces.map((piece) => (isSpecial(piece) ? CONTROL_TOKEN : NORMAL_TOKEN)),
    },
    "tokenizer.ggml.token_type_count": whole(config.type_vocab_size),
    "tokenizer.ggml.bos_token_id": whole(vocabulary["[CLS]"]),
    "tokenizer.ggml.eos_token_id": whole(vocabulary["[SEP]"]),
    "tokenizer.ggml.seperator_token_id": whole(vocabulary["[SEP]"]),
    "tokenizer.ggml.unknown_token_id": whole(vocabulary["[UNK]"]),
    "tokenizer.ggml.padding_token_id": whole(vocabulary["[PAD]"]),
  };
}
