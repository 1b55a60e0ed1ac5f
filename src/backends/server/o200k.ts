/** Plain o200k. It takes a while to load, so that waits until the first count. */
export async function countO200k(text: string): Promise<number> {
  const { countTokens } = await import("gpt-tokenizer/encoding/o200k_base");
  return countTokens(text, { disallowedSpecial: new Set() });
}
