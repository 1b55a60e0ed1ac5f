import type { Span } from "../../base/diagnostics/diagnostic.js";
import { impossible, present } from "../../base/diagnostics/fault.js";
import type { AnyText } from "../values/unknown.js";
import type { Value } from "../values/value.js";
import { allowNesting } from "./depth-limit.js";
import { bind } from "./environment.js";
import { matched } from "./matching.js";
import { call } from "./outcome.js";
import { unfold } from "./recursion.js";
import type { Thread } from "./thread.js";
import type { World } from "./world.js";

/** The parameters after `rec`. Nothing happens until the last is given, so a plan waits to see them all. */
function writtenArity(step: Value): number {
  let arity = 0;
  if (typeof step === "object" && step.kind === "closure")
    for (let { body } = step.lambda; body.kind === "lambda"; body = body.body) arity++;
  return arity;
}

/** Applies any kind of function to one argument, and gives the name of the rule if that was a reduction. */
export function apply(thread: Thread, callee: Value, argument: Value, span: Span, world: World): string | undefined {
  if (typeof callee !== "object") return impossible("a literal was applied");
  thread.site = span;
  switch (callee.kind) {
    case "closure": {
      const { parameter, body } = callee.lambda;
      if (body.span.file.isLibrary && !span.file.isLibrary && body.kind !== "lambda") {
        thread.push({ kind: "library", caller: thread.caller, next: thread.stack });
        thread.caller = span;
      }
      const { environment } = callee;
      thread.evaluate(
        body,
        parameter.kind === "bind"
          ? bind(environment, parameter.binder, argument)
          : present(matched(parameter, argument, environment, world)),
      );
      return "β";
    }
    case "builtin": {
      const { name, tag, arity, types } = callee;
      const collected = [...callee.collected, argument];
      if (collected.length < arity) thread.give({ kind: "builtin", name, tag, arity, collected, types });
      else
        thread.proceed(
          tag
            ? allowNesting({ kind: "variant", tag, items: collected })
            : present(world.operations.get(name)).perform(collected, world, types),
        );
      return collected.length < arity || tag ? undefined : name;
    }
    case "Y":
      thread.give({
        kind: "recursive",
        step: argument,
        site: span,
        collected: [],
        sizes: undefined,
        activation: undefined,
      });
      return undefined;
    case "recursive": {
      const recursive = { ...callee, collected: [...callee.collected, argument] };
      const arity = world.measures.get(callee.site)?.arity ?? 1;
      const isReady =
        recursive.collected.length >= (world.planning ? Math.max(arity, writtenArity(callee.step)) : arity);
      thread.proceed(
        !isReady ? recursive : world.planning ? { kind: "recursion", recursive } : unfold(recursive, world),
      );
      return isReady ? "Y" : undefined;
    }
    case "asker": {
      const written = callee.site.span;
      thread.proceed({
        kind: "question",
        asker: callee,
        prompt: argument as AnyText,
        span: written.file.isLibrary ? thread.blame : written,
      });
      return undefined;
    }
    case "function?":
      thread.proceed({
        kind: "choice",
        isOpaque: true,
        alternatives: callee.options.map((option) => ({ assume: [], outcome: call(option, argument) })),
      });
      return undefined;
    default:
      return impossible(`a ${callee.kind} was applied`);
  }
}
