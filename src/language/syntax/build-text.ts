import type { Cursor } from "./cursor.js";

interface Escaped {
  readonly escape: string;
}

/** The characters and holes of a quoted text, with escapes read and a long text's indent dropped. */
export function buildTextParts<Hole extends object>(
  text: Cursor,
  buildHole: (hole: Cursor) => Hole,
): (string | Hole)[] {
  const written = mergeStrings(
    text.all("chosen").map((part): string | Escaped | Hole => {
      if (part.rule === "hole") return buildHole(part);
      return part.rule === "Escape" ? { escape: part.name } : part.name;
    }),
  );
  // Escapes are read last, so that `\n` starts no line and `\t` is no indent.
  const parts = text.rule === "longText" ? dedent(written) : written;
  return mergeStrings(parts.map((part) => (typeof part === "object" && "escape" in part ? unescaped(part) : part)));
}

function unescaped({ escape }: Escaped): string {
  return /[{}]/.test(escape) ? escape.slice(1) : (JSON.parse(`"${escape}"`) as string);
}

function mergeStrings<Other>(parts: readonly (string | Other)[]): (string | Other)[] {
  const merged: (string | Other)[] = [];
  for (const part of parts) {
    const last = merged.at(-1);
    if (typeof part === "string" && typeof last === "string") merged[merged.length - 1] = last + part;
    else if (part !== "") merged.push(part);
  }
  return merged;
}

function dedent<Other>(parts: readonly (string | Other)[]): (string | Other)[] {
  const last = parts.length - 1;
  const trimmed = parts.map((part, at) => {
    if (typeof part !== "string") return part;
    // Nobody sees a space at the end of a line, and editors add and remove them, so it must not change a prompt.
    const bare = part.replace(/(?<![ \t])[ \t]+\n/g, "\n");
    return at === last ? bare.replace(/\n[ \t]*$/, "") : bare;
  });
  // A hole or an escape counts as a line's content, so each is written here as one letter.
  const outline = trimmed.map((part) => (typeof part === "string" ? part : "x")).join("");
  const indents = outline.match(/(?<=\n)[ \t]*(?=[^ \t\n])/g) ?? [];
  const common = indents.reduce((least, indent) => Math.min(least, indent.length), Infinity);
  return trimmed.map((part, at) => {
    if (typeof part !== "string") return part;
    const flush = part.replace(/\n([ \t]*)/g, (_line, indent: string) => `\n${indent.slice(common)}`);
    return at === 0 ? flush.replace(/^\n/, "") : flush;
  });
}
