/** Three digits of an amount under a dollar, since one call costs a fraction of a cent. */
export function money(dollars: number): string {
  const digits = dollars < 1 ? { maximumSignificantDigits: 3 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return `$${dollars.toLocaleString("en-US", digits)}`;
}
