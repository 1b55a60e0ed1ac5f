import { present } from "../../base/diagnostics/fault.js";
import { ERR, OK } from "../../language/types/builtin.js";
import type { Guard, Retry } from "../step/catching.js";
import { call } from "../step/outcome.js";
import type { Planning } from "../step/world.js";
import { listOfSome } from "../values/unknown-list.js";
import { countOf, type AnyList } from "../values/unknown.js";
import { none, option, variant, type Value } from "../values/value.js";
import { primitive, type Primitive } from "./primitive.js";

type Wrapping = Pick<Guard, "finish" | "recover">;

const AS_RESULT: Wrapping = {
  finish: (results) => variant(OK, ...results),
  recover: (failure) => variant(ERR, failure),
};

const AS_OPTION: Wrapping = { finish: ([result]) => option(result), recover: () => none };

function guarding(label: string, catches: Guard["catches"], report: Guard["report"], wrapping: Wrapping) {
  return ([f, item]: readonly [Value, Value]): Guard => ({
    kind: "fork",
    label,
    width: 1,
    start: () => call(f, item),
    catches,
    report,
    item,
    ...wrapping,
  });
}

/** A plan follows one item that stands for them all, so that a split which may never happen is quick to bound. */
function summarised(items: AnyList, { joiner }: Planning): AnyList {
  return listOfSome(joiner.summary(items), countOf(items));
}

export const CATCHING: readonly Primitive[] = [
  primitive<[Value, Value]>({
    name: "attempt",
    type: "(a -> b) -> a -> Result Failure b",
    doc: "Applies a function, and gives a call that fails inside it as a value. Limits and other errors are not caught.",
    example: "attempt (λn. n + 1) 1 == Ok 2",
    run: guarding("attempt", "call", "warning", AS_RESULT),
  }),
  primitive<[Value, Value]>({
    name: "try",
    type: "(a -> b) -> a -> Result Failure b",
    doc: "Like `attempt`, but it also catches `fail` and a prompt that is too long.",
    example: 'try (λn. if n > 0 then n else fail "too small") 0 == Err (Failed "too small")',
    run: guarding("try", "item", "warning", AS_RESULT),
  }),
  primitive<[Value, Value]>({
    name: "orSkip",
    type: "(a -> b) -> a -> Option b",
    data: ["a"],
    doc: "Catches what `try` does, and gives `None`. The run lists the item as missing beside its result, and exits with 4.",
    example: "filterMap (orSkip (λn. n + 1)) [1, 2] == [2, 3]",
    run: guarding("orSkip", "item", "missing", AS_OPTION),
  }),
];

/** What `orSplit` is made of. */
export const SPLITTING: readonly Primitive[] = [
  primitive<[Value, Value]>({
    name: "_tryBatch",
    type: "(a -> b) -> a -> Option b",
    doc: "Catches what `try` does, and says nothing of it, since `orSplit` goes on to find the item at fault.",
    example: "orSplit identity [1, 2] == [Some 1, Some 2]",
    run: guarding("orSplit", "item", "none", AS_OPTION),
  }),
  primitive<[Value, AnyList]>({
    name: "_retry",
    type: "([a] -> b) -> [a] -> b",
    data: ["a"],
    doc: "Applies a function to a batch that has failed. Its calls count as retries.",
    example: 'orSplit (λns. if count ns > 1 then fail "too many" else ns) [1, 2] == [Some 1, Some 2]',
    run: ([f, items], { planning }): Retry => ({
      kind: "fork",
      label: "split",
      width: 1,
      start: () => call(f, planning ? summarised(items, planning) : items),
      finish: ([result]) => present(result),
      isRetry: true,
      batch: items,
    }),
  }),
];
