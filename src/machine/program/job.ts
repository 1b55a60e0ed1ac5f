import { present } from "../../base/diagnostics/fault.js";
import { EMPTY } from "../step/environment.js";
import { call, type Outcome } from "../step/outcome.js";
import { Thread } from "../step/thread.js";
import type { Planning, World } from "../step/world.js";
import type { ModelSet } from "../replies/models.js";
import { countO200k } from "../../base/text/counter.js";
import type { Definition } from "../../language/types/term.js";
import type { Tuple, Value } from "../values/value.js";
import type { Entry } from "./entry.js";

/** One program on one input. A plan, a run and a trace all start from this. */
export interface Job {
  readonly entry: Entry;
  /** As `asOneInput` makes it. */
  readonly input: Value | undefined;
  readonly params: ReadonlyMap<Definition, Value>;
  /** Absent when the program uses no model. */
  readonly models: ModelSet | undefined;
  /** The value of `K`. */
  readonly room: number;
  readonly maxSteps?: number | undefined;
  readonly maxDepth?: number | undefined;
}

/** Frames of the machine. It keeps a runaway recursion inside Node's default heap. */
const MOST_DEPTH = 5_000_000;

/** A program that is proved to end needs no limit on its steps. */
const MOST_PARTIAL_STEPS = 100_000_000;

export function worldFor(job: Job, planning?: Planning): World {
  const { program, isPartial } = job.entry;
  return {
    globals: new Map(job.params),
    operations: program.library.primitives,
    measures: program.measures,
    counter: job.models?.counter ?? countO200k,
    room: () => job.room,
    mostDepth: job.maxDepth ?? MOST_DEPTH,
    mostSteps: job.maxSteps ?? (isPartial ? MOST_PARTIAL_STEPS : Infinity),
    steps: 0,
    planning,
  };
}

/** One value for each of the entry's `inputs`. */
export function argumentsOf({ entry, input }: Pick<Job, "entry" | "input">): readonly Value[] {
  return input === undefined ? [] : entry.inputs.length > 1 ? (input as Tuple).items : [input];
}

/** Evaluates the definitions in order, each as a fork of one branch under its name, and then applies `main`. */
export function firstThread(job: Job, world: World): Thread {
  const [{ main, needed }, inputs] = [job.entry, argumentsOf(job)];
  const from = (start: number): Outcome => {
    for (let at = start; at < needed.length; at++) {
      const definition = present(needed[at]);
      if (world.globals.has(definition)) continue;
      const term = present(definition.term);
      const evaluate: Outcome = { kind: "evaluate", term, environment: EMPTY };
      if (term.kind === "lambda") world.globals.set(definition, { kind: "closure", lambda: term, environment: EMPTY });
      else if (definition === main && inputs.length === 0) return evaluate;
      else {
        const finish = ([value]: readonly Value[]): Outcome => {
          world.globals.set(definition, present(value));
          return from(at + 1);
        };
        return { kind: "fork", label: definition.name, width: 1, start: () => evaluate, finish };
      }
    }
    const value = present(world.globals.get(main));
    return inputs.length === 0 ? value : call(value, ...inputs);
  };
  return Thread.at(main.span, from(0));
}
