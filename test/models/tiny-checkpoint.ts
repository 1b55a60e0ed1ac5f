const WIDTH = 64;
const SPECIAL = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"];

/** GPT-2's printable stand-in for each byte. */
function byteTokens() {
  let next = 256;
  const isPrintable = (byte: number) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  return Array.from({ length: 256 }, (_, byte) => String.fromCodePoint(isPrintable(byte) ? byte : next++));
}

/** A weight that bfloat16 holds exactly. */
export function weightAt(index: number) {
  return Math.round(Math.sin(index * index) * 100) / 256;
}

function safetensors(shapes: Record<string, number[]>) {
  const header: Record<string, object> = {};
  let offset = 0;
  const blocks = Object.entries(shapes).map(([name, shape]) => {
    const weights = Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) => weightAt(i));
    const block = Buffer.from(Uint16Array.from(new Uint32Array(weights.buffer), (bits) => bits >>> 16).buffer);
    header[`model.${name}.weight`] = { dtype: "BF16", shape, data_offsets: [offset, (offset += block.length)] };
    return block;
  });
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, ...blocks]);
}

/** The files of an untrained one-layer model with SmolLM's layout, and nearly a token for each byte. */
export function tinyCheckpoint(): Record<string, Buffer> {
  const tokens = [...SPECIAL, ...byteTokens(), "Ġt"];
  const square = [WIDTH, WIDTH];
  const json = (value: object) => Buffer.from(JSON.stringify(value));
  return {
    "config.json": json({
      hidden_size: WIDTH,
      intermediate_size: WIDTH,
      max_position_embeddings: 512,
      num_attention_heads: 2,
      num_hidden_layers: 1,
      num_key_value_heads: 1,
      rms_norm_eps: 1e-5,
      rope_theta: 10_000,
      bos_token_id: 1,
      eos_token_id: 2,
    }),
    "tokenizer.json": json({
      added_tokens: SPECIAL.map((_, id) => ({ id })),
      model: { vocab: Object.fromEntries(tokens.map((token, id) => [token, id])), merges: ["Ġ t"] },
    }),
    "tokenizer_config.json": json({
      chat_template:
        "{% for m in messages %}{{ '<|im_start|>' + m['role'] + '\n' + m['content'] + '<|im_end|>\n' }}{% endfor %}" +
        "{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}",
    }),
    "model.safetensors": safetensors({
      embed_tokens: [tokens.length, WIDTH],
      norm: [WIDTH],
      "layers.0.input_layernorm": [WIDTH],
      "layers.0.post_attention_layernorm": [WIDTH],
      "layers.0.self_attn.q_proj": square,
      "layers.0.self_attn.k_proj": [WIDTH / 2, WIDTH],
      "layers.0.self_attn.v_proj": [WIDTH / 2, WIDTH],
      "layers.0.self_attn.o_proj": square,
      "layers.0.mlp.gate_proj": square,
      "layers.0.mlp.up_proj": square,
      "layers.0.mlp.down_proj": square,
    }),
  };
}
