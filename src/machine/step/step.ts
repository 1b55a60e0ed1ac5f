import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../base/diagnostics/fault.js";
import { grouped } from "../../base/diagnostics/wording.js";
import { siteOf, type Term, type TermOf } from "../../language/types/term.js";
import type { UnknownBool } from "../values/unknown.js";
import { fieldOf, type Environment, type RecordValue, type Value } from "../values/value.js";
import { apply } from "./apply.js";
import { build } from "./build.js";
import { lookUp, withReplyTypes } from "./environment.js";
import { chooseArm, matched } from "./matching.js";
import { operate, type Strict } from "./operators.js";
import { choice, type Outcome } from "./outcome.js";
import type { Frame, ItemsTerm, Thread } from "./thread.js";
import type { World } from "./world.js";

/** The name of a reduction: `β`, `Y`, `let`, `if-true` and so on, or the operator or primitive that was applied. */
export type ReductionName = string;

/** Takes up to `steps` steps. It stops early when the thread does, or at the first reduction if `oneRule` is set. */
export function advance(thread: Thread, world: World, steps: number, oneRule = false): ReductionName | undefined {
  const last = Math.min(world.steps + steps, world.mostSteps);
  let rule: ReductionName | undefined;
  try {
    while (!thread.isStopped && world.steps < last && !(oneRule && rule !== undefined)) {
      world.steps++;
      rule =
        thread.term === undefined
          ? resume(thread, present(thread.stack), world)
          : descend(thread, thread.term, thread.environment, world);
    }
    if (!thread.isStopped && world.steps >= world.mostSteps)
      throw tooFar("steps", `took more than ${grouped(world.mostSteps)} steps`);
    if (thread.depth > world.mostDepth) throw tooFar("depth", `recursed more than ${grouped(world.mostDepth)} deep`);
  } catch (thrown) {
    fail(thread, thrown);
  }
  return rule;
}

/** Goes on with what `next` gives, or fails as the step that made the effect would have. */
export function proceedWith(thread: Thread, next: () => Outcome): void {
  try {
    thread.proceed(next());
  } catch (thrown) {
    fail(thread, thrown);
  }
}

function fail(thread: Thread, thrown: unknown): void {
  if (!(thrown instanceof Fault)) throw thrown;
  thread.effect = {
    kind: "failure",
    diagnostic: { ...thrown.diagnostic, span: thrown.diagnostic.span ?? thread.blame },
  };
}

function tooFar(limit: "steps" | "depth", what: string): Fault {
  return new Fault(
    error(`limit/${limit}`, `the program ${what}`, { hint: `if it does end, raise \`--max-${limit}\`` }),
  );
}

/** The value of a term that needs no work. Taking these at once saves a frame for most operands. */
function immediate(term: Term, environment: Environment, world: World): Value | undefined {
  switch (term.kind) {
    case "local":
      return withReplyTypes(present(lookUp(environment, term.binder)), term.replyArguments, environment);
    case "literal":
      return term.value;
    case "global":
      return withReplyTypes(world.globals.get(term.global) ?? primitive(term, world), term.replyArguments, environment);
    case "lambda":
      return { kind: "closure", lambda: term, environment };
    case "constructor": {
      const { tag } = term;
      return tag.items.length === 0
        ? { kind: "variant", tag, items: [] }
        : { kind: "builtin", name: tag.name, tag, arity: tag.items.length, collected: [] };
    }
    case "fix":
      return { kind: "Y" };
    default:
      return undefined;
  }
}

function primitive({ global }: TermOf<"global">, world: World): Value {
  const value: Value = {
    kind: "builtin",
    name: global.name,
    tag: undefined,
    arity: present(world.operations.get(global.name)).arity,
    collected: [],
  };
  world.globals.set(global, value);
  return value;
}

/** Moves to the first part of a term that must be evaluated. */
function descend(thread: Thread, term: Term, environment: Environment, world: World): ReductionName | undefined {
  let first: Term;
  switch (term.kind) {
    case "apply":
      first = term.callee;
      break;
    case "binary":
      first = term.left;
      break;
    case "let":
      first = term.value;
      break;
    case "if":
      first = term.condition;
      break;
    case "match":
      first = term.subject;
      break;
    case "field":
      first = term.record;
      break;
    case "K":
      thread.site = term.span;
      thread.give(world.room());
      return "K";
    case "text":
    case "M":
    case "list":
    case "tuple":
    case "record":
    case "update":
      return gather(thread, term, environment, [], world);
    default:
      thread.give(present(immediate(term, environment, world)));
      return undefined;
  }
  const value = immediate(first, environment, world);
  if (value !== undefined) return reduce(thread, term, environment, value, world);
  thread.push({ kind: "term", term, environment, next: thread.stack });
  thread.evaluate(first, environment);
  return undefined;
}

/** Hands the thread's value to the frame that was waiting for it. */
function resume(thread: Thread, frame: Frame, world: World): ReductionName | undefined {
  const { value } = thread;
  thread.stack = frame.next;
  thread.depth--;
  switch (frame.kind) {
    case "term":
      return reduce(thread, frame.term, frame.environment, value, world);
    case "items":
      frame.values.push(value);
      return gather(thread, frame.term, frame.environment, frame.values, world);
    case "operand":
      return applyOperator(thread, frame.term, frame.left, value, world);
    case "callee":
      return apply(thread, frame.callee, value, frame.span, world);
    case "argument":
      return apply(thread, value, frame.argument, frame.span, world);
    case "library":
      thread.caller = frame.caller;
      return "return";
  }
}

/** Goes on with a term whose first part has the value `first`. */
function reduce(
  thread: Thread,
  term: Extract<Frame, { kind: "term" }>["term"],
  environment: Environment,
  first: Value,
  world: World,
): ReductionName | undefined {
  switch (term.kind) {
    case "apply": {
      const argument = immediate(term.argument, environment, world);
      if (argument !== undefined) return apply(thread, first, argument, siteOf(term), world);
      thread.push({ kind: "callee", callee: first, span: siteOf(term), isPipe: term.isPipe, next: thread.stack });
      thread.evaluate(term.argument, environment);
      return undefined;
    }
    case "binary": {
      if (term.operator === "&&" || term.operator === "||") {
        const goesOn = term.operator === "&&";
        if (first === goesOn) thread.evaluate(term.right, environment);
        else if (first === !goesOn) thread.give(first);
        else {
          const right: Outcome = { kind: "evaluate", term: term.right, environment };
          thread.proceed(
            goesOn ? branch(first as UnknownBool, right, false) : branch(first as UnknownBool, true, right),
          );
        }
        return term.operator;
      }
      const right = immediate(term.right, environment, world);
      if (right !== undefined) return applyOperator(thread, term, first, right, world);
      thread.push({ kind: "operand", term, left: first, next: thread.stack });
      thread.evaluate(term.right, environment);
      return undefined;
    }
    case "let":
      thread.evaluate(term.body, present(matched(term.target, first, environment, world)));
      return "let";
    case "if":
      if (typeof first === "boolean") thread.evaluate(first ? term.yes : term.no, environment);
      else
        thread.proceed(
          branch(
            first as UnknownBool,
            { kind: "evaluate", term: term.yes, environment },
            { kind: "evaluate", term: term.no, environment },
          ),
        );
      return first === true ? "if-true" : "if-false";
    case "match":
      thread.proceed(chooseArm(term.arms, first, environment, world));
      return "match";
    case "field":
      thread.give(present(fieldOf(first as RecordValue, term.name)));
      return "field";
  }
}

function branch(verdict: UnknownBool, yes: Outcome, no: Outcome): Outcome {
  return choice([
    { assume: verdict.whenTrue, outcome: yes },
    { assume: verdict.whenFalse, outcome: no },
  ]);
}

function applyOperator(thread: Thread, term: TermOf<"binary">, left: Value, right: Value, world: World): ReductionName {
  thread.site = term.span;
  thread.give(operate(term.operator as Strict, left, right, world));
  return term.operator;
}

/** Evaluates a term's items from left to right, then builds its value. */
function gather(
  thread: Thread,
  term: ItemsTerm,
  environment: Environment,
  values: Value[],
  world: World,
): ReductionName | undefined {
  for (let item = term.items[values.length]; item !== undefined; item = term.items[values.length]) {
    const value = immediate(item, environment, world);
    if (value === undefined) {
      thread.push({ kind: "items", term, environment, values, next: thread.stack });
      thread.evaluate(item, environment);
      return undefined;
    }
    values.push(value);
  }
  thread.site = term.span;
  thread.give(build(term, values, environment, world));
  if (term.kind === "update") return "with";
  return term.kind === "text" && values.length > 0 ? "text" : undefined;
}
