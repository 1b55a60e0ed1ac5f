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
  const table = json(header);
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(table.length)).buffer), table, ...blocks]);
}

const json = (value: object) => Buffer.from(JSON.stringify(value));

function shapesFor(vocabulary: number) {
  const square = [WIDTH, WIDTH];
  return {
    embed_tokens: [vocabulary, WIDTH],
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
  };
}

/** The files of an untrained one-layer model with SmolLM's layout, and nearly a token for each byte. */
export function tinyCheckpoint(): Record<string, Buffer> {
  const tokens = [...SPECIAL, ...byteTokens(), "Ġt"];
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
      added_tokens: SPECIAL.map((content, id) => ({ id, content, special: true })),
      model: { vocab: Object.fromEntries(tokens.map((token, id) => [token, id])), merges: ["Ġ t"] },
    }),
    "tokenizer_config.json": json({
      chat_template:
        "{% for m in messages %}{{ '<|im_start|>' + m['role'] + '\n' + m['content'] + '<|im_end|>\n' }}{% endfor %}" +
        "{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}",
    }),
    "model.safetensors": safetensors(shapesFor(tokens.length)),
  };
}

/** The same model as SmolLM3 is published: two shards, added tokens after the vocabulary, and a template file. */
export function tinySmolLm3(): Record<string, Buffer> {
  const { "config.json": config } = tinyCheckpoint();
  const tokens = [...byteTokens(), "Ġt"];
  const added = [...SPECIAL, "<think>", "</think>"].map((content, at) => ({
    id: tokens.length + at,
    content,
    special: at < SPECIAL.length,
  }));
  const shapes = Object.entries(shapesFor(tokens.length + added.length));
  return {
    "config.json": json({ ...JSON.parse(String(config)), model_type: "smollm3", bos_token_id: 257, eos_token_id: 259 }),
    "tokenizer.json": json({
      added_tokens: added,
      model: { vocab: Object.fromEntries(tokens.map((token, id) => [token, id])), merges: [["Ġ", "t"]] },
    }),
    "chat_template.jinja": Buffer.from(
      "{% for m in messages %}{{ '<|im_start|>' + m['role'] + '\n' }}" +
        "{% if m['role'] == 'assistant' and enable_thinking == false %}{{ '<think>\n\n</think>\n' }}{% endif %}" +
        "{{ m['content'] + '<|im_end|>\n' }}{% endfor %}",
    ),
    "model-00001-of-00002.safetensors": safetensors(Object.fromEntries(shapes.slice(0, 5))),
    "model-00002-of-00002.safetensors": safetensors(Object.fromEntries(shapes.slice(5))),
  };
}
