import { isVector } from "../../language/types/builtin.js";
import { termsWithin, type Term } from "../../language/types/term.js";
import { resolved, type Type } from "../../language/types/type.js";
import type { Entry } from "./entry.js";

/** Which of the two kinds of model a program may ask. Each is opened only for a program that may. */
export function modelsAsked({ needed }: Pick<Entry, "needed">): { readonly embeds: boolean; readonly chats: boolean } {
  const terms = needed.flatMap(({ term }) => termsWithin(term));
  return {
    embeds: terms.some((term) => repliesOf(term).some(isVector)),
    chats: terms.some((term) => term.kind === "K" || (term.kind === "M" && !isVector(resolved(term.reply)))),
  };
}

/** A function that asks at many types is given each where it is used. */
function repliesOf(term: Term): readonly Type[] {
  if (term.kind === "M") return [term.reply];
  return term.kind === "local" || term.kind === "global" ? term.replyArguments.map(([, type]) => type) : [];
}
