import { present } from "../base/diagnostics/fault.js";
import { SOME } from "../language/types/builtin.js";
import { layoutsWithin, type Layout } from "../machine/replies/layout.js";
import { added, scaled, type Size } from "../machine/values/linear.js";
import { QUOTES, SEAM } from "../machine/values/size.js";
import { ITEMS, withParts, type Sizes } from "../machine/values/sizes.js";
import { mostOf, sumOf, times } from "../machine/values/unknown.js";

// What a reply's layout says of the tokens in its JSON.

type ListLayout = Extract<Layout, { kind: "list" }>;

const leastOf = (amounts: readonly number[]): number => Math.min(...amounts);

const isTree = (layout: Layout): boolean => layout.kind === "variant" && layout.name !== undefined;

/**
 * The fewest tokens in which any tokenizer writes a value. No token has both a word and the punctuation after it, so a
 * field takes one for its name and one for the `":`, and a number or a word in it takes one more, and one to end it.
 */
export function leastTokens(layout: Layout, within: readonly Layout[] = []): number {
  const field = (item: Layout): number => 2 + leastTokens(item, [...within, layout]) + Number(isWord(item));
  switch (layout.kind) {
    case "text":
    case "list":
      return 0;
    case "option":
      return Math.min(1, leastTokens(layout.item, within));
    case "record":
      return sumOf(layout.items, field);
    case "tuple":
      return sumOf(layout.items, (item) => leastTokens(item, within));
    case "variant":
      return within.includes(layout) ? 1 : leastOf(layout.cases.map(({ held }) => (held ? field(held) : 1)));
    default:
      return 1;
  }
}

function isWord(layout: Layout): boolean {
  return layout.kind === "variant" ? layout.cases.every(({ held }) => !held) : /number|boolean|date/.test(layout.kind);
}

/** The texts that a value is sure to have. Each may share a token with the punctuation around it. */
function textsIn(layout: Layout, within: readonly Layout[] = []): number {
  if (layout.kind === "text") return 1;
  if (layout.kind === "option") return textsIn(layout.item, within);
  if ("items" in layout) return sumOf(layout.items, (item) => textsIn(item, within));
  if (layout.kind !== "variant" || within.includes(layout)) return 0;
  return mostOf(layout.cases, ({ held }) => (held ? textsIn(held, [...within, layout]) : 0));
}

export function mostItems({ item, count }: ListLayout, cap: number): number {
  return Math.max(count.min, Math.min(count.max, Math.floor(cap / leastTokens(item))));
}

/** The fewest constructors of recursive types in a value. */
export function leastNodes(layout: Layout, within: readonly Layout[] = []): number {
  if ("items" in layout) return sumOf(layout.items, (item) => leastNodes(item, within));
  if (layout.kind === "list") return times(layout.count.min, leastNodes(layout.item, within));
  if (layout.kind !== "variant") return 0;
  if (within.includes(layout)) return Infinity;
  const cases = layout.cases.map(({ held }) => (held ? leastNodes(held, [...within, layout]) : 0));
  return Number(isTree(layout)) + leastOf(cases);
}

/** `1e20` is 3 tokens, and comes back as 21 digits. With its comma, no number gains more for each token that it takes. */
const [NUMBER_GROWTH, NUMBER_RATE] = [18, 18 / 4];

/** We count each digit of a date, where a server may count three as one. A time may come back written more fully. */
const [DATE_GROWTH, TIME_GROWTH, DATE_RATE] = [4, 24, 3];

/** The most tokens by which a reply's JSON, as we write and count it, can pass the cap in which it was written. */
export function rewritingGrowth(root: Layout, cap: number): number {
  const growth = (layout: Layout): number => {
    if (layout.kind === "number") {
      const { range, isWhole } = layout;
      const digits = range && isWhole ? String(Math.max(-range.min, range.max)) : "";
      return /^\d+$/.test(digits) ? digits.length - 1 : NUMBER_GROWTH;
    }
    if (layout.kind === "date") return layout.hasTime ? TIME_GROWTH : DATE_GROWTH;
    if (layout.kind === "option") return growth(layout.item);
    if (layout.kind === "list") return times(mostItems(layout, cap), growth(layout.item));
    if ("items" in layout) return sumOf(layout.items, growth);
    if (layout.kind !== "variant") return 0;
    if (isTree(layout)) return layoutsWithin(layout).some(({ kind }) => /number|date/.test(kind)) ? Infinity : 0;
    return mostOf(layout.cases, ({ held }) => (held ? growth(held) : 0));
  };
  const hasNumber = layoutsWithin(root).some(({ kind }) => kind === "number");
  return Math.min(growth(root), Math.ceil(cap * (hasNumber ? NUMBER_RATE : DATE_RATE)));
}

/** One kind of text, list or tree in a reply, wherever it occurs: what each unit of it takes of the cap, and their most. */
export interface Place {
  readonly weight: number;
  readonly most: number;
}

export interface Places {
  readonly places: readonly Place[];
  /** The reply's sizes, from one size for each place. */
  readonly sizes: (shares: readonly Size[]) => Sizes;
}

/** The parts of a value that share its tokens, or else those that share its nodes. */
export function sizesByPlace(root: Layout, cap: number, shared: "tokens" | "nodes" = "tokens"): Places {
  const places: Place[] = [];
  type Build = Places["sizes"];
  const place = (weight: number, most: number): ((shares: readonly Size[]) => Size) => {
    const at = places.push({ weight, most }) - 1;
    return (shares) => present(shares[at]);
  };
  const named =
    (parts: readonly (readonly [string, Build])[]): Build =>
    (shares) =>
      withParts(Object.fromEntries(parts.map(([name, build]) => [name, build(shares)])));

  /** `copies` is the most times that the value is there, and `count` is the same as a size. */
  function visit(layout: Layout, copies: number, count: (shares: readonly Size[]) => Size): Build {
    if (isTree(layout)) {
      if (shared === "tokens") return () => ({ nodes: { most: Math.ceil(cap / leastTokens(layout)) } });
      const nodes = place(1, cap);
      return (shares) => ({ nodes: nodes(shares) });
    }
    if (layout.kind === "text" && shared === "tokens" && !layout.choices && !layout.unknownChoices) {
      const tokens = place(1, cap);
      return (shares) => {
        // A text may count as more when it stands alone, where it shared tokens with its quotation marks.
        const alone = added([tokens(shares), scaled(count(shares), SEAM)]);
        return { tokens: alone, escaped: alone, json: added([tokens(shares), scaled(count(shares), QUOTES)]) };
      };
    }
    if (layout.kind === "option") return named([[`${SOME.name} 0`, visit(layout.item, copies, count)]]);
    if (layout.kind === "list") {
      const least = leastTokens(layout.item);
      const most = Math.max(layout.count.min, Math.min(times(copies, mostItems(layout, cap)), Math.floor(cap / least)));
      const length = shared === "tokens" ? place(Math.max(0, least - SEAM * textsIn(layout.item)), most) : undefined;
      const items = visit(layout.item, most, length ?? count);
      return (shares) => {
        const totals = items(shares);
        return { count: length?.(shares) ?? totals.nodes, ...withParts({ [ITEMS]: totals }) };
      };
    }
    if ("items" in layout) {
      const name = (at: number): string => (layout.kind === "record" ? present(layout.names[at]) : String(at));
      return named(layout.items.map((item, at) => [name(at), visit(item, copies, count)]));
    }
    if (layout.kind !== "variant") return () => ({});
    return named(
      layout.cases.flatMap(({ tag, held }) => {
        const items = held === undefined ? [] : tag.items.length > 1 && "items" in held ? held.items : [held];
        return items.map((item, at) => [`${tag.name} ${at}`, visit(item, copies, count)] as const);
      }),
    );
  }

  const sizes = visit(root, 1, () => ({ most: 1 }));
  return { places, sizes };
}
