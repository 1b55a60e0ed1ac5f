import type { Span } from "../../base/diagnostics/diagnostic.js";
import { subterms, type Binder, type Definition, type Global, type Term, type TermOf } from "../types/term.js";

/** A term, with those around it. */
export interface Trail {
  readonly term: Term;
  readonly outer: Trail | undefined;
}

/** An application of `Y`. */
export interface Site extends Trail {
  readonly term: TermOf<"apply">;
}

export interface Survey {
  /** The sites that need a proof. Those inside a `partial let` are left out. */
  readonly sites: readonly Site[];
  /** Where `Y` is used without being applied or given a name. */
  readonly strays: readonly Span[];
  readonly holdsPartial: boolean;
  readonly uses: ReadonlySet<Global>;
}

const surveys = new WeakMap<Definition, Survey>();

export function surveyOf(definition: Definition): Survey {
  const survey = surveys.get(definition) ?? surveyed(definition);
  surveys.set(definition, survey);
  return survey;
}

const isMarked = (definition: Definition): boolean => definition.kind === "definition" && definition.isPartial;

function isFix(given: Term, aliases: ReadonlySet<Binder>): boolean {
  let term = given;
  while (term.kind === "global" && term.global.kind === "definition" && !term.global.isPartial) term = term.global.term;
  return term.kind === "fix" || (term.kind === "local" && aliases.has(term.binder));
}

function surveyed(definition: Definition): Survey {
  const [sites, strays]: [Site[], Span[]] = [[], []];
  const [aliases, uses] = [new Set<Binder>(), new Set<Global>()];
  let holdsPartial = isMarked(definition);
  const waiting: [Trail, isExempt: boolean][] = definition.term
    ? [[{ term: definition.term, outer: undefined }, holdsPartial]]
    : [];
  for (const [trail, isExempt] of waiting) {
    const { term, outer } = trail;
    if (term.kind === "global") uses.add(term.global);
    if (term.kind === "let") holdsPartial ||= term.isPartial;
    if (!isExempt && outer !== undefined && isFix(term, aliases)) {
      const around = outer.term;
      if (around.kind === "apply" && around.callee === term) sites.push({ term: around, outer: outer.outer });
      else if (around.kind !== "let" || around.value !== term || around.target.kind !== "bind") strays.push(term.span);
    }
    if (term.kind === "let" && !term.isPartial && term.target.kind === "bind" && isFix(term.value, aliases))
      aliases.add(term.target.binder);
    for (const inner of subterms(term)) {
      const isOptedOut = term.kind === "let" && term.isPartial && inner === term.value;
      waiting.push([{ term: inner, outer: trail }, isExempt || isOptedOut]);
    }
  }
  return { sites, strays, holdsPartial, uses };
}

/** The parameters of `λa b c. …`, and what is inside them. */
export function lambdasOf(term: Term): TermOf<"lambda">[] {
  const lambdas: TermOf<"lambda">[] = [];
  for (let inner = term; inner.kind === "lambda"; inner = inner.body) lambdas.push(inner);
  return lambdas;
}
