import { createRequire } from "node:module";
import type MarkdownIt from "markdown-it";
import { present } from "../diagnostics/fault.js";
import { RANK, type Boundary, type Outline, type Section, type Table } from "./outline.js";

/** In characters. The parser holds every block of a text in memory at once. */
export const LONGEST_MARKDOWN = 16_000_000;

/** Its closing dashes would otherwise make a heading of it. */
const FRONT_MATTER = /^---\n[\w-]+:[^]*?\n---\n/;

let parser: InstanceType<typeof MarkdownIt> | undefined;

export function markdownOutline(text: string): Outline {
  parser ??= new (createRequire(import.meta.url)("markdown-it") as typeof MarkdownIt)({ html: true }).disable("inline");
  const lineStarts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length)];
  const offsetOf = (line: number): number => lineStarts[line] ?? text.length;
  const tokens = parser.parse(
    text.replace(FRONT_MATTER, (matter) => matter.replace(/./g, "")),
    {},
  );

  const boundaries: Boundary[] = [];
  const sections: Section[] = [];
  const tables: Table[] = [];
  const open: { level: number; section: Section & { end: number } }[] = [];
  let lastStart = 0;
  tokens.forEach(({ type, map, level: nesting, tag }, at) => {
    if (map === null || type === "inline") return;
    const start = offsetOf(map[0]);
    let rank: number = nesting === 0 ? RANK.block : RANK.inner;
    if (type === "table_open") tables.push({ start, body: offsetOf(map[0] + 2), end: offsetOf(map[1]) });
    if (type === "heading_open" && nesting === 0) {
      const level = Number(tag.slice(1));
      while ((open.at(-1)?.level ?? 0) >= level) present(open.pop()).section.end = start;
      const title = present(tokens[at + 1]).content;
      const section = { start, end: text.length, title, parent: open.at(-1)?.section, isPiece: true };
      sections.push(section);
      open.push({ level, section });
      rank = RANK.section + level - 1;
    }
    // A heading stays with what follows it, and a table's header with its first row.
    const isHeld = type === "tbody_open" || tokens[at - 1]?.type === "heading_close";
    if (start > lastStart && !isHeld) boundaries.push({ start, rank });
    lastStart = start;
  });
  return { boundaries, sections, tables };
}
