import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { GGUFValueType } from "@huggingface/gguf";

export interface LlamaConfig {
  readonly hidden_size: number;
  readonly intermediate_size: number;
  readonly max_position_embeddings: number;
  readonly num_attention_heads: number;
  readonly num_hidden_layers: number;
  readonly num_key_value_heads: number;
  readonly rms_norm_eps: number;
  readonly rope_theta: number;
  readonly bos_token_id: number;
  readonly eos_token_id: number;
}

interface Tokenizer {
  readonly added_tokens: readonly { readonly id: number }[];
  readonly model: { readonly vocab: Record<string, number>; readonly merges: readonly string[] };
}

export type Metadata = Record<string, { type: GGUFValueType; subType?: GGUFValueType; value: unknown }>;

const NORMAL_TOKEN = 1;
const CONTROL_TOKEN = 3;
const MOSTLY_Q8_0 = 7;

/** Reads a SmolLM checkpoint's settings and tokenizer, and gives them the names that llama.cpp looks for. */
export async function readMetadata(folder: string): Promise<{ config: LlamaConfig; metadata: Metadata }> {
  const read = async <T>(name: string): Promise<T> => JSON.parse(await readFile(join(folder, name), "utf8")) as T;
  const config = await read<LlamaConfig>("config.json");
  const tokenizer = await read<Tokenizer>("tokenizer.json");
  const { chat_template } = await read<{ chat_template: string }>("tokenizer_config.json");

  const tokens = Object.entries(tokenizer.model.vocab)
    .toSorted(([, a], [, b]) => a - b)
    .map(([token]) => token);
  const special = new Set(tokenizer.added_tokens.map(({ id }) => id));
  const tokenTypes = tokens.map((_, id) => (special.has(id) ? CONTROL_TOKEN : NORMAL_TOKEN));
  const { ARRAY, BOOL, FLOAT32, INT32, STRING, UINT32 } = GGUFValueType;
  const metadata: Metadata = {
    "general.architecture": { type: STRING, value: "llama" },
    "general.file_type": { type: UINT32, value: MOSTLY_Q8_0 },
    "general.quantization_version": { type: UINT32, value: 2 },
    "llama.block_count": { type: UINT32, value: config.num_hidden_layers },
    "llama.context_length": { type: UINT32, value: config.max_position_embeddings },
    "llama.embedding_length": { type: UINT32, value: config.hidden_size },
    "llama.feed_forward_length": { type: UINT32, value: config.intermediate_size },
    "llama.vocab_size": { type: UINT32, value: tokens.length },
    "llama.attention.head_count": { type: UINT32, value: config.num_attention_heads },
    "llama.attention.head_count_kv": { type: UINT32, value: config.num_key_value_heads },
    "llama.attention.layer_norm_rms_epsilon": { type: FLOAT32, value: config.rms_norm_eps },
    "llama.rope.dimension_count": { type: UINT32, value: config.hidden_size / config.num_attention_heads },
    "llama.rope.freq_base": { type: FLOAT32, value: config.rope_theta },
    "tokenizer.chat_template": { type: STRING, value: chat_template },
    "tokenizer.ggml.model": { type: STRING, value: "gpt2" },
    "tokenizer.ggml.pre": { type: STRING, value: "smollm" },
    "tokenizer.ggml.tokens": { type: ARRAY, subType: STRING, value: tokens },
    "tokenizer.ggml.token_type": { type: ARRAY, subType: INT32, value: tokenTypes },
    "tokenizer.ggml.merges": { type: ARRAY, subType: STRING, value: tokenizer.model.merges },
    "tokenizer.ggml.bos_token_id": { type: UINT32, value: config.bos_token_id },
    "tokenizer.ggml.eos_token_id": { type: UINT32, value: config.eos_token_id },
    "tokenizer.ggml.add_bos_token": { type: BOOL, value: false },
    "tokenizer.ggml.add_space_prefix": { type: BOOL, value: false },
  };
  return { config, metadata };
}
