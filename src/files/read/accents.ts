/** Joins accents to their letters. `normalize` alone would copy every text, and swap some Chinese characters for others. */
export function composed(text: string): string {
  if (!/[\u0300-\u036F]|[\u1161-\u11C2]|\u3099|\u309A/.test(text)) return text;
  return text.replace(/.(?:[\u0300-\u036F]|[\u1161-\u11C2]|\u3099|\u309A){1,8}/gu, (letter) => letter.normalize());
}
