import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { GGUFValueType } from "@huggingface/gguf";

export interface LlamaConfig {
  readonly model_type?: string;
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
  readonly added_tokens: readonly { readonly id: number; readonly content: string; readonly special: boolean }[];
  readonly model: { readonly vocab: Record<string, number>; readonly merges: readonly (string | readonly string[])[] };
}

export type Metadata = Record<string, { type: GGUFValueType; subType?: GGUFValueType; value: unknown }>;

const NORMAL_TOKEN = 1;
const CONTROL_TOKEN = 3;
const USER_DEFINED_TOKEN = 4;
const MOSTLY_Q8_0 = 7;

/** llama.cpp's names for a model's layout, and for the rules that cut its text into words. */
const SMOLLM2 = { architecture: "llama", preTokenizer: "smollm" };
const SMOLLM3 = { architecture: "smollm3", preTokenizer: "smaug-bpe" };

/** Reads a SmolLM checkpoint's settings and tokenizer, and gives them the names that llama.cpp looks for. */
export async function readMetadata(folder: string): Promise<{ config: LlamaConfig; metadata: Metadata }> {
  const read = async <T>(name: string): Promise<T> => JSON.parse(await readFile(join(folder, name), "utf8")) as T;
  const config = await read<LlamaConfig>("config.json");
  const tokenizer = await read<Tokenizer>("tokenizer.json");
  const templateFile = join(folder, "chat_template.jinja");
  const template = existsSync(templateFile)
    ? await readFile(templateFile, "utf8")
    : (await read<{ chat_template: string }>("tokenizer_config.json")).chat_template;
  const { architecture, preTokenizer } = config.model_type === "smollm3" ? SMOLLM3 : SMOLLM2;

  const tokens = Object.entries(tokenizer.model.vocab)
    .toSorted(([, a], [, b]) => a - b)
    .map(([token]) => token);
  const tokenTypes = tokens.map(() => NORMAL_TOKEN);
  for (const { id, content, special } of tokenizer.added_tokens) {
    tokens[id] = content;
    tokenTypes[id] = special ? CONTROL_TOKEN : USER_DEFINED_TOKEN;
  }
  const merges = tokenizer.model.merges.map((pair) => (typeof pair === "string" ? pair : pair.join(" ")));
  const { ARRAY, BOOL, FLOAT32, INT32, STRING, UINT32 } = GGUFValueType;
  const metadata: Metadata = {
    "general.architecture": { type: STRING, value: architecture },
    "general.file_type": { type: UINT32, value: MOSTLY_Q8_0 },
    "general.quantization_version": { type: UINT32, value: 2 },
    [`${architecture}.block_count`]: { type: UINT32, value: config.num_hidden_layers },
    [`${architecture}.context_length`]: { type: UINT32, value: config.max_position_embeddings },
    [`${architecture}.embedding_length`]: { type: UINT32, value: config.hidden_size },
    [`${architecture}.feed_forward_length`]: { type: UINT32, value: config.intermediate_size },
    [`${architecture}.vocab_size`]: { type: UINT32, value: tokens.length },
    [`${architecture}.attention.head_count`]: { type: UINT32, value: config.num_attention_heads },
    [`${architecture}.attention.head_count_kv`]: { type: UINT32, value: config.num_key_value_heads },
    [`${architecture}.attention.layer_norm_rms_epsilon`]: { type: FLOAT32, value: config.rms_norm_eps },
    [`${architecture}.rope.dimension_count`]: { type: UINT32, value: config.hidden_size / config.num_attention_heads },
    [`${architecture}.rope.freq_base`]: { type: FLOAT32, value: config.rope_theta },
    "tokenizer.chat_template": { type: STRING, value: template },
    "tokenizer.ggml.model": { type: STRING, value: "gpt2" },
    "tokenizer.ggml.pre": { type: STRING, value: preTokenizer },
    "tokenizer.ggml.tokens": { type: ARRAY, subType: STRING, value: tokens },
    "tokenizer.ggml.token_type": { type: ARRAY, subType: INT32, value: tokenTypes },
    "tokenizer.ggml.merges": { type: ARRAY, subType: STRING, value: merges },
    "tokenizer.ggml.bos_token_id": { type: UINT32, value: config.bos_token_id },
    "tokenizer.ggml.eos_token_id": { type: UINT32, value: config.eos_token_id },
    "tokenizer.ggml.add_bos_token": { type: BOOL, value: false },
    "tokenizer.ggml.add_space_prefix": { type: BOOL, value: false },
  };
  return { config, metadata };
}
