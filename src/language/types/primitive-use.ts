import type { Context } from "./context.js";
import { termsWithin, type Term, type TermOf } from "./term.js";

/** A primitive with a check of its own keeps its types open, and at one instance, until that check has run. */
export function checkLater(mention: TermOf<"global">, { pending }: Context): void {
  const { global, replyArguments } = mention;
  if (global.kind === "primitive" && global.check !== undefined) pending.hold(replyArguments.map(([, type]) => type));
}

/** When a top-level definition has been inferred, and before it is generalised. */
export function finishDefinition(root: Term, { pending, level }: Context): void {
  const terms = pending.isHolding ? termsWithin(root) : [];
  const calls = new Map(terms.flatMap((term) => (term.kind === "apply" ? [[term.callee, term] as const] : [])));
  // A query may read the result of an earlier one, so they are checked in the order in which they end.
  const uses = terms.flatMap((term) => {
    if (term.kind !== "global" || term.global.kind !== "primitive" || term.global.check === undefined) return [];
    const [items, types] = [[] as Term[], term.replyArguments.map(([, type]) => type)];
    let whole: Term = term;
    for (let call = calls.get(whole); call !== undefined; call = calls.get(call)) {
      items.push(call.argument);
      whole = call;
    }
    return [{ check: term.global.check, use: { types, items, span: term.span, level }, whole: whole.span }];
  });
  pending.decide();
  for (const { check, use } of uses.sort((a, b) => a.whole.end - b.whole.end || b.whole.start - a.whole.start))
    check(use);
  pending.finish();
}
