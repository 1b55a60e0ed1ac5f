const BLOCK = 32;
const BLOCK_BYTES = 2 + BLOCK;

export function quantizedBytes(count: number): number {
  return (count / BLOCK) * BLOCK_BYTES;
}

/** Q8_0: each block of 32 weights becomes a float16 scale and 32 signed bytes. */
export function quantize(weights: Float32Array): Uint8Array {
  const bytes = new Uint8Array(quantizedBytes(weights.length));
  const view = new DataView(bytes.buffer);
  for (let start = 0, out = 0; start < weights.length; start += BLOCK, out += BLOCK_BYTES) {
    let largest = 0;
    for (let i = 0; i < BLOCK; i++) largest = Math.max(largest, Math.abs(weights[start + i] ?? 0));
    if (largest === 0) continue;
    view.setUint16(out, float16Bits(largest / 127), true);
    const inverse = 127 / largest;
    for (let i = 0; i < BLOCK; i++) bytes[out + 2 + i] = Math.floor((weights[start + i] ?? 0) * inverse + 0.5);
  }
  return bytes;
}

/** For a positive number in range. A fraction that rounds up carries into the exponent, as it should. */
function float16Bits(value: number): number {
  const exponent = Math.max(-14, Math.floor(Math.log2(value)));
  return ((exponent + 14) << 10) + Math.round(value * 2 ** (10 - exponent));
}
