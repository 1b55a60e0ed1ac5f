import { present } from "../../base/diagnostics/fault.js";
import { all, ALWAYS, any, atMost, below, equal, NEVER, noProgress, unknownCount, type Formula } from "./formula.js";
import { minus, plus, type Linear } from "./linear.js";
import { clamped, wholePart } from "./list-sizes.js";
import {
  derived,
  list,
  number,
  opaque,
  unknownText,
  varying,
  type Origin,
  type Sample,
  type Shape,
  type SizeRule,
  type TextShape,
} from "./shape.js";
import { asList, asText, isReply, itemOf } from "./views.js";

const lastText = (items: readonly Shape[]): TextShape => asText(present(items.at(-1)));

/** A slice is shorter in characters or else is the whole. It may have more tokens than the whole. */
function sliceOf(whole: TextShape, origin: Origin, factsOf: (slice: TextShape) => Formula = () => ALWAYS): TextShape {
  return unknownText(origin, (slice) =>
    all([
      // This follows from the next, but often settles a claim without a split into cases.
      atMost(slice.characters, whole.characters),
      any([
        below(slice.characters, whole.characters),
        all([equal(slice.characters, whole.characters), equal(slice.tokens, whole.tokens)]),
      ]),
      factsOf(slice),
    ]),
  );
}

interface Cutting {
  readonly whole: TextShape;
  readonly count: Linear;
  readonly piece: TextShape;
  readonly items: readonly Shape[];
}

/** Slices that do not overlap. Each of the others, or the gap before it, takes a character from a piece. */
function pieces(gap: number, factsOf: (cutting: Cutting) => Formula = () => ALWAYS): SizeRule {
  return (items, context) => {
    const [whole, origin] = [lastText(items), derived(items, context)];
    const count = unknownCount(origin, (self) => atMost(self, plus(whole.characters, gap)));
    const room = minus(plus(whole.characters, 1), count);
    const item: Sample = (later) =>
      sliceOf(whole, varying(later), (piece) =>
        all([atMost(1, count), atMost(piece.characters, room), factsOf({ whole, count, piece, items })]),
      );
    return { ...list(origin, count, item), cutFrom: { whole, count, gap } };
  };
}

/** Pieces that are put back together lack a character at least for each piece that was left out. */
export const rejoined: SizeRule = (items, context) => {
  const [separator, texts] = [asText(present(items[0])), asList(present(items[1]))];
  const [origin, { cutFrom }] = [derived(items, context), texts];
  if (cutFrom === undefined) return { ...opaque(origin), isReply: isReply(itemOf(texts, context)) };
  const most = minus(cutFrom.whole.characters, minus(cutFrom.count, texts.count));
  return unknownText(origin, ({ characters }) =>
    any([
      all([atMost(texts.count, 0), atMost(characters, 0)]),
      all([atMost(1, texts.count), any([atMost(characters, most), below(cutFrom.gap, separator.characters)])]),
    ]),
  );
};

const isFilled = ({ piece }: Cutting): Formula => atMost(1, piece.characters);

/** Neither `split` nor `chunks` gives the whole text back unless it must. */
function splitting(cutting: Cutting): Formula {
  const { whole, count, items } = cutting;
  const wanted = wholePart(items[0]);
  return all([
    isFilled(cutting),
    any([
      atMost(2, count),
      all([noProgress("too-short"), equal(whole.characters, 1), equal(whole.tokens, 1)]),
      noProgress("wide-character"),
      // The machine refuses fewer than two pieces. A constant is refused here, where the mend can be shown.
      all([noProgress("one-piece"), wanted.terms.size === 0 ? below(wanted, 2) : NEVER]),
    ]),
  ]);
}

/** Says that the piece is no longer than the size, which `chunks` demands to be 1 at least. */
function fitting(piece: TextShape, whole: TextShape, items: readonly Shape[]): Formula {
  const size = wholePart(items[0]);
  return all([
    atMost(1, size),
    atMost(piece.tokens, size),
    any([atMost(1, piece.characters), atMost(whole.characters, 0)]),
    any([
      below(piece.characters, whole.characters),
      all([noProgress("fits"), atMost(whole.characters, piece.characters)]),
    ]),
  ]);
}

export const lengthSize: SizeRule = (items) => number(lastText(items).tokens);

export const charCountSize: SizeRule = (items) => number(lastText(items).characters);

export const splitSize: SizeRule = pieces(0, splitting);

export const chunksSize: SizeRule = pieces(0, (cutting) =>
  all([isFilled(cutting), fitting(cutting.piece, cutting.whole, cutting.items)]),
);

export const sectionsSize: SizeRule = pieces(0, isFilled);

export const wordsSize: SizeRule = pieces(1, isFilled);

export const linesSize: SizeRule = pieces(1);

export const splitOnSize: SizeRule = pieces(1);

export const splitBySize: SizeRule = pieces(1);

export const trimSize: SizeRule = (items, context) => sliceOf(lastText(items), derived(items, context));

export const truncateSize: SizeRule = (items, context) =>
  sliceOf(lastText(items), derived(items, context), (piece) => fitting(piece, lastText(items), items));

export const peekSize: SizeRule = (items, context) => {
  const [whole, origin] = [lastText(items), derived(items, context)];
  const from = clamped(wholePart(items[0]), whole.characters, origin, noProgress("none-dropped"));
  const to = clamped(wholePart(items[1]), whole.characters, origin);
  return sliceOf(whole, origin, ({ characters }) =>
    any([equal(characters, minus(to, from)), all([below(to, from), atMost(characters, 0)])]),
  );
};
