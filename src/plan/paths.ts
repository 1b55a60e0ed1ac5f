import type { Counter } from "../base/text/counter.js";
import type { Value } from "../machine/values/value.js";

/** The most tokens in the path of any file that a part of these values came from. */
export function longestPathIn(values: Iterable<Value | undefined>, counter: Counter): number {
  const paths = new Set<string>();
  const visit = (value: Value | undefined): void => {
    if (typeof value !== "object") return;
    if (value.kind === "text") for (const { source } of value.leaves()) paths.add(source.origin?.path ?? "");
    else if ("items" in value) value.items.forEach(visit);
  };
  for (const value of values) visit(value);
  return [...paths].reduce(
    (most, path) => Math.max(most, counter(path), counter(JSON.stringify(path).slice(1, -1))),
    0,
  );
}
