/** Patterns for those of the code's names that a question puts in backticks, or else writes as no English word is. */
export function patternsByWording(question: string, code: string): string[] {
  const quoted = question.match(/(?<=`)\w+(?=(\(\))?`)/g);
  const names = quoted ?? question.match(/\b(\w*([a-z][A-Z]|\w_)\w*\b|\w+(?=\(\)))/g) ?? [];
  return [...new Set(names)].map((name) => `\\b${name}\\b`).filter((pattern) => new RegExp(pattern).test(code));
}
