/** How converted text shows what a page shows by position or by a drawn line. It is the same for every format. */

export const [EMPTY_BOX, TICKED_BOX] = ["☐", "☒"];

/** These read rightly on the line, and cannot be taken for part of a number. */
const NEEDS_NO_MARK = /^(?:st|nd|rd|th|[®™©°ºª*†‡]+)$/;

function marked(text: string, mark: (core: string) => string): string {
  const core = text.trim();
  return core === "" ? text : text.replace(core, () => mark(core));
}

function script(sign: string, core: string): string {
  return /^(?:[-−]?[\p{L}\p{N}]+|\[[^\]]*\]|\([^)]*\))$/u.test(core) ? sign + core : `${sign}(${core})`;
}

/** Without a mark, $500 with footnote 1 would be $5001. */
export function raised(text: string): string {
  return marked(text, (core) => (NEEDS_NO_MARK.test(core) ? core : script("^", core)));
}

export function lowered(text: string): string {
  return marked(text, (core) => script("_", core));
}

/** Words that are struck out must not read as if they still held. */
export function struck(text: string): string {
  return marked(text, (core) => `~~${core}~~`);
}
