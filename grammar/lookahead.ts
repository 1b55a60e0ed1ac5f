import { LLkLookaheadStrategy, type ILookaheadStrategy } from "chevrotain";

type Decision<Items extends unknown[], Result> = (this: unknown, ...items: Items) => Result;

function whenFirstNeeded<Items extends unknown[], Result>(
  build: () => Decision<Items, Result>,
): Decision<Items, Result> {
  let decide: Decision<Items, Result> | undefined;
  return function (...items) {
    return (decide ??= build()).apply(this, items);
  };
}

/** chevrotain works out every decision of the grammar as it starts, and a short program meets only some of them. */
export function lazyLookahead(maxLookahead: number): ILookaheadStrategy {
  const eager = new LLkLookaheadStrategy({ maxLookahead });
  return {
    validate: (options) => eager.validate(options),
    buildLookaheadForAlternation: (options) => whenFirstNeeded(() => eager.buildLookaheadForAlternation(options)),
    buildLookaheadForOptional: (options) => whenFirstNeeded(() => eager.buildLookaheadForOptional(options)),
  };
}
