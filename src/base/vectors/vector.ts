/** A direction, with each component in eight bits. That moves a similarity by about 0.001, and takes a quarter of the room. */
export type Vector = Int8Array;

export const MOST_DIMENSIONS = 8_192;

/** The characters of the longest packed vector. */
export const LONGEST_PACKED = 4 * Math.ceil(MOST_DIMENSIONS / 3);

export function vectorOf(components: ArrayLike<number>): Vector {
  let largest = 0;
  for (let at = 0; at < components.length; at++) largest = Math.max(largest, Math.abs(components[at] as number));
  const vector = new Int8Array(components.length);
  for (let at = 0; largest > 0 && at < vector.length; at++)
    vector[at] = Math.round((127 * (components[at] as number)) / largest);
  return vector;
}

/** As a program holds it and the cache stores it: one signed byte for each component, in base64. */
export function packed(vector: Vector): string {
  return Buffer.from(vector.buffer, vector.byteOffset, vector.length).toString("base64");
}

export function unpacked(text: string): Vector {
  return new Int8Array(Buffer.from(text, "base64"));
}

export function dot(first: Vector, second: Vector): number {
  let sum = 0;
  for (let at = 0; at < first.length; at++) sum = (sum + Math.imul(first[at] as number, second[at] as number)) | 0;
  return sum;
}

export function lengthOf(vector: Vector): number {
  return Math.sqrt(dot(vector, vector));
}

/** The cosine of their angle. A blank text's vector has no components, and is like nothing. */
export function similarity(first: Vector, second: Vector): number {
  const squares = dot(first, first) * dot(second, second);
  return squares === 0 ? 0 : dot(first, second) / Math.sqrt(squares);
}

/** The direction of a whole text, from the embeddings of its pieces and their sizes. */
export function meanDirection(pieces: readonly { components: ArrayLike<number>; weight: number }[]): Vector {
  const sum = new Float64Array(pieces[0]?.components.length ?? 0);
  for (const { components, weight } of pieces) {
    let squares = 0;
    for (let at = 0; at < sum.length; at++) squares += (components[at] as number) ** 2;
    const scale = squares === 0 ? 0 : weight / Math.sqrt(squares);
    for (let at = 0; at < sum.length; at++) sum[at] = (sum[at] as number) + scale * (components[at] as number);
  }
  return vectorOf(sum);
}
