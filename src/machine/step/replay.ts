import type { Span } from "../../base/diagnostics/diagnostic.js";
import { rankedReply } from "../values/ranked-reply.js";
import type { Value } from "../values/value.js";
import { call, type Question } from "./outcome.js";
import { unfold } from "./recursion.js";
import { advance, proceedWith } from "./step.js";
import { Thread } from "./thread.js";
import type { World } from "./world.js";

/** A replay only saves calls, so it gives up on long work. Forks nest on the JavaScript stack here. */
const [MOST_STEPS, MOST_DEPTH] = [1_000_000, 3_000];

/** No failure of a replay is shown. */
const NOWHERE: Span = { file: { path: "", text: "", isLibrary: true }, start: 0, end: 0 };

/**
 * Applies a function aside from the run, with no request, event or call of the host. It gives nothing if `answer` does,
 * if anything fails, or if the way depends on a reply that a plan does not know.
 */
export function replay(
  f: Value,
  argument: Value,
  outer: World,
  answer: (question: Question) => Value | undefined,
): Value | undefined {
  const planning = outer.planning && { ...outer.planning, warn: () => {}, isOverdue: () => false };
  const world: World = {
    ...outer,
    planning,
    rowMemory: undefined,
    steps: 0,
    mostSteps: MOST_STEPS,
    mostDepth: MOST_DEPTH,
  };
  const follow = (thread: Thread): Value | undefined => {
    for (;;) {
      advance(thread, world, MOST_STEPS);
      const { effect } = thread;
      if (effect === undefined) return thread.value;
      if (effect.kind === "recursion") proceedWith(thread, () => unfold(effect.recursive, world));
      else if (effect.kind === "question") {
        const reply = answer(effect);
        if (reply === undefined) return undefined;
        thread.proceed(rankedReply(reply, effect.asker.reply));
      } else if (effect.kind === "fork") {
        const results: Value[] = [];
        while (results.length < effect.width) {
          const result = follow(thread.branch(effect.start(results.length)));
          if (result === undefined) return undefined;
          results.push(result);
        }
        proceedWith(thread, () => effect.finish(results));
      } else return undefined;
    }
  };
  return follow(Thread.at(NOWHERE, call(f, argument)));
}
