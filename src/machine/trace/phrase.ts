import { inert } from "../../base/diagnostics/render.js";
import { FIXITIES, type Operator } from "../../language/syntax/operators.js";

/** Printed source, and how tightly it holds together, so that parentheses go only where they are needed. */
export interface Phrase {
  readonly text: string;
  readonly precedence: number;
}

const OPEN_ENDED = 0;
const APPLICATION = 9;
const ATOM = 10;

export function atom(text: string): Phrase {
  return { text, precedence: ATOM };
}

/** A `λ`, `let` or `if`, which reaches as far to the right as it can. */
export function openEnded(text: string): Phrase {
  return { text, precedence: OPEN_ENDED };
}

export const OMITTED = atom("…");

function atLeast(least: number, { text, precedence }: Phrase): string {
  return precedence < least ? `(${text})` : text;
}

export function literal(value: number | boolean): Phrase {
  return typeof value === "number" && value < 0
    ? { text: String(value), precedence: APPLICATION - 0.5 }
    : atom(String(value));
}

export function applied(callee: Phrase, items: readonly Phrase[]): Phrase {
  if (items.length === 0) return callee;
  const parts = [atLeast(APPLICATION, callee), ...items.map((item) => atLeast(ATOM, item))];
  return { text: parts.join(" "), precedence: APPLICATION };
}

export function infix(operator: Operator, left: Phrase, right: Phrase): Phrase {
  const { precedence, groups } = FIXITIES[operator];
  const side = (phrase: Phrase, which: string): string => atLeast(precedence + (groups === which ? 0 : 0.5), phrase);
  return { text: `${side(left, "left")} ${operator} ${side(right, "right")}`, precedence };
}

export function selected(record: Phrase, name: string): Phrase {
  return atom(`${atLeast(ATOM, record)}.${name}`);
}

export function bracketed(open: string, items: readonly Phrase[], close: string): Phrase {
  return atom(open + items.map(({ text }) => text).join(", ") + close);
}

/** Work that is under way inside a combinator or a library function. */
export function working(label: Phrase, branches: readonly Phrase[]): Phrase {
  return applied(label, [atom(`⟦${branches.map(({ text }) => text).join(" ∥ ")}⟧`)]);
}

/** Characters as they are written between quotes. A long text keeps its start and its end. */
export function escaped(characters: string, most: number): string {
  const ending = Math.floor(most / 3);
  const kept =
    characters.length <= most
      ? characters
      : [
          characters.slice(0, most - ending - 1).replace(/[\uD800-\uDBFF]$/, ""),
          characters.slice(characters.length - ending).replace(/^[\uDC00-\uDFFF]/, ""),
        ].join("…");
  return inert(JSON.stringify(kept).slice(1, -1)).replace(/\{(?=\{)/g, "\\{");
}
