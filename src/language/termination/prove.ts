import * as E from "fp-ts/lib/Either.js";
import { MOST_REPORTED, type Diagnostic, type Span } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { siteOf, type Definition, type Global } from "../types/term.js";
import { entriesOf, recursionAt } from "./calls.js";
import { after, stayingWhole, type Candidate } from "./candidates.js";
import { Evaluator } from "./evaluate.js";
import { Fuel, OutOfFuel } from "./fuel.js";
import { Judge } from "./judge.js";
import { Wholeness } from "./linear.js";
import type { Measure, Measures } from "./measure.js";
import { rank } from "./ranking.js";
import { explain, onlyForWhole, strayFix, tooComplex, withShadowing } from "./refusal.js";
import type { SizeRules } from "./shape.js";
import { surveyOf, type Site } from "./sites.js";

export interface Proof {
  readonly measures: Measures;
  /** The definitions that are marked `partial`, hold a `partial let`, or use one that does. */
  readonly partial: ReadonlySet<Definition>;
  readonly diagnostics: readonly Diagnostic[];
}

/** Each definition comes after those that it uses, the library's among them. */
export function proveTermination(definitions: readonly Definition[], primitives: SizeRules): Proof {
  const measures = new Map<Span, Measure>();
  const partial = new Set<Definition>();
  const diagnostics: Diagnostic[] = [];
  const isPartial = (global: Global): boolean => global.kind !== "primitive" && partial.has(global);
  for (const definition of definitions) {
    const { sites, strays, holdsPartial, uses } = surveyOf(definition);
    if (holdsPartial || [...uses].some(isPartial)) partial.add(definition);
    for (const stray of strays) diagnostics.push(strayFix(stray));
    for (const site of sites) {
      if (diagnostics.length >= MOST_REPORTED) break;
      const result = proofs.get(site) ?? prove(site, primitives);
      proofs.set(site, result);
      if (E.isRight(result)) measures.set(siteOf(site.term), result.right);
      else diagnostics.push(withShadowing(result.left, uses, primitives));
    }
  }
  return { measures, partial, diagnostics: diagnostics.slice(0, MOST_REPORTED) };
}

/** The library is loaded once, so an editor proves its recursions once. */
const proofs = new WeakMap<Site, E.Either<Diagnostic, Measure>>();

const FUEL = 2_000_000;

/** Helpers can make far more work than the recursion itself. A later try sees less of them, and so costs less. */
const INLINING_DEPTHS = [Infinity, 4, 1];

function prove(site: Site, primitives: SizeRules): E.Either<Diagnostic, Measure> {
  for (const depth of INLINING_DEPTHS) {
    try {
      const result = proveWithin(site, primitives, depth);
      if (E.isRight(result) || depth === Infinity) return result;
    } catch (thrown) {
      // The stack, or the size of a type, can run out before the fuel does.
      if (!(thrown instanceof OutOfFuel || thrown instanceof RangeError || thrown instanceof Fault)) throw thrown;
    }
  }
  return E.left(tooComplex(siteOf(site.term)));
}

function proveWithin(site: Site, primitives: SizeRules, depth: number): E.Either<Diagnostic, Measure> {
  const fuel = new Fuel(FUEL);
  const evaluator = new Evaluator(primitives, fuel, depth);
  const recursion = recursionAt(site, evaluator);
  if (recursion === undefined) return E.right({ arity: 1, quantities: [], limits: [] });
  const judge = new Judge(fuel);
  const ranked = rank(recursion, judge);
  if (E.isRight(ranked)) return ranked;

  // Halving a range ends only if its ends are whole, which depends on how the recursion is started.
  const rankedIfWhole = (numbers: readonly Candidate[]): Measure | undefined => {
    const wholeness = stayingWhole(numbers, recursion.calls);
    const result = wholeness && rank(recursion, new Judge(fuel, wholeness));
    return result && E.isRight(result) ? result.right : undefined;
  };
  const numbers = ranked.left.candidates.filter(({ quantity }) => quantity.kind === "falling");
  const atBest = rankedIfWhole(numbers);
  if (atBest === undefined) return E.left(explain(recursion, ranked.left, judge));
  const entries = entriesOf(site, atBest.arity, evaluator);
  const measure = rankedIfWhole(numbers.filter((one) => entries.every((call) => new Wholeness().of(after(one, call)))));
  return measure ? E.right(measure) : E.left(onlyForWhole(ranked.left, atBest));
}
