import * as E from "fp-ts/lib/Either.js";
import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { present } from "../base/diagnostics/fault.js";
import { counted } from "../base/diagnostics/wording.js";
import type { Price } from "../machine/replies/models.js";
import { CUT_SLACK, leastChunk } from "../base/text/cut.js";
import type { Aims, Assumed } from "./aims.js";

/** A job, as far as its shape depends on it. Sizes are in tokens. */
export interface Workload {
  /** n */
  readonly tokens: number;
  readonly window: number;
  /** The largest piece that fits in a call, with its prompt and its reply. */
  readonly largest: number;
  /** Set when something other than the window limits a call, such as the labels that one reply can hold. */
  readonly leastLeaves?: number | undefined;
  /** What each call has beyond its piece. */
  readonly framing: number;
  readonly reply: number;
  /** How many replies fit in one call, when the model does the merging. */
  readonly mergeWidth?: number | undefined;
  /** The content sets the cuts, so the size of a piece must not follow the input's length. */
  readonly hasStableCuts?: boolean | undefined;
  readonly price?: Price | undefined;
}

/** The shape of a run, and what Theorem 3 makes of it. */
export interface Estimate {
  /** The pieces of one split, or the replies in one merge. */
  readonly k: number;
  /** The tokens in an average piece. */
  readonly tau: number;
  readonly depth: number;
  readonly leaves: number;
  /** One call for each piece, and the merges. */
  readonly calls: number;
  readonly accuracy: {
    /** A(τ)·A⊕^d: that the piece which matters is read rightly, and survives the merges. The target is for this. */
    readonly onePath: number;
    /** A(τ)^leaves·A⊕^d: that no call makes any mistake. */
    readonly everyLeaf: number;
    readonly target: number;
    readonly assumed: Assumed;
  };
}

export interface Decomposition {
  /** The most tokens in a piece. */
  readonly size: number;
  readonly estimate: Estimate;
}

/** A smaller piece has too little around each fact to be read rightly, whatever the formula says. */
const SMALLEST_PIECE = 256;
const STEP = 0.98;

/** The cheapest shape that meets the target, or else the most accurate. */
export function chooseShape(workload: Workload, aims: Aims): E.Either<Diagnostic, Decomposition> {
  const { tokens, largest, leastLeaves = 1 } = workload;
  const shapeAt = (size: number): Decomposition => {
    const least = Math.max(leastLeaves, Math.ceil(tokens / size), 1);
    const leaves = aims.ways === undefined ? least : aims.ways ** levels(least, aims.ways);
    const isUneven = aims.ways === undefined && leaves > 1 && !workload.hasStableCuts;
    return {
      size: isUneven ? Math.min(size, evenSize(tokens, leaves)) : size,
      estimate: estimateFor(leaves, workload, aims),
    };
  };
  const fewest = shapeAt(largest);
  if (fewest.estimate.leaves === 1) return E.right(fewest);

  const shapes = [fewest];
  for (let size = largest * STEP; size >= SMALLEST_PIECE; size *= STEP) shapes.push(shapeAt(Math.floor(size)));
  const allowed = shapes.filter(({ estimate }) => estimate.depth <= (aims.maxDepth ?? Infinity));
  if (allowed.length === 0) return E.left(tooDeep(fewest.estimate, workload, aims));
  const accurate = allowed.filter(({ estimate }) => meetsTarget(estimate));
  const demerit = ({ estimate }: Decomposition): number =>
    accurate.length > 0 ? costOf(estimate, workload) : -estimate.accuracy.onePath;
  return E.right(present((accurate.length > 0 ? accurate : allowed).toSorted((a, b) => demerit(a) - demerit(b))[0]));
}

export function meetsTarget({ accuracy }: Estimate): boolean {
  return accuracy.onePath >= accuracy.target;
}

export function estimateFor(leaves: number, workload: Workload, { target, assumed, ways }: Aims): Estimate {
  const { tokens, window, mergeWidth } = workload;
  const k = leaves <= 1 ? 1 : (ways ?? Math.min(leaves, mergeWidth ?? leaves));
  const depth = levels(leaves, k);
  const tau = tokens / Math.max(1, leaves);
  const leaf = assumed.short * (assumed.full / assumed.short) ** (tau / window);
  const merging = mergeWidth === undefined ? 1 : assumed.merge ** depth;
  let calls = leaves;
  if (mergeWidth !== undefined) {
    for (let left = leaves, width = Math.min(k, mergeWidth); left > 1; left = Math.ceil(left / width))
      calls += Math.ceil((left - 1) / width);
  }
  const accuracy = { onePath: leaf * merging, everyLeaf: leaf ** leaves * merging, target, assumed };
  return { k, tau: Math.round(tau), depth, leaves, calls, accuracy };
}

/** ⌈log_k leaves⌉, without a logarithm's rounding. */
function levels(leaves: number, k: number): number {
  let depth = 0;
  for (let reach = 1; reach < leaves; reach *= k) depth++;
  return depth;
}

/** The least size at which `chunks` is sure to give no more than so many pieces. They then come out near-equal. */
function evenSize(tokens: number, leaves: number): number {
  const share = Math.ceil(tokens / leaves);
  return Math.ceil((share * share) / Math.max(1, leastChunk(share))) + CUT_SLACK;
}

/** Where tokens have no price they still take time, so each counts the same. */
function costOf({ calls, leaves }: Estimate, { tokens, framing, reply, price }: Workload): number {
  const { input, output } = price && price.input + price.output > 0 ? price : { input: 1, output: 1 };
  const mergedReplies = calls > leaves ? calls - 1 : 0;
  return input * (tokens + calls * framing + mergedReplies * reply) + output * calls * reply;
}

export function tooDeep({ depth }: Estimate, { mergeWidth }: Workload, { maxDepth, ways }: Aims): Diagnostic {
  const cures = [
    ...(ways === undefined ? [] : ["use `--strategy optimal`"]),
    ...(mergeWidth === undefined || maxDepth === 0 ? [] : ["lower --max-reply, so that one merge takes more replies"]),
  ];
  return error(
    "limit/depth",
    `this input needs ${counted(depth, "level")} of splitting, but --max-depth is ${maxDepth}`,
    {
      hint: ["raise --max-depth", ...cures].join(", or "),
    },
  );
}
