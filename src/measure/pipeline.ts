import { FILE, listOf } from "../language/types/builtin.js";
import { showType } from "../language/types/show.js";
import { termsWithin, type Binder, type Term } from "../language/types/term.js";
import type { Entry } from "../machine/program/entry.js";

/** What a program's text shows of the way from its rows to its result. */
export interface Pipeline {
  /** Whether it may leave rows out by a test. */
  readonly filters: boolean;
  /** Whether it has batches of which nothing checks that each row got one result. */
  readonly batches: boolean;
  readonly keepsOrder: boolean;
  readonly ending: "rows" | "tally" | "count";
}

interface Stage {
  readonly name: string;
  readonly items: readonly Term[];
}

const ONE_FOR_ONE = ["map", "records"];
const FILTERS = ["filter", "filterMap", "countIf"];
const REORDERS = ["sort", "sortBy", "reverse"];
const BATCHES = ["batch", "batchByTokens"];
/** `mapBatches` fails a batch that does not get one result for each row, and the others do not. */
const UNCHECKED = ["flatMap", "flatten"];
const UNBATCHES = [...UNCHECKED, "mapBatches"];
/** These give one result for each row, in the order in which their function does. */
const THROUGH_A_FUNCTION = ["distil", "orSplit"];
const ENDINGS = ["tally", "count", "countIf"];
const MAY_REORDER = [...REORDERS, "fold", "reduce", "groupBy", "partition", "rank", "rankBy", "append", "tally"];

/** Absent unless `main` takes each row by itself through `map`, `filter` and their like. */
export function pipelineOf({ main, inputs }: Entry): Pipeline | undefined {
  const stages = main.term && stagesOfFunction(main.term, inputs.length - 1);
  if (stages === undefined || (inputs[0] && showType(inputs[0].type) === showType(listOf(FILE)))) return undefined;
  const names = stages.map(({ name }) => name);
  const end = names.findIndex((name) => ENDINGS.includes(name));
  const ending = end < 0 ? "rows" : names[end] === "tally" ? "tally" : "count";
  // The order of a tally changes none of its counts.
  if (end >= 0 && !names.slice(end + 1).every((name) => REORDERS.includes(name))) return undefined;

  let isInBatches = false;
  for (const name of end < 0 ? names : names.slice(0, end + 1)) {
    const allowed: readonly string[] = isInBatches
      ? ["map", ...BATCHES, ...UNBATCHES]
      : [...ONE_FOR_ONE, ...FILTERS, ...REORDERS, ...BATCHES, ...THROUGH_A_FUNCTION, ...ENDINGS];
    if (!allowed.includes(name)) return undefined;
    if (BATCHES.includes(name)) isInBatches = true;
    else if (UNBATCHES.includes(name)) isInBatches = false;
  }
  if (isInBatches) return undefined;
  const has = (kinds: readonly string[]): boolean => names.some((name) => kinds.includes(name));
  const isTogether = has([...BATCHES, ...THROUGH_A_FUNCTION]);
  const keepsOrder = !has(REORDERS) && !(isTogether && mayReorder(stages.flatMap(({ items }) => items)));
  return { filters: has(FILTERS), batches: has(UNCHECKED), keepsOrder, ending };
}

/** What a function does to its first argument. `others` is how many more it takes. */
function stagesOfFunction(callee: Term, others = 0): Stage[] | undefined {
  if (callee.kind === "lambda") {
    let { body } = callee;
    for (let left = others; left > 0 && body.kind === "lambda"; left--) body = body.body;
    return callee.parameter.kind === "bind" ? stagesTo(body, callee.parameter.binder) : undefined;
  }
  const items: Term[] = [];
  let head: Term = callee;
  for (; head.kind === "apply"; head = head.callee) items.unshift(head.argument);
  if (head.kind !== "global") return undefined;
  const { global } = head;
  if (global.kind === "primitive" || global.span.file.isLibrary) {
    const inner = global.name === "flatMap" && items[0] ? stagesOfFunction(items[0]) : undefined;
    const only = inner?.length === 1 ? inner[0]?.name : undefined;
    // Batches that are cut again are still batches, and `orSplit` makes the check that `mapBatches` does.
    const name = only === "orSplit" ? "mapBatches" : only !== undefined && BATCHES.includes(only) ? only : global.name;
    return [{ name, items }];
  }
  let own = global.term;
  for (let left = items.length; left > 0; left--) own = own?.kind === "lambda" ? own.body : undefined;
  return own && stagesOfFunction(own)?.map((stage) => ({ ...stage, items: [...stage.items, ...items] }));
}

/** A stage that also looks at all the rows does not judge each by itself. */
function stagesTo(term: Term, rows: Binder): Stage[] | undefined {
  const mentions = (part: Term): boolean =>
    termsWithin(part).some((one) => one.kind === "local" && one.binder === rows);
  const both = (first: Stage[] | undefined, second: Stage[] | undefined): Stage[] | undefined =>
    first && second && [...first, ...second];
  if (term.kind === "local") return term.binder === rows ? [] : undefined;
  if (term.kind === "apply")
    return mentions(term.callee) ? undefined : both(stagesTo(term.argument, rows), stagesOfFunction(term.callee));
  if (term.kind !== "let") return undefined;
  const { target, value, body } = term;
  if (!mentions(value)) return stagesTo(body, rows)?.map((stage) => ({ ...stage, items: [...stage.items, value] }));
  if (target.kind !== "bind" || mentions(body)) return undefined;
  return both(stagesTo(value, rows), stagesTo(body, target.binder));
}

/** Looks through the user's own definitions too. */
function mayReorder(roots: readonly Term[]): boolean {
  const terms = new Set(roots);
  for (const root of terms) {
    for (const term of termsWithin(root)) {
      if (term.kind === "fix") return true;
      if (term.kind !== "global") continue;
      const { global } = term;
      if (global.kind !== "primitive" && !global.span.file.isLibrary) {
        if (global.term) terms.add(global.term);
      } else if (MAY_REORDER.includes(global.name)) return true;
    }
  }
  return false;
}
