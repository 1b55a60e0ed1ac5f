import { impossible, present } from "../../base/diagnostics/fault.js";
import { siteOf, type Global, type Pattern, type Term, type TermOf } from "../types/term.js";
import { all, ALWAYS, any, atMost, NEVER, unknownCount, type Formula } from "./formula.js";
import type { Fuel } from "./fuel.js";
import { innerLoop } from "./inner-loop.js";
import { linear } from "./linear.js";
import { joined, operate } from "./operators.js";
import { matches } from "./patterns.js";
import {
  choice,
  compound,
  derived,
  guarded,
  heldBy,
  list,
  literal,
  native,
  number,
  oneOf,
  opaque,
  truth,
  updated,
  varying,
  type Alternative,
  type Context,
  type Interpreter,
  type Scope,
  type Shape,
  type SizeRules,
} from "./shape.js";
import { summaryOf } from "./summaries.js";
import { asTruth, itemOf, partOf } from "./views.js";

/** One way through an `if` or a `match`. */
export interface Branch {
  readonly when: Formula;
  readonly body: Term;
  readonly scope: Scope | undefined;
}

/** Runs terms on shapes in place of values, down both sides of each branch. Every function is inlined. */
export class Evaluator implements Interpreter {
  /** How often it has met work that may ask the model. */
  asks = 0;
  /** A term that is taken to have this shape. */
  standIn: { readonly term: Term; readonly shape: Shape } | undefined;
  private readonly globals = new Map<Global, Shape>();
  private readonly room = number(unknownCount([], (self) => atMost(1, self)));

  constructor(
    private readonly primitives: SizeRules,
    private readonly fuel: Fuel,
    /** Past this depth a top-level function is not inlined, but taken for an unknown one. */
    private readonly mostDepth: number,
  ) {}

  spend(): void {
    this.fuel.spend(10);
  }

  mayAsk({ mode }: Context): void {
    if (mode === "search") this.asks++;
  }

  evaluate(term: Term, scope: Scope | undefined, context: Context): Shape {
    this.spend();
    const inner = (part: Term): Shape => this.evaluate(part, scope, context);
    switch (term.kind) {
      case "literal":
        return literal(term.value);
      case "local":
        for (let found = scope; found !== undefined; found = found.outer)
          if (found.binder === term.binder) return found.shape;
        return impossible("a name is not bound");
      case "global":
        return this.global(term.global, context);
      case "K":
        return this.room;
      case "lambda":
        return { kind: "closure", lambda: term, scope };
      case "apply": {
        if (term === this.standIn?.term) return this.standIn.shape;
        const site = term.span.file.isLibrary && !context.site.file.isLibrary ? context.site : siteOf(term);
        return this.applyOnce(inner(term.callee), inner(term.argument), { ...context, site });
      }
      case "binary":
        return this.binary(term, scope, context);
      case "let":
        return this.evaluate(term.body, this.bound(term.target, inner(term.value), scope, context), context);
      case "if":
      case "match": {
        const alternatives = this.branches(term, scope, context).map(({ when, body, scope: within }): Alternative => ({
          when,
          shape: this.evaluate(body, within, guarded(context, when)),
        }));
        return choice(alternatives, varying(context));
      }
      case "field":
        return partOf(inner(term.record), term.name);
      case "constructor": {
        const { tag } = term;
        return tag.items.length === 0 ? compound([], tag) : native(tag.items.length, (items) => compound(items, tag));
      }
      case "fix":
        return this.mostDepth < Infinity ? opaque([]) : native(1, ([step], at) => innerLoop(present(step), at));
      default:
        return this.built(term, term.items.map(inner), context);
    }
  }

  branches(term: TermOf<"if" | "match">, scope: Scope | undefined, context: Context): Branch[] {
    const branches: Branch[] = [];
    if (term.kind === "if") {
      const { holds, fails } = asTruth(this.evaluate(term.condition, scope, context));
      branches.push({ when: holds, body: term.yes, scope }, { when: fails, body: term.no, scope });
    } else {
      const subject = this.evaluate(term.subject, scope, context);
      let noneSoFar = ALWAYS;
      for (const { pattern, body } of term.arms) {
        let within = scope;
        const { holds, fails } = matches(pattern, subject, context, (binder, shape) => {
          within = { binder, shape, outer: within };
        });
        branches.push({ when: all([holds, noneSoFar]), body, scope: within });
        noneSoFar = all([fails, noneSoFar]);
      }
    }
    return branches.filter(({ when }) => when !== NEVER);
  }

  bound(pattern: Pattern, value: Shape, outer: Scope | undefined, context: Context): Scope | undefined {
    let scope = outer;
    matches(pattern, value, context, (binder, shape) => {
      scope = { binder, shape, outer: scope };
    });
    return scope;
  }

  apply(callee: Shape, items: readonly Shape[], context: Context): Shape {
    return items.reduce((soFar, item) => this.applyOnce(soFar, item, context), callee);
  }

  escape(shape: Shape, context: Context): void {
    if (context.mode !== "search") return;
    this.spend();
    switch (shape.kind) {
      case "choice":
        for (const { when, shape: one } of shape.alternatives) this.escape(one, guarded(context, when));
        return;
      case "compound":
        return heldBy(shape).forEach((part) => this.escape(part, context));
      case "list":
        return this.escape(itemOf(shape, context), context);
      case "closure":
      case "native": {
        if (isTopLevel(shape)) return;
        const lost = { ...context, lostAt: context.lostAt ?? context.site };
        return this.escape(this.applyOnce(shape, opaque(undefined), lost), lost);
      }
      default:
    }
  }

  private applyOnce(callee: Shape, item: Shape, context: Context): Shape {
    this.spend();
    if (callee.kind === "closure" && !(isTopLevel(callee) && context.depth >= this.mostDepth)) {
      const { parameter, body } = callee.lambda;
      const deeper = { ...context, depth: context.depth + 1 };
      return this.evaluate(body, this.bound(parameter, item, callee.scope, context), deeper);
    }
    if (callee.kind === "native") {
      const collected = [...callee.collected, item];
      return collected.length < callee.arity ? { ...callee, collected } : callee.perform(collected, context);
    }
    if (callee.kind === "choice") {
      return choice(
        callee.alternatives.map(({ when, shape }) => ({
          when,
          shape: this.applyOnce(shape, item, guarded(context, when)),
        })),
        varying(context),
      );
    }
    this.mayAsk(context);
    this.escape(item, context);
    return opaque(varying(context));
  }

  private global(global: Global, context: Context): Shape {
    const outside: Context = { interpreter: this, guards: ALWAYS, site: context.site, mode: "outside", depth: 0 };
    const shape =
      this.globals.get(global) ??
      summaryOf(global, outside, this.primitives) ??
      this.evaluate(present(global.kind === "definition" ? global.term : undefined), undefined, outside);
    this.globals.set(global, shape);
    return shape;
  }

  private binary({ operator, left, right }: TermOf<"binary">, scope: Scope | undefined, context: Context): Shape {
    const first = this.evaluate(left, scope, context);
    if (operator !== "&&" && operator !== "||")
      return operate(operator, first, this.evaluate(right, scope, context), context);
    const { holds, fails } = asTruth(first);
    const goesOn = operator === "&&" ? holds : fails;
    const second = asTruth(this.evaluate(right, scope, guarded(context, goesOn)));
    return operator === "&&"
      ? truth(all([holds, second.holds]), any([fails, all([holds, second.fails])]))
      : truth(any([holds, all([fails, second.holds])]), all([fails, second.fails]));
  }

  private built(term: Extract<Term, { items: unknown }>, items: readonly Shape[], context: Context): Shape {
    switch (term.kind) {
      case "tuple":
        return compound(items);
      case "record":
        return compound(items, undefined, term.names);
      case "update":
        return updated(present(items[0]), compound(items.slice(1), undefined, term.names));
      case "list":
        return { ...list(derived(items, context), linear(items.length), (later) => oneOf(items, later)), items };
      case "text":
        return joined(items, term.strings.join(""), context);
      case "M":
        return native(1, (_, at) => {
          this.mayAsk(at);
          return { ...opaque(varying(at)), isReply: true };
        });
    }
  }
}

/** Such a function cannot hold the one under proof. */
function isTopLevel(shape: Shape): boolean {
  return shape.kind === "closure" && shape.scope === undefined;
}
