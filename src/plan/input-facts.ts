import type { Counter } from "../base/text/counter.js";
import { hasRows } from "../base/text/rows.js";
import type { Text } from "../base/text/text.js";
import type { Planning } from "../machine/step/world.js";
import { textsWithin } from "../machine/values/reply-saving.js";
import { mostOf } from "../machine/values/unknown.js";
import type { Value } from "../machine/values/value.js";

/** What holds of any piece of the input that a reply may pick. Each fact is worked out when it is first needed. */
export function factsOf(
  inputs: readonly (Value | undefined)[],
  counter: Counter,
): Pick<Planning, "longestPath" | "hasRows"> {
  const texts = (): Text[] => inputs.flatMap((input) => (input === undefined ? [] : textsWithin(input)));
  const paths = (): string[] => [
    ...new Set(texts().flatMap((text) => text.leaves().map(({ source }) => source.origin?.path ?? ""))),
  ];
  let longest: number | undefined;
  let withRows: boolean | undefined;
  return {
    longestPath: () =>
      (longest ??= mostOf(paths(), (path) => Math.max(counter(path), counter(JSON.stringify(path).slice(1, -1))))),
    hasRows: () => (withRows ??= texts().some(hasRows)),
  };
}
